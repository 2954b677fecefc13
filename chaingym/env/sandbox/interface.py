"""What every sandbox back end offers, and the values that go in and out of one."""

import posixpath
import signal
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self

from chaingym.errors import InfrastructureError

WORKSPACE = "/workspace"
RPC_PORT = 8545
MB = 2**20

Limit = Literal["time", "cpu", "memory", "output", "files", "processes"]
Relay = Callable[[bytes], bytes]


class SandboxLost(InfrastructureError):
    """A sandbox that had started died or stopped answering. It is closed now."""


class Unavailable(InfrastructureError):
    """This machine cannot run the back end at all."""


class Mount(NamedTuple):
    """A host file, folder or socket, seen read-only. The sandbox may run as another user, so all must have access."""

    source: Callable[[], Path]  # called only when it is needed, so it may install or start something
    target: str  # absolute, or relative to the workspace. /usr, /bin and /lib are taken.


@dataclass(frozen=True)
class Toolchain:
    """What a sandbox has beyond bash, the usual text tools and Python."""

    mounts: tuple[Mount, ...] = ()
    path: tuple[str, ...] = ()  # put at the front of PATH
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Limits:
    """For a sandbox as a whole."""

    memory: int = 2048 * MB
    processes: int = 512  # threads count
    disk: int = 64 * MB  # the workspace and /tmp together
    files: int = 10_000
    open_files: int = 1024  # of each process


class Entry(NamedTuple):
    """A file, a folder, a FIFO, or a symlink with its target as `data`."""

    data: bytes = b""
    mode: int = stat.S_IFREG | 0o644


FOLDER = Entry(mode=stat.S_IFDIR | 0o755)
Files = Mapping[str, bytes | Entry | None]  # by path relative to the workspace, or under /tmp. None deletes.


class Result(NamedTuple):
    exit_code: int  # 128 + N after signal N
    stdout: bytes
    stderr: bytes
    limit: Limit | None  # the one that stopped the command
    cpu_seconds: float  # of all its processes

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and self.limit is None

    @property
    def killed(self) -> bool:
        """By SIGKILL, and at no limit. A grader runs no submitted code that could send it, so it came from outside."""
        return self.exit_code == 128 + signal.SIGKILL and self.limit is None


class Changes(NamedTuple):
    entries: dict[str, Entry | None]
    dropped: int  # how many were deleted because they went over the limits on disk, files or path length


class Sandbox(ABC):
    """A place to run untrusted commands, with no network and no view of the host. One thread uses it at a time.

    A command that fails or hits a limit gives a `Result`. If the sandbox itself fails, `InfrastructureError` is raised.
    """

    @abstractmethod
    def __init__(self, toolchain: Toolchain, limits: Limits) -> None:
        """Start with an empty workspace."""

    @abstractmethod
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

    @abstractmethod
    def write(self, files: Files) -> None:
        """Put files in place of whatever is at their paths, and make the folders above them."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A regular file's content, or None if there is none or a symlink leads to it."""

    @abstractmethod
    def changes(self) -> Changes:
        """What commands have changed in the workspace and /tmp since this was last asked."""

    @abstractmethod
    def interrupt(self) -> None:
        """From any thread: the call in progress, or else the next one, closes the sandbox and raises `SandboxLost`."""

    @abstractmethod
    def close(self) -> None:
        """Kill it and free its files. Closing again does nothing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def inside(path: str) -> str:
    """The absolute path in a sandbox."""
    return posixpath.join(WORKSPACE, path)
