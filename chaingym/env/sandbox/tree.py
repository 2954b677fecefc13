"""A workspace's files as a value in memory. Nothing here writes to the host, so no path or symlink can reach it."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable, Iterator

from chaingym.env.reading import quote
from chaingym.env.sandbox.guest.disk import MAX_PATH
from chaingym.env.sandbox.interface import WORKSPACE, Entry
from chaingym.errors import ToolError

Tree = dict[str, Entry]  # by path relative to the workspace. What commands left in /tmp has absolute paths.

MAX_NAME = 255
MAX_LINKS = 40
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def parents(path: str) -> Iterator[str]:
    """Yield the folders above a relative path, the nearest first."""
    while path := posixpath.dirname(path):
        yield path


def is_within(path: str, folder: str) -> bool:
    """Return whether `path` is `folder` or lies under it. The folder "" is the workspace."""
    return path == folder or path.startswith(f"{folder}/") if folder else not path.startswith("/")


def resolve(tree: Tree, given: str) -> str:
    """Return the path in the tree that the agent means, after `..` and symlinks. The workspace itself is ""."""
    if len(given) > MAX_PATH or "\0" in given:
        raise ToolError(f"{quote(given)} is not a path: it is too long or has a NUL character.")
    done: list[str] = []
    ahead, links = posixpath.join(WORKSPACE, given).split("/")[::-1], 0
    while ahead:
        name = ahead.pop()
        if name == "..":
            done = done[:-1]
        elif name not in ("", "."):
            done.append(name)
            if f"/{done[0]}" != WORKSPACE:
                break
            if (entry := tree.get("/".join(done[1:]))) and stat.S_ISLNK(entry.mode):
                links += 1
                if links > MAX_LINKS:
                    raise ToolError(f"{quote(given)} leads into a loop of symlinks.")
                done = [] if entry.data.startswith(b"/") else done[:-1]
                ahead += os.fsdecode(entry.data).split("/")[::-1]
    if not done or f"/{done[0]}" != WORKSPACE:
        how = "leads by a symlink" if links else "is"
        raise ToolError(
            f"{quote(given)} {how} outside the workspace. Give a path under {WORKSPACE}, or relative to it."
        )
    path = "/".join(done[1:])
    if len(os.fsencode(path)) > MAX_PATH or any(len(os.fsencode(name)) > MAX_NAME for name in done):
        raise ToolError(f"{quote(given)} is too long: a name may have {MAX_NAME} bytes, and a path {MAX_PATH}.")
    return path


def matching(tree: Tree, patterns: Iterable[str]) -> dict[str, bytes]:
    """Return the workspace's regular files that match. `*` and `?` stay within a name, and `**` spans folders."""
    alternatives = (
        re.sub(r"\*\*/?|.", lambda part: _WILDCARDS.get(part[0]) or re.escape(part[0]), posixpath.normpath(pattern))
        for pattern in patterns
    )
    wanted = re.compile("|".join(alternatives), re.DOTALL)
    return {
        path: tree[path].data
        for path in sorted(filter(wanted.fullmatch, tree))
        # Not printable: a name with control characters, or one that is not UTF-8, which no record could hold.
        if stat.S_ISREG(tree[path].mode) and is_within(path, "") and path.isprintable()
    }
