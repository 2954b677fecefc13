"""The episode's JSON-RPC endpoint: what solana-py and @solana/kit take for a node. It has no airdrop."""

from typing import Any

from pydantic import ValidationError

from chaingym.errors import InfrastructureError, ToolError
from chaingym.networks.jsonrpc import INVALID_PARAMS, NO_METHOD, JsonRpcEndpoint, error_reply, result_reply
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.rpc.methods import METHODS, PreflightFailed

PREFLIGHT_FAILED = -32002


class Endpoint(JsonRpcEndpoint):
    """A Solana network's node."""

    def __init__(self, network: SolanaNetwork) -> None:
        self._network = network

    def dispatch(self, id: Any, method: str, params: Any) -> bytes:
        if method not in METHODS:
            return error_reply(id, NO_METHOD, f"The method {method[:80]} does not exist or is not available.")
        if not isinstance(params, list | None):
            return error_reply(id, INVALID_PARAMS, "The params must be a list.")
        try:
            with self._network.lock:
                return result_reply(id, METHODS[method](self._network, *params or ()))
        except ValidationError as error:
            return error_reply(id, INVALID_PARAMS, f"Invalid params: {error.errors()[0]['msg']}")
        except PreflightFailed as error:
            return error_reply(id, PREFLIGHT_FAILED, str(error), error.simulation)
        except ToolError as error:  # solana-py can read only the codes that a real node gives.
            return error_reply(id, INVALID_PARAMS, str(error))
        except Exception as error:
            raise InfrastructureError(f"The endpoint's {method} failed: {error!r}") from error
