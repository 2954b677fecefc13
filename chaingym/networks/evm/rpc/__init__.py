"""The episode's JSON-RPC endpoint: what `cast`, `forge` and web3.py in the sandbox take for a node."""

import threading
from typing import Any

from pydantic import ValidationError

from chaingym.errors import InfrastructureError, ToolError
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc.methods import METHODS
from chaingym.networks.evm.rpc.session import Session
from chaingym.networks.jsonrpc import INVALID_PARAMS, NO_METHOD, REFUSED, JsonRpcEndpoint, error_reply, result_reply

_UNSIGNED = "This node holds no keys. Sign the transaction yourself, and use eth_sendRawTransaction."


class Endpoint(JsonRpcEndpoint):
    """A network's node, for one client. It remembers that client's filters and queued transactions."""

    def __init__(self, network: EvmNetwork) -> None:
        self._network = network
        self._opening = threading.Lock()
        self._session: Session | None = None

    def _open(self) -> Session:
        """Return the session. It is opened at the first request, since most commands never touch the chain."""
        with self._opening:
            self._session = self._session or Session(self._network)
            return self._session

    def dispatch(self, id: Any, method: str, params: Any) -> bytes:
        if method not in METHODS:
            hint = _UNSIGNED if method.startswith(("eth_sendTransaction", "eth_sign")) else ""
            message = f"The method {method[:80]} does not exist or is not available. {hint}"
            return error_reply(id, NO_METHOD, message.strip())
        if not isinstance(params, list | None):
            return error_reply(id, INVALID_PARAMS, "The params must be a list.")
        session = self._open()
        with session.chain.lock:
            return _run(session, id, method, params or [])


def _run(session: Session, id: Any, method: str, params: list[Any]) -> bytes:
    try:
        return result_reply(id, METHODS[method](session, *params))
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        first, *rest = problem["loc"]
        where = ".".join(map(str, [first - 1 if isinstance(first, int) else first, *rest]))[:100]
        return error_reply(id, INVALID_PARAMS, f"Invalid argument {where}: {problem['msg']}")
    except Reverted as error:
        return error_reply(id, error.code, str(error), error.data)
    except ToolError as error:
        return error_reply(id, REFUSED, str(error))
    except InfrastructureError:
        raise
    except Exception as error:
        raise InfrastructureError(f"The endpoint's {method} failed: {error!r}") from error
