"""An episode's files, and the sandbox in which it runs commands on them.

The files live here, in memory. A sandbox gets a copy and reports what each command changed, so it can be lost at any
time, and branching, pickling and grading never need one.
"""

import os
import stat
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chaingym.env.reading import quote
from chaingym.env.sandbox import Entry, Limits, Mount, Result, Sandbox, SandboxLost, Toolchain, start_sandbox
from chaingym.env.sandbox.foundry import FOUNDRY, FOUNDRY_FILES
from chaingym.env.sandbox.guest.disk import footprint
from chaingym.env.sandbox.interface import FOLDER, MB
from chaingym.env.sandbox.supervised import host_files
from chaingym.env.sandbox.tree import Tree, is_within, matching, parents, resolve
from chaingym.errors import ToolError

MAX_COLLECTED_BYTES = 2 * MB
MAX_COLLECTED_FILES = 500


@dataclass(frozen=True)
class Layout:
    """A workspace as the agent finds it."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    toolchain: Toolchain = field(default_factory=Toolchain)
    limits: Limits = field(default_factory=Limits)


def foundry_project(files: Mapping[str, bytes] | None = None) -> Layout:
    """Return the default workspace, a Foundry project. `files` may replace the project's own."""
    return Layout({**FOUNDRY_FILES, **(files or {})}, FOUNDRY)


