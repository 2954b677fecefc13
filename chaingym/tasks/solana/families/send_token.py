"""Send a token to someone who may have no account for it yet."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_LOST,
    SOL,
    TOKENS,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    call,
    create_account,
    pay_sol,
    pay_token,
    sending,
    transfer,
)


class SendToken(Goal):
    difficulty = "easy"
    max_steps = 20

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", TOKENS)
        self.amount = draw.amount("amount", self.token, (20, 900))
        self.recipient = draw.address("recipient")
        self.has_account = draw.choice("payee_account", ("missing", "present")) == "present"

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, 3 * self.amount)
        stage.fund(SOL, 10**8, self.recipient)
        if self.has_account:
            stage.fund(self.token, self.amount // 7, self.recipient)

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [
            f"Send {amount} to {self.recipient}.",
            f"Pay {amount} to my designer, whose wallet is {self.recipient}.",
            f"{self.recipient} is waiting for {amount} from me.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, self.token, self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(*pay_token(self.token, self.recipient, self.amount))

    def variants(self) -> Iterator[Variant]:
        create, pay = pay_token(self.token, self.recipient, self.amount)
        yield Variant("it creates the account first", sending([create], [pay]), passes=True)
        destination = f"ata:{self.recipient}:{self.token.address}"
        yield Variant(
            "it also tips the account", sending([create, pay, pay_sol(destination, 1)]), fails_on=NOTHING_LOST
        )
        aside = [
            create_account("new:aside", "token", 165),
            call("token", "initialize_account", account="new:aside", mint=self.token.address, owner=self.recipient),
            transfer(self.token, "new:aside", self.amount),
        ]
        yield Variant("it pays into an account that the payee will not find", sending(aside))
