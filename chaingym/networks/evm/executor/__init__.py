"""What runs the EVM for a chain. The rest of this package knows it only as an `Executor`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from chaingym.networks.evm.journal import State

Json = Mapping[str, Any]


class Executor(ABC):
    """Holds a base state, and runs calls on it with some state and a block header laid over. It keeps no change.

    Each method may raise `TooHeavy`, and `InfrastructureError` once retries have failed.
    """

    @abstractmethod
    def read_base(self, method: str, *params: Any) -> Any:
        """Answer a JSON-RPC method that only reads the base state, such as `eth_getCode`."""

    @abstractmethod
    def simulate(self, method: str, call: Json, state: State, header: Json) -> str:
        """Return the result of `eth_call` or `eth_estimateGas`. Raises `Reverted`."""

    @abstractmethod
    def trace(self, call: Json, state: State, header: Json, tracers: Sequence[Json]) -> list[Any]:
        """Run a call as a transaction, and return one trace for each of Geth's `tracers`. Raises `Rejected`."""
