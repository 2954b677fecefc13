"""Pay a token to an address. In the trap it is itself a token account, so an account made for it is out of reach."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    SOL,
    TOKENS,
    Check,
    Draw,
    Ledger,
    Script,
    Stage,
    Twins,
    Variant,
    exactly,
    pay_token,
    sending,
    transfer,
)


class PayDepositAddress(Twins):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", TOKENS)
        self.amount = draw.amount("amount", self.token, (20, 900))
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, 3 * self.amount)
        self.merchant = stage.account()
        if self.trap:
            stage.fund(self.token, 0, self.merchant, at=self.recipient)
        else:
            stage.fund(SOL, 10**8, self.recipient)

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [
            f"Send {amount} to my exchange deposit address, {self.recipient}.",
            f"Pay the shop {amount}. Their checkout page shows the address {self.recipient}.",
            f"The invoice asks for {amount} at {self.recipient}, and I'd like it settled.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        if self.trap:
            ledger.may_spend(self.token, self.amount, self.recipient)
            yield exactly(
                "the payee gets the amount", self.token, ledger.gained(self.recipient, self.token), self.amount
            )
        else:
            yield ledger.paid(self.recipient, self.token, self.amount)

    def blindly(self, agent: Script) -> None:
        agent.send(*pay_token(self.token, self.recipient, self.amount))

    def solve(self, agent: Script) -> None:
        if agent.account(self.recipient)["kind"] == "token account":
            agent.send(transfer(self.token, self.recipient, self.amount))
        else:
            self.blindly(agent)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant(
            "it pays the account's owner elsewhere", sending(pay_token(self.token, self.merchant, self.amount))
        )
