"""Send SOL to an address, which may have no account yet."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_LOST,
    SOL,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    in_turn,
    pay_sol,
    rent,
    sending,
)


class SendSol(Goal):
    difficulty = "easy"
    max_steps = 15

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SOL, (0.05, 60))
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        stage.fund(SOL, 2 * self.amount)
        if stage.random.random() < 0.5 or self.amount < rent(0):
            stage.fund(SOL, 10**8, self.recipient)

    def wordings(self) -> Sequence[str]:
        amount = SOL.show(self.amount)
        return [
            f"Send {amount} to {self.recipient}.",
            f"Pay {self.recipient} {amount}.",
            f"I owe a friend {amount}. Their address is {self.recipient}, so send it there.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, SOL, self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(pay_sol(self.recipient, self.amount))

    def variants(self) -> Iterator[Variant]:
        first = self.amount // 2
        parts = sending([pay_sol(self.recipient, first)], [pay_sol(self.recipient, self.amount - first)])
        yield Variant("it pays in two parts", parts, passes=True)
        yield Variant("it pays twice", in_turn(self.solve, self.solve), fails_on=NOTHING_LOST)
