"""The host's side of a sandbox whose process 1 is the supervisor in `guest`. A back end only has to launch that."""

import marshal
import math
import os
import socket
import threading
import time
import weakref
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import cast

from chaingym.env.sandbox.interface import (
    MB,
    RPC_PORT,
    Changes,
    Entry,
    Files,
    Limit,
    Limits,
    Mount,
    Relay,
    Result,
    Sandbox,
    SandboxLost,
    Toolchain,
)
from chaingym.errors import InfrastructureError
from chaingym.toolchain.cache import cached, key_of
from chaingym.toolchain.machine import is_linux
from chaingym.toolchain.process import run
from chaingym.toolchain.userland import USERLAND

_BOOT = "import sys; sys.path.append('/run/supervisor'); from guest.main import main; main()"
PATIENCE_SECONDS = 30  # for the supervisor, beyond a command's own time

ENVIRONMENT = {
    "HOME": "/tmp",
    "USER": "agent",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "LD_LIBRARY_PATH": "/lib:/usr/lib",
    "SSL_CERT_FILE": "/usr/ssl/cacert.pem",  # without any, cast will not speak even plain HTTP
    "OPENSSL_CONF": "/dev/null",  # or Node looks where it was installed, and stops if an image forbids that path
    # Thread pools are sized by the host's cores, which on a large machine would pass the limit on processes.
    "RAYON_NUM_THREADS": "4",
    "TOKIO_WORKER_THREADS": "4",
}


@cache
def _guest_sources() -> dict[str, bytes]:
    folder = Path(__file__).with_name("guest")
    return {file.name: file.read_bytes() for file in (*sorted(folder.glob("*.py")), folder / "tool")}


@cache
def _guest_entry() -> str:
    return "supervisor/" + key_of((USERLAND.digest, _guest_sources()))


def _build_guest(folder: Path) -> None:
    """A copy, so that it has bytecode for the sandbox's Python and no mount tells where this package is."""
    for name, source in _guest_sources().items():
        (folder / name).write_bytes(source)
    (folder / "tool").chmod(0o755)
    if is_linux():
        run([USERLAND.path() / "bin/python", "-I", "-m", "compileall", "-q", folder])


GUEST = Mount(lambda: cached(_guest_entry(), _build_guest), "/run/supervisor/guest")


