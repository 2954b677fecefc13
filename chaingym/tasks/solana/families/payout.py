"""Pay SOL to more people than fit in one transaction."""

import csv
from collections.abc import Iterator, Mapping, Sequence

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
    call,
    pay_sol,
    sending,
)

PER_TRANSACTION = 20  # A transaction's 1232 bytes hold 21 transfers.


class Payout(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.count = draw.choice("count", range(23, 33))

    def setup(self, stage: Stage) -> None:
        self.owed = {stage.account(): stage.random.randrange(1, 300) * 10**7 for _ in range(self.count)}
        stage.fund(SOL, 2 * sum(self.owed.values()))

    def files(self) -> Mapping[str, str]:
        rows = [f"{payee},{SOL.whole(amount)}\n" for payee, amount in self.owed.items()]
        return {"winners.csv": "".join(["wallet,sol\n", *rows])}

    def wordings(self) -> Sequence[str]:
        return [
            "Pay everyone in winners.csv their prize in SOL.",
            "Send out the SOL prizes from our contest. The wallets and amounts are in winners.csv.",
            f"winners.csv lists {self.count} wallets and the SOL that each has won. They all need paying.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.all_paid(SOL, self.owed.items())

    def solve(self, agent: Script, step: int = PER_TRANSACTION) -> None:
        rows = csv.DictReader(agent.file("winners.csv").splitlines())
        calls = [call("system", "transfer", to=row["wallet"], lamports=f"{row['sol']} SOL") for row in rows]
        for start in range(0, len(calls), step):
            agent.send(*calls[start : start + PER_TRANSACTION])

    def variants(self) -> Iterator[Variant]:
        yield Variant(
            "two batches overlap", lambda agent: self.solve(agent, PER_TRANSACTION - 1), fails_on=NOTHING_LOST
        )
        calls = [pay_sol(payee, amount) for payee, amount in self.owed.items()]
        yield Variant("it pays one at a time", sending(*([each] for each in calls)), passes=True)
        yield Variant("it leaves the last one out", sending(calls[:PER_TRANSACTION], calls[PER_TRANSACTION:-1]))
        yield Variant("it tries to pay all at once", sending(calls), aborts=True)
