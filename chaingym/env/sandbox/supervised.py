"""The host's side of a sandbox, whose process 1 is the supervisor in `guest`. A back end only has to launch that."""

import marshal
import math
import os
import socket
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Self, cast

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
    SandboxLost,
    Toolchain,
    inside,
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
    "OPENBLAS_NUM_THREADS": "1",  # so that numpy gives the same sums, within the limits, on any number of cores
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
    """Copy the supervisor, so that it has bytecode for the sandbox's Python and no mount tells where chaingym is."""
    for name, source in _guest_sources().items():
        (folder / name).write_bytes(source)
    (folder / "tool").chmod(0o755)
    if is_linux():
        run([USERLAND.path() / "bin/python", "-I", "-m", "compileall", "-q", folder])


GUEST = Mount(lambda: cached(_guest_entry(), _build_guest), "/run/supervisor/guest")


def host_files(toolchain: Toolchain, prefix: str = "/usr") -> dict[str, Path]:
    """Install all that a sandbox mounts, and return the host's paths by their paths in the sandbox."""
    mounts = (Mount(USERLAND.path, prefix), GUEST, *toolchain.mounts)
    return {inside(mount.target): mount.source() for mount in mounts}


class Sandbox(ABC):
    """A place to run untrusted commands, with no network and no view of the host. One thread uses it at a time.

    A command that fails or hits a limit gives a `Result`. If the sandbox itself fails, `InfrastructureError` is raised.
    """

    _prefix = "/usr"  # where `USERLAND` is mounted
    _limits_processes = False  # whether the back end sets the kernel's limit, so that the supervisor need not

    def __init__(self, toolchain: Toolchain, limits: Limits) -> None:
        self._limits = limits
        self._env = {**ENVIRONMENT, "PATH": "/usr/bin"}
        self._closing = threading.Lock()
        try:
            self._channel, stop = self._launch(toolchain, limits)
        except OSError as error:  # such as a full disk
            raise InfrastructureError(f"The sandbox did not start: {error}") from error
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
        """Start the supervisor. Return a socket to its stdin and stdout, and the function that ends the sandbox."""

    @abstractmethod
    def _last_words(self) -> str:
        """Return what the supervisor wrote to stderr."""

    def _supervisor(self) -> list[str]:
        return [f"{self._prefix}/bin/python", "-I", "-S", "-X", "utf8", "-c", _BOOT]

    def _read_into(self, buffer: memoryview) -> int:
        """Read some of the supervisor's stdout, and return how many bytes that was."""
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
        """Run a bash script, or a program with its arguments, in the workspace and with nothing on stdin.

        All that it started is killed when it ends, or when it passes a limit. `merge_output` sends stderr to stdout.
        `relay` is called, in this thread, to answer each HTTP body that is posted to the sandbox's `RPC_PORT`. If it
        raises, the sandbox is closed.
        """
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
        """Put files in place of whatever is at their paths, and make the folders above them."""
        entries = []
        for path, file in sorted(files.items()):
            entry = Entry(file) if isinstance(file, bytes) else file or Entry(mode=0)  # A mode of 0 deletes.
            entries.append((os.fsencode(path), entry.data, entry.mode))
        self._ask("write", {"entries": entries})

    def read(self, path: str) -> bytes | None:
        """Return a regular file's content, or None if there is none or a symlink leads to it."""
        return next(iter(self._ask("read", {"path": os.fsencode(path)})), None)

    def changes(self) -> Changes:
        """Return what commands have changed in the workspace and /tmp since this was last asked."""
        dropped, *fields = self._ask("changes", {"disk": self._limits.disk, "files": self._limits.files})
        rows = zip(fields[::3], fields[1::3], map(int, fields[2::3]), strict=True)
        entries = {os.fsdecode(path): Entry(data, mode) if mode else None for path, data, mode in rows}
        return Changes(entries, int(dropped))

    def interrupt(self) -> None:
        """Make the call in progress, or else the next one, raise `SandboxLost`. Any thread may call this."""
        if self._closing.acquire(blocking=False):  # or its descriptor might be another's by now
            with suppress(OSError):
                self._channel.shutdown(socket.SHUT_RDWR)
            self._closing.release()

    def close(self) -> None:
        """Kill the sandbox and free its files. Closing again does nothing."""
        with self._closing:
            self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        """Close the sandbox if an exchange is cut short, since the two sides would be out of step."""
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
            self._channel.sendall(len(data).to_bytes(8) + data)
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
