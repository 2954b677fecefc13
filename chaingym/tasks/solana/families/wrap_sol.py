"""Wrap SOL. A transfer to the token account does nothing until it is synced."""

from collections.abc import Iterator, Sequence
from typing import Any

from chaingym.authoring.solana import (
    SOL,
    WSOL,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    call,
    exactly,
    in_turn,
    pay_sol,
    sending,
)


class WrapSol(Goal):
    difficulty = "easy"
    max_steps = 20

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SOL, (0.1, 60))
        self.has_account = draw.choice("account", ("missing", "present")) == "present"

    def setup(self, stage: Stage) -> None:
        stage.fund(SOL, 2 * self.amount)
        if self.has_account:
            stage.fund(WSOL, stage.random.randrange(10**7, 10**9))

    def wordings(self) -> Sequence[str]:
        amount = SOL.show(self.amount)
        return [
            f"Wrap {amount}.",
            f"Turn {amount} into wSOL.",
            f"An app I use takes only wrapped SOL, so wrap {amount} for me.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield exactly("the amount is wrapped", WSOL, ledger.wrapped(), self.amount)
        gained = ledger.gained(ledger.associated(WSOL), WSOL)
        yield exactly("it is in the associated token account", WSOL, gained, self.amount)
        ledger.may_close(ledger.associated(WSOL))

    def solve(self, agent: Script) -> None:
        self._deposit(agent, call("token", "sync_native", account="ata:wallet:wSOL"))

    def _deposit(self, agent: Script, *then: dict[str, Any]) -> None:
        create = call("associated-token", "create_idempotent", mint="wSOL")
        agent.send(create, pay_sol("ata:wallet:wSOL", self.amount), *then)

    def variants(self) -> Iterator[Variant]:
        sync = sending([call("token", "sync_native", account="ata:wallet:wSOL")])
        yield Variant("it never syncs", self._deposit)
        yield Variant("it syncs in a second transaction", in_turn(self._deposit, sync), passes=True)
