"""The moves of all of an episode's networks, in the order in which they were made."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from chaingym.env.episode import Episode, OwnCall
from chaingym.env.network import Network
from chaingym.env.reading import quote
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.results import evm_moves, solana_moves
from chaingym.results.evm_moves import Signature, Transaction
from chaingym.results.move import OwnToolCall, Refused, Wait
from chaingym.results.solana_moves import SolanaTransaction
from chaingym.results.values import storable

Move = Annotated[Transaction | Signature | SolanaTransaction | Wait | OwnToolCall, Field(discriminator="kind")]


class _Kind(NamedTuple):
    network: type[Network]
    moves: tuple[type, ...]  # those that can be made on it
    moves_on: Callable[[str, Any, int], Sequence[Move]]


_KINDS = (
    _Kind(EvmNetwork, (Transaction, Signature, Wait), evm_moves.moves_on),
    _Kind(SolanaNetwork, (SolanaTransaction, Wait), solana_moves.moves_on),
)


def _kind_of(network: Network) -> _Kind:
    return next(kind for kind in _KINDS if isinstance(network, kind.network))


def moves_of(episode: Episode, start: int = 0) -> tuple[Move, ...]:
    """Return an episode's moves, from the one at the index `start`."""
    order = list(episode.move_order)
    earlier, later = order[:start], order[start:]
    on_network: dict[str, Iterator[Move]] = {}
    for name, network in episode.networks.items():
        if name in later:
            on_network[name] = iter(_kind_of(network).moves_on(name, network, earlier.count(name)))
    moves: list[Move] = []
    for entry in later:
        if isinstance(entry, OwnCall):
            moves.append(OwnToolCall(tool=entry.tool, arguments=storable(entry.arguments)))
        else:
            moves.append(next(on_network[entry]))
    return tuple(moves)


def redo(episode: Episode, move: Move) -> None:
    """Make a stored move in an episode. Raises `Refused` or `ToolError` if the agent could not have made it."""
    if isinstance(move, OwnToolCall):
        move.redo(episode)
        return
    network: Any = episode.networks.get(move.network)
    if network is None or not isinstance(move, _kind_of(network).moves):
        raise Refused(f"The task has no network {quote(move.network)} on which such a move can be made.")
    move.redo(network)
