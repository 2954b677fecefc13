"""An episode's workspace as a folder on the host, kept in step both ways. Only regular files travel.

Another program may be changing the folder, so no symlink in it is ever followed.
"""

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from chaingym.env.workspace import Workspace
from chaingym.errors import ToolError

_BULK = {".git", ".venv", "node_modules", "target", "out", "cache"}  # at the top. No task is graded on these
_CAREFULLY = os.O_NOFOLLOW | os.O_NONBLOCK | os.O_CLOEXEC


class Mirror:
    """Copies a workspace into `folder`, and at each `sync` brings the changes of either side to the other."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self.changed = False  # whether the folder's user has changed a file
        self._workspace = workspace
        self._folder = folder
        self._agreed: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self.sync()

    def sync(self) -> None:
        """Bring the two sides into step. Where both have changed a file, the folder's wins."""
        with self._lock:
            self._sync()

    def _sync(self) -> None:
        theirs = self._read()
        for path in self._agreed.keys() - theirs.keys():
            self._workspace.remove([path])
            self.changed = True
        for path, data in theirs.items():
            if self._agreed.get(path) != data:
                self.changed = True
                with suppress(ToolError):  # past the workspace's limits
                    self._workspace.write(path, data)
        ours = {path: data for path, data in self._workspace.files().items() if path.split("/")[0] not in _BULK}
        for path in (self._agreed.keys() & theirs.keys()) - ours.keys():
            with suppress(OSError), self._parent(path) as (parent, name):
                os.unlink(name, dir_fd=parent)
        for path, data in list(ours.items()):
            if theirs.get(path) != data:
                try:
                    self._write(path, data)
                except OSError:
                    del ours[path]
        self._agreed = ours

    def _read(self) -> dict[str, bytes]:
        limits, found = self._workspace.layout.limits, list[tuple[str, bytes]]()
        room = limits.disk
        with suppress(OSError, RecursionError):
            for root, folders, names, parent in os.fwalk(self._folder):
                at = Path(root).relative_to(self._folder)
                folders[:] = sorted(name for name in folders if at.parts or name not in _BULK)
                for name in sorted(names)[: limits.files - len(found)]:
                    with suppress(OSError), os.fdopen(os.open(name, _CAREFULLY, dir_fd=parent), "rb") as file:
                        status = os.fstat(file.fileno())
                        if stat.S_ISREG(status.st_mode) and status.st_size <= room and name.isprintable():
                            room -= status.st_size
                            found.append(((at / name).as_posix(), file.read(status.st_size)))
        return dict(found)

    def _write(self, path: str, data: bytes) -> None:
        with self._parent(path) as (parent, name):
            with suppress(FileNotFoundError):
                os.unlink(name, dir_fd=parent)
            with os.fdopen(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644, dir_fd=parent), "wb") as file:
                file.write(data)

    @contextmanager
    def _parent(self, path: str) -> Iterator[tuple[int, str]]:
        *folders, name = path.split("/")
        with ExitStack() as opened:
            opened.callback(os.close, parent := os.open(self._folder, os.O_DIRECTORY))
            for folder in folders:
                with suppress(FileExistsError):
                    os.mkdir(folder, dir_fd=parent)
                opened.callback(os.close, parent := os.open(folder, os.O_DIRECTORY | _CAREFULLY, dir_fd=parent))
            yield parent, name