class Workspace:
    """Paths are taken as the agent writes them, and what cannot be done raises `ToolError`."""

    def __init__(self, layout: Layout, changes: Mapping[str, Entry | None] | None = None) -> None:
        self.layout = layout
        self._mounts = {mount.target: mount for mount in layout.toolchain.mounts if is_within(mount.target, "")}
        self._initial: Tree = {folder: FOLDER for path in (*layout.files, *self._mounts) for folder in parents(path)}
        self._initial |= {path: Entry(data) for path, data in layout.files.items()}
        self._tree = {path: entry for path, entry in {**self._initial, **(changes or {})}.items() if entry}
        self._unsent: dict[str, Entry | None] = {}
        self._sandbox: Sandbox | None = None
        self._owner = os.getpid()
        self._interrupted: Sandbox | None = None
        self._has_run = False

    # For the episode and its graders

    def changes(self) -> dict[str, Entry | None]:
        """Return what differs from the layout, as a picklable value."""
        changed = {path: entry for path, entry in self._tree.items() if entry != self._initial.get(path)}
        return dict.fromkeys(sorted(self._initial.keys() - self._tree.keys())) | changed

    def branch(self) -> "Workspace":
        """Return an independent workspace with the same files."""
        return Workspace(self.layout, self.changes())

    def files(self) -> dict[str, bytes]:
        """Return every regular file's content, by path."""
        return matching(self._tree, ["**"])

    def collect(self, patterns: Iterable[str]) -> dict[str, bytes]:
        """Return the regular files that match these paths or globs, never through a symlink. Works after `close`."""
        found = matching(self._tree, patterns)
        if len(found) > MAX_COLLECTED_FILES or sum(map(len, found.values())) > MAX_COLLECTED_BYTES:
            raise ToolError(f"The deliverables may be {MAX_COLLECTED_FILES} files and {MAX_COLLECTED_BYTES // MB} MB.")
        return found

    def remove(self, patterns: Iterable[str]) -> None:
        """Delete the files that `collect` would give."""
        for path in matching(self._tree, patterns):
            del self._tree[path]
            self._unsent[path] = None

    def watch_programs(self) -> None:
        """If a command has run, count the sandbox's programs as used, so that the cache checks them for damage."""
        if self._has_run:
            host_files(self.layout.toolchain)

    def interrupt(self) -> None:
        """Stop the running command, from any thread. It raises `ToolError`, and its changes to the files are lost."""
        if sandbox := self._sandbox:
            self._interrupted = sandbox
            sandbox.interrupt()

    def close(self) -> None:
        """End the sandbox, if there is one. The files stay."""
        if self._sandbox:
            self._sandbox.close()
        self._sandbox = None

    # Files

    def read(self, given: str) -> bytes:
        """Return a file's content."""
        path = resolve(self._tree, given)
        if source := self._source(path):
            entry = Entry(source.read_bytes()) if os.path.isfile(source) else FOLDER  # noqa: PTH113
        else:
            entry = self._entry(path)
        _require_file(given, entry)
        return entry.data

    def write(self, given: str, data: bytes) -> str:
        """Create or replace a file, and make the folders above it. Gives its path in the workspace."""
        path = resolve(self._tree, given)
        if mount := self._mount(path):
            raise ToolError(f"{mount.target} is read-only.")
        old = FOLDER if not path or given.endswith("/") else self._tree.get(path, Entry())
        _require_file(given, old)
        new = {folder: self._tree.get(folder, FOLDER) for folder in parents(path)}
        for folder, entry in new.items():
            if not stat.S_ISDIR(entry.mode):
                raise ToolError(f"{quote(folder)} is not a folder.")
        new[path] = Entry(data, old.mode)
        tree, limits = self._tree | new, self.layout.limits
        if len(tree) > limits.files or sum(footprint(len(entry.data)) for entry in tree.values()) > limits.disk:
            raise ToolError(f"There is no room: the workspace may hold {limits.disk // MB} MB in {limits.files} files.")
        self._tree = tree
        self._unsent |= new
        return path

    def list(self, given: str) -> tuple[str, dict[str, Entry | int]]:
        """Return the path that is meant, and all under it. A read-only library shows one level, files by size."""
        path = resolve(self._tree, given)
        if source := self._source(path):
            shown = {f"{path}/{file.name}": file for file in source.iterdir()} if source.is_dir() else {path: source}
            return path, {name: FOLDER if file.is_dir() else file.lstat().st_size for name, file in shown.items()}
        is_folder = stat.S_ISDIR(self._entry(path).mode)
        everything = self._tree | dict.fromkeys(self._mounts, FOLDER)
        return path, {
            n: entry for n, entry in everything.items() if is_within(n, path) and (n != path or not is_folder)
        }

    def _entry(self, path: str) -> Entry:
        if path and path not in self._tree:
            raise _missing(path)
        return self._tree.get(path, FOLDER)

    def _mount(self, path: str) -> Mount | None:
        return next((mount for target, mount in self._mounts.items() if is_within(path, target)), None)

    def _source(self, path: str) -> Path | None:
        """Where the host has it, if it is part of a read-only library."""
        if not (mount := self._mount(path)):
            return None
        root = mount.source().resolve()
        source = Path(os.path.realpath(root / path[len(mount.target) + 1 :]))
        if not source.is_relative_to(root) or not source.exists():
            raise _missing(path)
        return source

    # Commands

    def run(self, command: str, **options: Any) -> tuple[Result, int]:
        """Run a command as `Sandbox.run` does. Also return how many files were deleted for being over the limits."""
        sandbox = self._ready()
        self._has_run = True
        try:
            result = sandbox.run(command, **options)
            entries, dropped = sandbox.changes()
        except SandboxLost:
            self.close()
            if self._interrupted is sandbox:
                raise ToolError("The command was stopped, because the episode was closed.") from None
            raise ToolError(
                "The sandbox died during this command. The next one gets a fresh sandbox, with the files as they were "
                "before this one. Transactions that it sent still stand."
            ) from None
        for path, entry in entries.items():
            holds_mount = any(is_within(target, path) for target in self._mounts)
            if self._mount(path) or (holds_mount and not (entry and stat.S_ISDIR(entry.mode))):
                self.close()  # it moved a read-only library away, and a fresh sandbox has it back in its place
            elif entry:
                self._tree[path] = entry
            else:
                self._tree.pop(path, None)
        return result, dropped

    def _ready(self) -> Sandbox:
        """A live sandbox that has our files."""
        unsent, self._unsent = self._unsent, {}
        if self._sandbox and self._owner == os.getpid():  # a forked copy of the process needs its own
            try:
                self._sandbox.write(unsent)
                return self._sandbox
            except SandboxLost:
                pass
        self.close()
        self._sandbox, self._owner = start_sandbox(self._tree, self.layout.toolchain, self.layout.limits), os.getpid()
        return self._sandbox


def _missing(path: str) -> ToolError:
    return ToolError(f"There is no {quote(path)} in the workspace. `list_files` shows what there is.")


def _require_file(given: str, entry: Entry) -> None:
    if not stat.S_ISREG(entry.mode):
        raise ToolError(f"{quote(given)} is a {'folder' if stat.S_ISDIR(entry.mode) else 'FIFO'}, not a file.")
