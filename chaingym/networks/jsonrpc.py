"""The framing of JSON-RPC 2.0, with limits on what one body may ask for. Each chain's endpoint adds its methods."""

import time
from abc import ABC, abstractmethod
from typing import Any

import orjson

MAX_BODY_BYTES = 1_000_000
MAX_BATCH = 100
MAX_BATCH_SECONDS = 10
MAX_BATCH_REPLY_BYTES = 16_000_000

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, REFUSED, LIMIT = -32700, -32600, -32601, -32602, -32000, -32005


class JsonRpcEndpoint(ABC):
    """A network's node, for one client."""

    @abstractmethod
    def dispatch(self, id: Any, method: str, params: Any) -> bytes:
        """Return the reply to one request. It may take the chain's lock, but a shell's command holds the episode's."""

    def answer(self, body: bytes) -> bytes:
        """Return the reply to one HTTP body, a request or a batch. It is empty if that had only notifications.

        Whatever the body, only `InfrastructureError` is raised.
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
            reply = self.dispatch(id, method, params)
        return reply if "id" in request else b""


def result_reply(id: Any, result: Any) -> bytes:
    """Write the reply to a request that succeeded."""
    return orjson.dumps({"jsonrpc": "2.0", "id": id, "result": result})


def error_reply(id: Any, code: int, message: str, data: Any = None) -> bytes:
    """Write the reply to a request that failed."""
    error = {"code": code, "message": message} | ({} if data is None else {"data": data})
    return orjson.dumps({"jsonrpc": "2.0", "id": id, "error": error})
