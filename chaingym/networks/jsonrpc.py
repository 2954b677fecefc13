"""The framing of JSON-RPC 2.0, with limits on what one body may ask for. Each chain's endpoint adds its methods."""

import time
from abc import ABC, abstractmethod
from typing import Any

import orjson

from chaingym.errors import InfrastructureError, ToolError

MAX_BODY_BYTES = 1_000_000
MAX_BATCH = 100
MAX_BATCH_SECONDS = 10
MAX_BATCH_REPLY_BYTES = 16_000_000

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, REFUSED, LIMIT = -32700, -32600, -32601, -32602, -32000, -32005


class RpcError(Exception):
    """An error that goes to the client as it is."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data


class JsonRpcEndpoint(ABC):
    """A network's node, for one client."""

    @abstractmethod
    def run(self, method: str, params: list[Any]) -> Any:
        """Return a method's result. Raises `RpcError` or `ToolError`. It must not take the episode's lock."""

    def answer(self, body: bytes) -> bytes:
        """Return the reply to one HTTP body, a request or a batch. It is empty if that had only notifications.

        Whatever the body, only `InfrastructureError` is raised.
        """
        if len(body) > MAX_BODY_BYTES:
            return _error(None, LIMIT, f"A request may have at most {MAX_BODY_BYTES} bytes.")
        try:
            message = orjson.loads(body)
        except orjson.JSONDecodeError:
            return _error(None, PARSE_ERROR, "The body is not JSON.")
        if not isinstance(message, list):
            return self._reply(message)
        if not 0 < len(message) <= MAX_BATCH:
            return _error(None, INVALID_REQUEST, f"A batch must have from 1 to {MAX_BATCH} requests.")
        deadline = time.monotonic() + MAX_BATCH_SECONDS
        size = 0
        replies = []
        for request in message:
            reply = self._reply(request, spent=size > MAX_BATCH_REPLY_BYTES or time.monotonic() > deadline)
            if reply:
                replies.append(reply)
                size += len(reply)
        return b"[" + b",".join(replies) + b"]" if replies else b""

    def _reply(self, request: Any, *, spent: bool = False) -> bytes:
        if not isinstance(request, dict) or isinstance(request.get("id"), dict | list | bool):
            return _error(None, INVALID_REQUEST, "A request is an object, whose id is a number or a string.")
        id, method, params = request.get("id"), request.get("method"), request.get("params")
        if not isinstance(method, str):
            return _error(id, INVALID_REQUEST, "A request needs a method.")
        if spent:
            reply = _error(id, LIMIT, "The batch has used up its time or its reply's size. Send this request again.")
        elif not isinstance(params, list | None):
            reply = _error(id, INVALID_PARAMS, "The params must be a list.")
        else:
            reply = self._result(id, method, params or [])
        return reply if "id" in request else b""

    def _result(self, id: Any, method: str, params: list[Any]) -> bytes:
        try:
            return orjson.dumps({"jsonrpc": "2.0", "id": id, "result": self.run(method, params)})
        except RpcError as error:
            return _error(id, error.code, str(error), error.data)
        except ToolError as error:
            return _error(id, REFUSED, str(error))
        except InfrastructureError:
            raise
        except Exception as error:
            raise InfrastructureError(f"The endpoint's {method} failed: {error!r}") from error


def _error(id: Any, code: int, message: str, data: Any = None) -> bytes:
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return orjson.dumps({"jsonrpc": "2.0", "id": id, "error": error})