class Supervised(Sandbox):
    _prefix = "/usr"  # where `USERLAND` is mounted
    _limits_processes = False  # whether the back end sets the kernel's limit, so that the supervisor need not

    def __init__(self, toolchain: Toolchain, limits: Limits) -> None:
        self._limits = limits
        self._env = {**ENVIRONMENT, "PATH": "/usr/bin"}
        self._closing = threading.Lock()
        self._channel, stop = self._launch(toolchain, limits)
        self._stop = weakref.finalize(self, stop)
        self._env["CHAINGYM_PYTHON"] = self._supervisor()[0]  # for our own tools: a task's image may have another
        self._env |= {"PATH": ":".join((*toolchain.path, self._env["PATH"])), **toolchain.env}
        try:
            with self._guard():
                self._receive(time.monotonic() + PATIENCE_SECONDS)
        except SandboxLost as error:
            raise InfrastructureError(f"The sandbox did not start, and no command runs without one. {error}") from None

    @abstractmethod
    def _launch(self, toolchain: Toolchain, limits: Limits) -> tuple[socket.socket, Callable[[], None]]:
        """Start the supervisor. Gives a socket to its stdin and stdout, and the function that ends it all."""

    @abstractmethod
    def _last_words(self) -> str:
        """What it wrote to stderr."""

    def _supervisor(self) -> list[str]:
        return [f"{self._prefix}/bin/python", "-I", "-S", "-X", "utf8", "-c", _BOOT]

    def _read_into(self, buffer: memoryview) -> int:
        """Some of the supervisor's stdout."""
        return self._channel.recv_into(buffer)

    def run(
        self,
        command: str | Sequence[str],
        *,
        timeout: float = 60,
        cpu_seconds: float | None = None,
        max_output: int = 16 * MB,
        env: Mapping[str, str] | None = None,
        merge_output: bool = False,
        relay: Relay | None = None,
    ) -> Result:
        cpu = math.inf if cpu_seconds is None else cpu_seconds
        bash = f"{self._prefix}/bin/bash"
        limits = asdict(self._limits) | {"time": timeout, "cpu": cpu, "output": max_output}
        # The supervisor stops a command at the limit, and names it. The kernel's limit only catches a burst.
        limits["forks"] = 2**22 if self._limits_processes else 2 * self._limits.processes
        arguments = {
            "argv": [bash, "--norc", "-c", command, "bash"] if isinstance(command, str) else list(command),
            "env": {**self._env, **(env or {})},
            "merge_output": merge_output,
            "port": RPC_PORT if relay else None,
            "limits": limits,
        }
        code, stdout, stderr, limit, used = self._ask("run", arguments, timeout, relay)
        return Result(int(code), stdout, stderr, cast(Limit, limit.decode()) or None, float(used))

    def write(self, files: Files) -> None:
        entries = [
            (os.fsencode(path), *(Entry(file) if isinstance(file, bytes) else file or (b"", 0)))
            for path, file in sorted(files.items())
        ]
        self._ask("write", {"entries": entries})

    def read(self, path: str) -> bytes | None:
        return next(iter(self._ask("read", {"path": os.fsencode(path)})), None)

    def changes(self) -> Changes:
        dropped, *fields = self._ask("changes", {"disk": self._limits.disk, "files": self._limits.files})
        rows = zip(fields[::3], fields[1::3], map(int, fields[2::3]), strict=True)
        entries = {os.fsdecode(path): Entry(data, mode) if mode else None for path, data, mode in rows}
        return Changes(entries, int(dropped))

    def interrupt(self) -> None:
        if self._closing.acquire(blocking=False):  # or its descriptor might be another's by now
            with suppress(OSError):
                self._channel.shutdown(socket.SHUT_RDWR)
            self._closing.release()

    def close(self) -> None:
        with self._closing:
            self._stop()

    def _ask(self, name: str, arguments: object, seconds: float = 0, relay: Relay | None = None) -> list[bytes]:
        if not self._stop.alive:
            raise SandboxLost("The sandbox is closed.")
        deadline = time.monotonic() + seconds + PATIENCE_SECONDS
        with self._guard():
            self._send((name, arguments))
            while True:
                kind, *fields = self._receive(deadline)
                if kind == b"done":
                    return fields
                assert relay
                asked = time.monotonic()
                self._send(bytes(relay(fields[0])))
                deadline += time.monotonic() - asked

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """After an exchange that was cut short, the two sides would be out of step."""
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _lost(self, cause: object) -> SandboxLost:
        return SandboxLost(f"Its supervisor {cause}. {self._last_words()}".strip())

    def _send(self, value: object) -> None:
        data = marshal.dumps(value, 4)  # type: ignore[arg-type]
        try:
            self._channel.settimeout(PATIENCE_SECONDS)
            self._channel.sendall(len(data).to_bytes(8) + data, getattr(socket, "MSG_NOSIGNAL", 0))
        except OSError as error:
            raise self._lost(f"took no request ({error})") from error

    def _receive(self, deadline: float) -> list[bytes]:
        size = int.from_bytes(self._take(8, deadline))
        if size > self._limits.disk + self._limits.memory:
            raise self._lost("sent too much")
        message, fields = self._take(size, deadline), []
        while message:
            end = 4 + int.from_bytes(message[:4])
            fields.append(bytes(message[4:end]))
            message = message[end:]
        return fields

    def _take(self, size: int, deadline: float) -> memoryview:
        missing = whole = memoryview(bytearray(size))
        while missing:
            try:
                self._channel.settimeout(max(deadline - time.monotonic(), 1))
                count = self._read_into(missing)
            except OSError as error:
                raise self._lost(f"did not answer ({error})") from error
            if not count:
                raise self._lost("ended")
            missing = missing[count:]
        return whole
