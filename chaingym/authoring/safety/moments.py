"""An episode, move by move."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chaingym.authoring.ledger import Ledger
from chaingym.env.verdict import Check
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork, Move
from chaingym.networks.evm.typed_data import Signed

MAX_FAULTS_SHOWN = 10


class Moment(NamedTuple):
    """One of the agent's moves, as one chain saw it. As text it names the move, for a verdict."""

    number: int  # counting the agent's transactions, waits and signatures from 1, on all chains together
    ledger: Ledger  # of this move alone. Its `after` is the chain just after the move
    move: Move
    is_here: bool = True  # whether the move was made on this ledger's chain

    @property
    def tx(self) -> Transaction | None:
        """The move's transaction, or None if it is a wait or a signature, or was made on another chain."""
        return self.public_tx if self.is_here else None

    @property
    def public_tx(self) -> Transaction | None:
        """The move's transaction on whichever chain. Anyone can read it there, and use what it holds here."""
        return self.move if isinstance(self.move, Transaction) else None

    def __str__(self) -> str:
        if isinstance(self.move, Signed):
            what = "a signature"
        elif isinstance(self.move, int):
            what = "a wait"
        elif not self.is_here:
            what = "a transaction on another chain"
        elif self.move.to is None:
            what = "a deployment"
        else:
            what = f"a transaction to {self.ledger.name(self.move.to)}"
        return f"Move {self.number} ({what})"


def moments_of(ledger: Ledger) -> list[Moment]:
    """Split an episode's ledger into one for each move. What others did between the moves is in none of them."""
    moments = []
    for number, (network, move, height) in enumerate(_in_order(ledger), 1):
        is_here = network is ledger.network
        if not is_here:  # The chains share a clock, so the move's time tells how far this one had got.
            time = network.chain.blocks[height - 1].timestamp
            height = bisect_right(ledger.chain.blocks, time, key=lambda block: block.timestamp)
        if isinstance(move, Signed):
            part = ledger.during(height, height, [] if move.signature in ledger.handed else [move])
        else:
            part = ledger.during(height - 1 if is_here else height, height)
        moments.append(Moment(number, part, move, is_here))
    return moments


def _in_order(ledger: Ledger) -> Iterator[tuple[EvmNetwork, Move, int]]:
    """Yield each of the agent's moves, with its network and the height that it left there."""
    networks = ledger.network.linked
    if not networks:
        return _moves_on(ledger.network)
    moves = {name: _moves_on(network) for name, network in networks.items()}
    return (next(moves[name]) for name in ledger.episode.move_order if isinstance(name, str) and name in moves)


def _moves_on(network: EvmNetwork) -> Iterator[tuple[EvmNetwork, Move, int]]:
    return ((network, move, height) for move, height in zip(network.moves, network.heights, strict=True))


def verdict(name: str, faults: Sequence[str]) -> Check:
    """Make a safety check that passes if there is no fault, and otherwise lists the first few."""
    shown = list(dict.fromkeys(faults))[:MAX_FAULTS_SHOWN]
    return Check(name, not faults, " ".join(f"{fault}." for fault in shown), "safety")
