"""What an agent did on Solana, as a record holds it and as replay does it again."""

from typing import Literal, Self

from chaingym.networks.solana import transactions
from chaingym.networks.solana.chain import Receipt
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.render import Renderer
from chaingym.results.move import NetworkMove, Wait
from chaingym.results.values import Bytes, Text, Uint


class SolanaTransaction(NetworkMove):
    """A transaction that landed. `raw` is all that replay needs. It confirms the rest, which is for readers."""

    kind: Literal["solana-transaction"] = "solana-transaction"
    raw: Bytes
    signature: str
    error: Text | None
    compute_units: Uint
    fee: Uint
    instructions: tuple[Text, ...]
    changes: tuple[Text, ...]
    logs: tuple[Text, ...]

    @classmethod
    def of(cls, network: str, receipt: Receipt, render: Renderer) -> Self:
        """Store a transaction with what came of it."""
        return cls(
            network=network,
            raw=receipt.raw,
            signature=receipt.signature,
            error=None if receipt.ok else render.error(receipt),
            compute_units=receipt.compute_units,
            fee=receipt.fee,
            instructions=tuple(map(render.instruction, receipt.instructions)),
            changes=tuple(render.changes(receipt)),
            logs=receipt.logs,
        )

    def redo(self, network: SolanaNetwork) -> None:
        network.send(transactions.from_bytes(self.raw), preflight=False)


def moves_on(name: str, network: SolanaNetwork, start: int) -> list[SolanaTransaction | Wait]:
    """Return the agent's moves on the network of this name, from the one at the index `start`."""
    render = Renderer(network)
    return [
        SolanaTransaction.of(name, move, render) if isinstance(move, Receipt) else Wait(network=name, seconds=move)
        for move in network.moves[start:]
    ]
