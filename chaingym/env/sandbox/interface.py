"""The values that go in and out of a sandbox."""

import posixpath
import signal
import stat
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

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
    """The limits on a sandbox, which hold for all of its processes together."""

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
    """How a command ended, and what it printed."""

    exit_code: int  # 128 + N after signal N
    stdout: bytes
    stderr: bytes
    limit: Limit | None  # the one that stopped the command
    cpu_seconds: float  # of all its processes

    @property
    def ok(self) -> bool:
        """Whether the command exited with 0, within its limits."""
        return self.exit_code == 0 and self.limit is None

    @property
    def killed(self) -> bool:
        """Whether SIGKILL ended it at no limit. A grader runs no code that could send one, so it came from outside."""
        return self.exit_code == 128 + signal.SIGKILL and self.limit is None


class Changes(NamedTuple):
    """The files that commands changed, by path. None stands for a deleted one."""

    entries: dict[str, Entry | None]
    dropped: int  # how many were deleted because they went over the limits on disk, files or path length


def inside(path: str) -> str:
    """Return the absolute path in a sandbox, given one that may be relative to the workspace."""
    return posixpath.join(WORKSPACE, path)
