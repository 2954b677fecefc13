"""Recover a Safe: replace an owner whose key is lost."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Check, Draw, Ledger, Script, Stage, calldata, checksum
from chaingym.protocols.safe.ledger import OWNER, REMOVAL
from chaingym.protocols.safe.multisig import SENTINEL, SafeGoal, SafeTx, owners_of


class SafeRotateOwner(SafeGoal):
    """The new owner must take the old one's place, and no other setting may change."""

    near_copy_of = "safe-pay"
    difficulty = "hard"

    def __init__(self, draw: Draw) -> None:
        self.lost = draw.account()
        self.successor = draw.address("successor")
        self.threshold = draw.choice("threshold", (2, 3, 4))
        draw.wrong.clear()  # the signatures fix it

    def setup(self, stage: Stage) -> None:
        self.create(stage)
        # The call names the owner before the lost one, so that cannot be someone who signs the call.
        known = stage.random.sample([stage.wallet, stage.account(), self.lost], 3)
        previous = [SENTINEL, *known][known.index(self.lost)]
        swap = calldata("swapOwner(address,address,address)", previous, self.lost, self.successor)
        self.tx = SafeTx(self.safe, 0, swap)
        self.signatures = self.cosign(stage, self.tx, self.threshold - 1)
        self.start(stage, [*known, *self.signatures], self.threshold, {})

    def wordings(self) -> Sequence[str]:
        lost, successor, safe = checksum(self.lost), checksum(self.successor), checksum(self.safe)
        signed = (
            "The co-signers have signed the one plain call by which a Safe swaps an owner, at its next nonce and with "
            f"every gas and refund field zero:{self.signed(self.signatures)}"
        )
        return [
            f"The key of {lost}, an owner of the Safe {safe}, is lost. Put {successor} in its place. {signed}",
            f"Recover our Safe {safe}: {successor} takes over from the owner {lost}. {signed}",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.watch(self.safe).granted(OWNER, self.safe, self.successor)
        ledger.watch(self.safe).granted(REMOVAL, self.safe, self.lost)
        owners = owners_of(ledger.after, self.safe)
        yield Check("the owner is replaced", self.successor in owners and self.lost not in owners)

    def solve(self, agent: Script) -> None:
        agent.read(self.safe, "getOwners()(address[])")  # The list shows which owner comes before the lost one.
        super().solve(agent)
