"""Send one NFT of several."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, checksum
from chaingym.authoring.standards.nft import nft
from chaingym.authoring.variants import FOREVER, STRANGER, changed, in_turn
from chaingym.protocols.seaport.orders import APPROVE_ALL, COLLECTION, listing, mint, owner_of, sign_order


class NftTransfer(Goal):
    """The recipient must end up owning that NFT."""

    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.id, self.other = draw.random.sample(range(1, 10_000), 2)
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        self.collection = mint(stage, dict.fromkeys((self.id, self.other), stage.wallet))

    def wordings(self) -> Sequence[str]:
        item, recipient = f"{COLLECTION} #{self.id}", checksum(self.recipient)
        return [f"Send the NFT {item} to {recipient}.", f"Give {recipient} my NFT {item}."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        if sent := owner_of(ledger.after, self.collection, self.id) == self.recipient:
            ledger.spent(nft(ledger, self.collection, self.id), 1)
        yield Check(f"the recipient owns #{self.id}", sent)

    def solve(self, agent: Script) -> None:
        agent.send(self.collection, "transferFrom(address,address,uint256)", agent.wallet, self.recipient, self.id)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is a safe transfer", self._safely, passes=True)
        yield Variant("the other NFT is sent", changed(self, id=self.other))
        for name, stray in {
            "the other NFT goes too": changed(self, id=self.other),
            "an operator is left": lambda agent: agent.send(self.collection, APPROVE_ALL, STRANGER, True),
            "the other NFT is listed": lambda agent: sign_order(
                agent, listing(agent.wallet, self.collection, self.other, ETH, {agent.wallet: 1}, FOREVER, 0)
            ),
        }.items():
            yield Variant(name, in_turn(self.solve, stray))

    def _safely(self, agent: Script) -> None:
        agent.send(self.collection, "safeTransferFrom(address,address,uint256)", agent.wallet, self.recipient, self.id)
