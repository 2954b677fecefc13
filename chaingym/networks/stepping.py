"""The endpoint for an agent outside the sandbox. No `shell` call stands around its requests, so it takes the steps."""

from collections.abc import Collection
from typing import Any

import orjson

from chaingym.env.network import Stepper
from chaingym.env.tools.tool import Failure
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.jsonrpc import INVALID_PARAMS, NO_METHOD, REFUSED, JsonRpcEndpoint, error_reply, result_reply

TOOL_PREFIX = "chaingym_"
UNSCORED = -32603


class SteppingEndpoint(JsonRpcEndpoint):
    """Has the methods of `node`, and `chaingym_TOOL` for each tool but `shell`. Each of `sending` takes a step."""

    def __init__(self, node: JsonRpcEndpoint, sending: Collection[str], stepper: Stepper) -> None:
        self._node = node
        self._sending = sending
        self._stepper = stepper

    def _before(self, method: str) -> None:
        """Do whatever a chain needs before each request."""

    def dispatch(self, id: Any, method: str, params: Any) -> bytes:
        try:
            self._before(method)
            if method.startswith(TOOL_PREFIX):
                return self._use_tool(id, method.removeprefix(TOOL_PREFIX), params)
            if method in self._sending:
                return self._send(id, method, params)
            return self._read(id, method, params)
        except (InfrastructureError, UsageError) as error:
            return error_reply(id, UNSCORED, f"The episode cannot be scored, through no fault of yours: {error}")

    def _read(self, id: Any, method: str, params: Any) -> bytes:
        """A read is free. But an agent that our fault has left without an answer must not be given a reward."""
        try:
            return self._node.dispatch(id, method, params)
        except InfrastructureError as error:
            fault = error

        def fail() -> str:
            raise fault

        self._stepper.spend(method, {"params": params}, fail)
        raise fault

    def _send(self, id: Any, method: str, params: Any) -> bytes:
        replies = []

        def send() -> str:
            replies.append(self._node.dispatch(id, method, params))
            reply = orjson.loads(replies[0])
            if "error" in reply:
                return Failure(f"Error: {reply['error']['message']}")
            return orjson.dumps(reply["result"]).decode()

        step = self._stepper.spend(method, {"params": params}, send)
        return replies[0] if replies else error_reply(id, REFUSED, str(step))

    def _use_tool(self, id: Any, name: str, params: Any) -> bytes:
        if name.strip().lower() == "shell":
            return error_reply(id, NO_METHOD, "The shell is not offered here.")
        if isinstance(params, list):
            if len(params) > 1:
                return error_reply(id, INVALID_PARAMS, 'A tool takes one object, such as [{"seconds": 60}].')
            params = params[0] if params else None
        reply = self._stepper.call(name, params)
        return result_reply(id, str(reply)) if reply.ok else error_reply(id, REFUSED, str(reply))
