"""The episode's JSON-RPC endpoint: what solana-py and @solana/kit take for a node. It has no airdrop."""

from typing import Any

from pydantic import ValidationError

from chaingym.errors import ToolError
from chaingym.networks.jsonrpc import INVALID_PARAMS, NO_METHOD, JsonRpcEndpoint, RpcError
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.rpc.methods import METHODS


class Endpoint(JsonRpcEndpoint):
    """A Solana network's node."""

    def __init__(self, network: SolanaNetwork) -> None:
        self._network = network

    def run(self, method: str, params: list[Any]) -> Any:
        if method not in METHODS:
            raise RpcError(NO_METHOD, f"The method {method[:80]} does not exist or is not available.")
        try:
            with self._network.lock:
                return METHODS[method](self._network, *params)
        except ValidationError as error:
            raise RpcError(INVALID_PARAMS, f"Invalid params: {error.errors()[0]['msg']}") from error
        except ToolError as error:  # solana-py can read only the codes that a real node gives.
            raise RpcError(INVALID_PARAMS, str(error)) from error
