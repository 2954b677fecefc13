"""One Anvil process, and JSON-RPC to it over its unix socket."""

import contextlib
import itertools
import socket
import struct
import time
from collections.abc import Sequence
from typing import Any

import orjson

from chaingym.errors import InfrastructureError
from chaingym.networks.evm import rules
from chaingym.networks.evm.errors import TooHeavy
from chaingym.networks.evm.executor.port import start_anvil
from chaingym.networks.evm.journal import State
from chaingym.toolchain import foundry
from chaingym.toolchain.process import cores, scratch

MAX_MEMORY_KB = 1_500_000
MAX_THREADS = 8  # it would start one for each core, and their stacks count against its memory
MAX_REPLY_BYTES = 16_000_000
TRACE_LIMIT = f"{MAX_REPLY_BYTES // 10**6} MB"
START_SECONDS = 60
REPLY_SECONDS = 180

Call = tuple[str, Sequence[Any]]

EMPTY_CHAIN = ["--number", str(rules.BASE_BLOCK), "--timestamp", str(rules.BASE_TIMESTAMP)]

_serial = itertools.count()


def chain_flags(settings: rules.Settings) -> list[str]:
    """Return the flags that make an Anvil follow a chain's rules."""
    return [
        *("--chain-id", str(settings.chain_id), "--hardfork", rules.HARDFORK),
        *("--block-base-fee-per-gas", str(settings.base_fee), "--disable-min-priority-fee", "--disable-console-log"),
        *("--gas-limit", str(rules.BLOCK_GAS_LIMIT), "--accounts", "0"),
    ]


class RpcError(Exception):
    """The node answered, with an error."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.data: Any = error.get("data")


class Anvil:
    """A running Anvil. Several threads may use it, since each request in flight has a connection of its own."""

    def __init__(self, args: Sequence[str], settings: rules.Settings = rules.ETHEREUM) -> None:
        self.socket_path = scratch() / f"anvil-{next(_serial)}.ipc"
        self._idle: list[socket.socket] = []
        limited = ["/bin/sh", "-c", f'ulimit -c 0; ulimit -d {MAX_MEMORY_KB}; exec "$@"', "sh"]
        log = self.socket_path.with_suffix(".log")
        with log.open("wb") as errors:
            self.child = start_anvil(
                [
                    *limited,
                    foundry.program("anvil"),
                    "--ipc",
                    self.socket_path,
                    "-q",
                    "--no-cors",
                    *chain_flags(settings),
                    *args,
                ],
                # The user's Foundry settings, in the environment or the working directory, must not reach it.
                env={"HOME": str(scratch()), "TOKIO_WORKER_THREADS": str(min(cores(), MAX_THREADS))},
                cwd=scratch(),
                stderr=errors,
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._idle and self.alive and time.monotonic() < deadline:
            try:
                self._idle.append(self._connect())
            except OSError:
                time.sleep(0.003)
        reason = log.read_text(errors="replace")[-1000:]
        log.unlink()
        if not self._idle:
            self.close()
            raise InfrastructureError(f"Anvil did not start. {reason}")

    @property
    def alive(self) -> bool:
        """Whether the process is still running."""
        return self.child.process.poll() is None

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        try:
            # `settimeout` would add a poll to every send and receive.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", REPLY_SECONDS, 0))
            connection.connect(str(self.socket_path))
        except OSError:
            connection.close()
            raise
        return connection

    def batch(self, calls: Sequence[Call]) -> list[Any]:
        """Return the calls' results. Raises `RpcError` for the first that failed, or `OSError` if Anvil is gone."""
        return results(self.replies(calls))

    def replies(self, *requests: Sequence[Call]) -> list[dict[str, Any]]:
        """Return each call's reply, in order. Anvil runs a request's calls in turn, and requests side by side."""
        connections: list[socket.socket] = []
        replies: list[dict[str, Any]] = []
        try:
            for calls in requests:
                connections.append(connection := self._take())
                request = [{"jsonrpc": "2.0", "id": 0, "method": method, "params": params} for method, params in calls]
                connection.sendall(orjson.dumps(request))
            for connection in connections:
                reply = _parse(_receive(connection))
                replies += reply if isinstance(reply, list) else [reply]
        except BaseException:
            for connection in connections:
                connection.close()
            raise
        self._idle += connections
        return replies

    def _take(self) -> socket.socket:
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect()

    def request(self, method: str, *params: Any) -> Any:
        """Return the result of one call."""
        return self.batch([(method, params)])[0]

    def close(self) -> None:
        """Stop the process."""
        self.child.close()
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().close()
        self.socket_path.unlink(missing_ok=True)


def results(replies: Sequence[dict[str, Any]]) -> list[Any]:
    """Return the results in JSON-RPC replies. Raises `RpcError` for the first that has an error."""
    for reply in replies:
        if "error" in reply:
            raise RpcError(reply["error"])
    return [reply["result"] for reply in replies]


def setters(diff: State) -> list[Call]:
    """Return the calls that write a diff into an Anvil's own state."""
    calls: list[Call] = []
    for address, change in diff.items():
        calls += [(f"anvil_set{name.title()}", (address, v)) for name, v in change.items() if name != "stateDiff"]
        calls += [("anvil_setStorageAt", (address, *slot)) for slot in change.get("stateDiff", {}).items()]
    return calls


def _parse(reply: bytearray) -> Any:
    try:
        return orjson.loads(reply)
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg:  # orjson reads 1,024 levels, and each nested call takes two
            raise TooHeavy("about 500 nested calls") from None
        raise


def _receive(connection: socket.socket) -> bytearray:
    reply = bytearray()
    while not reply.endswith(b"\n"):
        if not (chunk := connection.recv(65_536)):
            raise ConnectionError("Anvil closed the connection")
        reply += chunk
        if len(reply) > MAX_REPLY_BYTES:
            raise TooHeavy(TRACE_LIMIT)
    return reply
