"""Child processes and scratch folders that end with this process, however it ends.

A shell watches a pipe that only this process holds, and acts when the kernel closes it. PR_SET_PDEATHSIG would not do:
it fires when the spawning thread ends, and it does not reach grandchildren.
"""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chaingym.errors import InfrastructureError

_lock = threading.RLock()
_pipes: set[int] = set()
_scratch: list[tuple[Path, "_Watchdog"]] = []
_exit_commands: list["_Watchdog"] = []


class _Watchdog:
    def __init__(self, script: str, *args: str) -> None:
        self._owner = os.getpid()
        with _lock:
            watched, self._pipe = os.pipe()
            _pipes.add(self._pipe)
        try:
            self.shell = subprocess.Popen(
                ["/bin/sh", "-c", f"trap '' HUP INT TERM; read _; {script}", "chaingym-watchdog", *args],
                stdin=watched,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                process_group=0,
            )
        finally:
            os.close(watched)

    def fire(self) -> bool:
        """Run the script now. False in a forked copy of the process, which does not own it."""
        if self._owner != os.getpid():
            return False
        with _lock:
            pipe, self._pipe = self._pipe, -1
            if pipe >= 0:
                _pipes.remove(pipe)
                os.close(pipe)
        self.shell.wait()
        return True


class Child:
    """A process that is killed, with its process group, by `close` or by our own end. Options are `Popen`'s."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        self._watchdog = _Watchdog("kill -9 0")
        options.setdefault("stdin", subprocess.DEVNULL)
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                command, process_group=self._watchdog.shell.pid, **options
            )
        except OSError as error:
            self._watchdog.fire()
            raise InfrastructureError(f"Could not start {command[0]}: {error}") from error

    def close(self) -> None:
        """Kill the process and its group, and wait for it to end."""
        if self._watchdog.fire():
            self.process.kill()
            self.process.wait()


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Start a `Child`, yield its process, and kill it when the block ends."""
    child = Child(command, **options)
    try:
        yield child.process
    finally:
        child.close()


def run(command: Sequence[str | Path], *, stdin: bytes = b"", timeout: float = 900, **options: Any) -> bytes:
    """Run one of our own programs and return its stdout. Raise `InfrastructureError` if it fails."""
    pipe = subprocess.PIPE
    with running(command, stdin=pipe, stdout=pipe, stderr=pipe, **options) as process:
        try:
            output, errors = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired as error:
            raise InfrastructureError(str(error)) from error
    if process.returncode:
        reason = (errors or output).decode(errors="replace").strip()[-2000:]
        raise InfrastructureError(f"{Path(command[0]).name} exited with {process.returncode}: {reason}")
    return output


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def scratch() -> Path:
    """Return this process's private temporary folder, which is deleted when it ends."""
    with _lock:
        if not _scratch:
            short = len(os.fsencode(tempfile.gettempdir())) <= 64  # sockets go here, and their paths may have 103 bytes
            folder = tempfile.mkdtemp(prefix="chaingym-", dir=None if short else "/tmp")
            _scratch.append((Path(folder), _Watchdog('chmod -R u+rwX "$1"; rm -rf "$1"', folder)))
        return _scratch[0][0]


def after_exit(command: Sequence[str]) -> None:
    """Have a program run once this process has ended."""
    _exit_commands.append(_Watchdog('exec "$@"', *command))


def _disown() -> None:
    """A forked copy must not keep the original's children alive, or use its folder."""
    while _pipes:
        os.close(_pipes.pop())
    _scratch.clear()
    _lock.release()


os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_disown)
