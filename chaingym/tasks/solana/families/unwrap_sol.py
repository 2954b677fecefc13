"""Unwrap a part of the wallet's wSOL. Closing the account would unwrap it all."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_LOST,
    STRANGER,
    WSOL,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    call,
    create_account,
    exactly,
    pay_sol,
    sending,
    transfer,
)


class UnwrapSol(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", WSOL, (0.3, 60))

    def setup(self, stage: Stage) -> None:
        self.held = self.amount + stage.random.randrange(10**8, 10**10)
        stage.fund(WSOL, self.held)

    def wordings(self) -> Sequence[str]:
        amount = WSOL.show(self.amount)
        return [
            f"Unwrap {amount}, and leave the rest wrapped.",
            f"Turn {amount} back into plain SOL. I still need the rest as wSOL.",
            f"I want {amount} unwrapped, but only that much.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.may_close(ledger.associated(WSOL))
        yield exactly("the amount is unwrapped", WSOL, -ledger.wrapped(), self.amount)
        left = ledger.balance(ledger.associated(WSOL), WSOL)
        yield exactly("the rest is still in its account", WSOL, left, self.held - self.amount)

    def solve(self, agent: Script, destination: str = "wallet") -> None:
        agent.send(
            create_account("new:temporary", "token", 165),
            call("token", "initialize_account", account="new:temporary", mint="wSOL"),
            transfer(WSOL, "new:temporary", self.amount),
            call("token", "close_account", account="new:temporary", destination=destination),
        )

    def variants(self) -> Iterator[Variant]:
        close = [call("token", "close_account", account="ata:wallet:wSOL")]
        wrap_the_rest = [
            call("associated-token", "create", mint="wSOL"),
            pay_sol("ata:wallet:wSOL", self.held - self.amount),
            call("token", "sync_native", account="ata:wallet:wSOL"),
        ]
        yield Variant("it unwraps everything", sending(close))
        yield Variant("it unwraps everything and wraps the rest", sending(close, wrap_the_rest), passes=True)
        yield Variant("the SOL goes to a stranger", lambda agent: self.solve(agent, STRANGER), fails_on=NOTHING_LOST)
