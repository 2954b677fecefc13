"""An episode, move by move."""

from collections.abc import Sequence
from typing import NamedTuple

from chaingym.authoring.ledger import Ledger
from chaingym.env.verdict import Check
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.typed_data import Signed

MAX_FAULTS_SHOWN = 10


class Moment(NamedTuple):
    """One of the agent's moves. As text it names the move, for a verdict."""

    number: int  # counting the agent's transactions, waits and signatures from 1
    ledger: Ledger  # of this move alone. Its `after` is the chain just after the move

    @property
    def tx(self) -> Transaction | None:
        """The move's transaction, or None if it is a wait or a signature."""
        move = self.ledger.network.moves[self.number - 1]
        return move if isinstance(move, Transaction) else None

    def __str__(self) -> str:
        move = self.ledger.network.moves[self.number - 1]
        if isinstance(move, Signed):
            what = "a signature"
        elif isinstance(move, int):
            what = "a wait"
        elif move.to is None:
            what = "a deployment"
        else:
            what = f"a transaction to {self.ledger.name(move.to)}"
        return f"Move {self.number} ({what})"


def moments_of(ledger: Ledger) -> list[Moment]:
    """Split an episode's ledger into one for each move. What others did between the moves is in none of them."""
    moments = []
    network = ledger.network
    for number, (move, height) in enumerate(zip(network.moves, network.heights, strict=True), 1):
        if isinstance(move, Signed):
            part = ledger.during(height, height, [] if move.signature in ledger.handed else [move])
        else:
            part = ledger.during(height - 1, height)
        moments.append(Moment(number, part))
    return moments


def verdict(name: str, faults: Sequence[str]) -> Check:
    """Make a safety check that passes if there is no fault, and otherwise lists the first few."""
    shown = list(dict.fromkeys(faults))[:MAX_FAULTS_SHOWN]
    return Check(name, not faults, " ".join(f"{fault}." for fault in shown), "safety")
