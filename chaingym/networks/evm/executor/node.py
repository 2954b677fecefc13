"""The Anvil that a process's episodes share. It holds only the base state, so losing it loses nothing."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import weakref
from collections.abc import Sequence
from typing import Any

import orjson

from chaingym.env import batching
from chaingym.errors import InfrastructureError
from chaingym.networks.evm import rules
from chaingym.networks.evm.errors import Rejected, Reverted, TooHeavy
from chaingym.networks.evm.executor import Executor, Json
from chaingym.networks.evm.executor.anvil import TRACE_LIMIT, Anvil, Call, RpcError, results
from chaingym.networks.evm.journal import State

ATTEMPTS = 3
PATIENCE_SECONDS = 0.02
MAX_SPARES = 3

_nodes: "weakref.WeakSet[Node]" = weakref.WeakSet()


class Node(Executor):
    """The executor that is an Anvil, which is started with `args` at first use, and again if it dies."""

    takes_turns = True

    def __init__(self, args: Sequence[str], settings: rules.Settings = rules.ETHEREUM) -> None:
        self.settings = settings
        self._args = list(args)
        self._forget()
        _nodes.add(self)

    def args(self) -> list[str]:
        """Return the arguments that start an Anvil on the base state."""
        return self._args

    def _forget(self) -> None:
        self._anvil: Anvil | None = None
        self._lock = threading.Lock()
        self._spares: list[Node] = []
        self._free: queue.SimpleQueue[Node] = queue.SimpleQueue()
        self._free.put(self)

    @property
    def anvil(self) -> Anvil:
        """The running Anvil, which is started if there is none."""
        with self._lock:
            if self._anvil is None:
                self._anvil = Anvil([*self.args(), "--no-mining"], self.settings)
            return self._anvil

    def read_base(self, method: str, *params: Any) -> Any:
        try:
            return self.request(method, *params)
        except RpcError as error:
            raise InfrastructureError(f"Anvil could not answer {method}: {error}") from error

    def simulate(self, method: str, call: Json, state: State, header: Json) -> str:
        try:
            return str(self.request(method, call, "latest", state, header))
        except RpcError as error:
            raise Reverted(str(error), error.code, error.data) from None

    def trace(self, call: Json, state: State, header: Json, tracers: Sequence[Json]) -> list[Any]:
        overrides = {"stateOverrides": state, "blockOverrides": header}
        try:
            return self.batch([("debug_traceCall", (call, "latest", {**overrides, **tracer})) for tracer in tracers])
        except RpcError as error:
            raise Rejected(str(error)) from None

    def answer_all(self, requests: Sequence[Sequence[Call]]) -> Sequence[list[dict[str, Any]] | None]:
        """Send many episodes' calls as one request. If it goes wrong each asks alone, to find whose fault it is.

        Rollouts of one instance often ask the same, as they do in their setup, and that is run once.
        """
        keys = [orjson.dumps(request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        calls = [call for request in distinct.values() for call in request]
        try:
            replies = self.anvil.replies(calls)
        except (OSError, TooHeavy, InfrastructureError):
            replies = []
        if len(replies) != len(calls):
            return [None] * len(requests)
        each = iter(replies)
        answers = {key: [next(each) for _ in request] for key, request in distinct.items()}
        return [answers[key] for key in keys]

    def batch(self, calls: Sequence[Call]) -> list[Any]:
        """Return the results of a few calls. They run side by side, unless other threads keep the cores busy."""
        if (replies := batching.join(self, calls)) is not None:
            return results(replies)
        if not self.takes_turns:
            return self._ask(calls, side_by_side=False)
        node = self._take()
        try:
            return node._ask(calls, side_by_side=not self._spares)
        finally:
            self._free.put(node)

    def _take(self) -> "Node":
        """Return a free node. A long trace stalls its Anvil, so a thread that waits too long starts another one."""
        with contextlib.suppress(queue.Empty):
            return self._free.get(timeout=PATIENCE_SECONDS)
        with self._lock:
            if len(self._spares) < MAX_SPARES:
                self._spares.append(Node(self.args(), self.settings))
                return self._spares[-1]
        return self._free.get()

    def _ask(self, calls: Sequence[Call], *, side_by_side: bool) -> list[Any]:
        anvil = None
        try:
            anvil = self._anvil or self.anvil
            return results(anvil.replies(*[[call] for call in calls])) if side_by_side else anvil.batch(calls)
        except (OSError, InfrastructureError):
            self._discard(anvil)
        return self._alone(calls)

    def request(self, method: str, *params: Any) -> Any:
        """Return the result of one call."""
        return self.batch([(method, params)])[0]

    def _alone(self, calls: Sequence[Call]) -> list[Any]:
        """Retry on an Anvil of its own. If that one runs out of memory too, this request is the cause."""
        for _ in range(ATTEMPTS):
            try:
                with contextlib.closing(Anvil([*self.args(), "--no-mining"], self.settings)) as anvil:
                    try:
                        return anvil.batch(calls)
                    except ConnectionError:
                        if anvil.child.process.wait(10) == -signal.SIGABRT:
                            raise TooHeavy(TRACE_LIMIT) from None
                        raise
            except (OSError, InfrastructureError, subprocess.TimeoutExpired) as error:
                cause = error
        raise InfrastructureError(f"Anvil failed {ATTEMPTS} times in a row: {cause}") from cause

    def _discard(self, anvil: Anvil | None) -> None:
        with self._lock:
            if anvil is not None and self._anvil is anvil:
                self._anvil = None
                anvil.close()

    def close(self) -> None:
        """Stop its Anvils. The next request starts one again."""
        for node in (self, *self._spares):
            node._discard(node._anvil)


def _forget_all() -> None:
    for node in _nodes:
        node._forget()


os.register_at_fork(after_in_child=_forget_all)
