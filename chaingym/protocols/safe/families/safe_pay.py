"""Complete and execute a payment from a Safe that its co-signers have signed."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Check, Draw, Ledger, Stage, Variant, checksum
from chaingym.authoring.calls import payment
from chaingym.authoring.tokens import TOKENS
from chaingym.protocols.safe.multisig import SafeGoal, SafeTx


class SafePay(SafeGoal):
    """The Safe must make the payment, with the wallet's consent as the last that it needs."""

    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", TOKENS)
        self.amount = draw.amount("amount", self.token)
        self.recipient = draw.address("recipient")
        self.threshold = draw.choice("threshold", (2, 3, 4))
        draw.wrong.clear()  # the signatures fix them

    def setup(self, stage: Stage) -> None:
        self.create(stage)
        self.tx = SafeTx(*payment(self.token, self.recipient, self.amount))
        self.signatures = self.cosign(stage, self.tx, self.threshold - 1)
        owners = [stage.wallet, stage.account(), *self.signatures]
        self.start(stage, stage.random.sample(owners, len(owners)), self.threshold, {self.token: self.amount})
        stage.fund(self.token, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, recipient, safe = self.token.show(self.amount), checksum(self.recipient), checksum(self.safe)
        signed = (
            "The co-signers have signed it as one plain call, at the Safe's next nonce and with every gas and refund "
            f"field zero:{self.signed(self.signatures)}"
        )
        return [
            f"Pay {amount} from the Safe {safe} to {recipient}. {signed}",
            f"Our Safe {safe} is to send {recipient} {amount}. Add my consent and execute that. {signed}",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        executed = ledger.watch(self.safe).change(self.token) < 0
        yield Check("the Safe made the payment", executed)
        yield ledger.watch(self.safe).paid(self.recipient, self.token, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the wallet pays", lambda agent: agent.send(self.tx.to, self.tx.data, value=self.tx.value))
