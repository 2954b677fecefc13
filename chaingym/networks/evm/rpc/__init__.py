"""The episode's JSON-RPC endpoint: what `cast`, `forge` and web3.py in the sandbox take for a node."""

import threading
import time
from typing import Any

import orjson
from pydantic import ValidationError

from chaingym.errors import InfrastructureError, ToolError
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc.methods import METHODS
from chaingym.networks.evm.rpc.session import Session

MAX_BODY_BYTES = 1_000_000
MAX_BATCH = 100
MAX_BATCH_SECONDS = 10
MAX_BATCH_REPLY_BYTES = 16_000_000

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, REFUSED, LIMIT = -32700, -32600, -32601, -32602, -32000, -32005

_UNSIGNED = "This node holds no keys. Sign the transaction yourself, and use eth_sendRawTransaction."


class Endpoint:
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

    def answer(self, body: bytes) -> bytes:
        """Return the reply to one HTTP body, a request or a batch. It is empty if that had only notifications.

        It takes the chain's lock and never the episode's. Whatever the body, only `InfrastructureError` is raised.
        """
        if len(body) > MAX_BODY_BYTES:
            return error_reply(None, LIMIT, f"A request may have at most {MAX_BODY_BYTES} bytes.")
        try:
            message = orjson.loads(body)
        except orjson.JSONDecodeError:
            return error_reply(None, PARSE_ERROR, "The body is not JSON.")
        if not isinstance(message, list):
            return self._reply(message)
        if not 0 < len(message) <= MAX_BATCH:
            return error_reply(None, INVALID_REQUEST, f"A batch must have from 1 to {MAX_BATCH} requests.")
        deadline, size, replies = time.monotonic() + MAX_BATCH_SECONDS, 0, []
        for request in message:
            if reply := self._reply(request, spent=size > MAX_BATCH_REPLY_BYTES or time.monotonic() > deadline):
                replies.append(reply)
                size += len(reply)
        return b"[" + b",".join(replies) + b"]" if replies else b""

    def _reply(self, request: Any, *, spent: bool = False) -> bytes:
        if not isinstance(request, dict) or isinstance(id := request.get("id"), dict | list | bool):
            return error_reply(None, INVALID_REQUEST, "A request is an object, whose id is a number or a string.")
        method, params = request.get("method"), request.get("params")
        if not isinstance(method, str):
            return error_reply(id, INVALID_REQUEST, "A request needs a method.")
        if spent:
            reply = error_reply(
                id, LIMIT, "The batch has used up its time or its reply's size. Send this request again."
            )
        else:
            reply = self._dispatch(id, method, params)
        return reply if "id" in request else b""

    def _dispatch(self, id: Any, method: str, params: Any) -> bytes:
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


def result_reply(id: Any, result: Any) -> bytes:
    """Write the reply to a request that succeeded."""
    return orjson.dumps({"jsonrpc": "2.0", "id": id, "result": result})


def error_reply(id: Any, code: int, message: str, data: Any = None) -> bytes:
    """Write the reply to a request that failed."""
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return orjson.dumps({"jsonrpc": "2.0", "id": id, "error": error})
