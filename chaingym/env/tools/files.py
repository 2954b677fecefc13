"""The file tools. They work on the workspace in memory, and start no sandbox."""

import os
import posixpath
import stat

from chaingym.env.reading import quote, read_text
from chaingym.env.sandbox import Entry
from chaingym.env.sandbox.tree import parents
from chaingym.env.tools.host import Host
from chaingym.env.tools.tool import Arg, Tool, is_filler, tool
from chaingym.errors import ToolError

MAX_FILE_CHARS = 2_000_000
MAX_LISTED = 200
BUILD_FOLDERS = {"out", "cache", "broadcast", "__pycache__"}


def _read_path(value: object) -> str:
    return read_text(value).strip()


def _read_content(value: object) -> str:
    if isinstance(value, str) and len(value) > MAX_FILE_CHARS:
        raise ToolError(f"it may have {MAX_FILE_CHARS} characters.")
    return read_text(value)


PATH = Arg(read=_read_path, required=True)
TEXT = Arg(read=_read_content, required=True)


@tool(read_only=True, path=PATH)
def read_file(episode: Host, path: str) -> str:
    """Read a file."""
    data = episode.workspace.read(path)
    room = max(episode.options.max_observation_chars - 200, 50)
    start = data[: 4 * room + 4]
    if b"\0" in start:
        raise ToolError(f"{quote(path)} is a binary file of {len(data)} bytes. `od` in the shell can show it.")
    text = start.decode(errors="replace")
    if len(text) <= room:
        return text or "(The file is empty.)"
    shown = text[: text.rfind("\n", 0, room) + 1 or room]
    line = shown.count("\n") + 1
    return f"{shown}\n[Cut: the file has {len(data)} bytes. For the rest, use the shell: sed -n '{line},$p' FILE]"


@tool(path=PATH, content=TEXT)
def write_file(episode: Host, path: str, content: str) -> str:
    """Write a file."""
    data = content.encode()
    return f"Wrote {len(data)} bytes to {episode.workspace.write(path, data)}."


@tool(path=PATH, old=TEXT, new=TEXT)
def edit_file(episode: Host, path: str, old: str, new: str) -> str:
    """Replace one exact match."""
    data, before, after = episode.workspace.read(path), old.encode(), new.encode()
    if not before:
        raise ToolError("`old` is empty. Give the text to replace, or use write_file.")
    if len(data) > 4 * MAX_FILE_CHARS:
        raise ToolError(f"{quote(path)} is too large to edit here. Use the shell.")
    if before not in data and b"\r\n" in data:  # a model does not see the file's line ends
        before, after = (text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for text in (before, after))
    if (at := data.find(before)) < 0:
        loose = before.strip() and before.translate(None, b" \t\r\n") in data.translate(None, b" \t\r\n")
        hint = "It does with other white space, so copy that exactly." if loose else "Read the file again."
        raise ToolError(f"`old` does not occur in {quote(path)}. {hint}")
    line = data.count(b"\n", 0, at) + 1
    if (again := data.find(before, at + 1)) >= 0:
        second = data.count(b"\n", 0, again) + 1
        raise ToolError(
            f"`old` occurs {max(data.count(before), 2)} times in {quote(path)}, first at lines {line} and {second}. "
            "Include more of the text around it."
        )
    return f"Edited {episode.workspace.write(path, data.replace(before, after))} at line {line}."


@tool(read_only=True, path=Arg(read=_read_path))
def list_files(episode: Host, path: str = "") -> str:
    """List files."""
    root, entries = episode.workspace.list("")
    if path in entries or not is_filler(path):  # A folder may really be named "0" or "null".
        root, entries = episode.workspace.list(path)
    closed = {name for name in entries if posixpath.basename(name) in BUILD_FOLDERS}
    names = [name for name in entries if not closed or closed.isdisjoint(parents(name))]
    shown = sorted(sorted(names, key=lambda name: (name.count("/"), name))[:MAX_LISTED])
    lines = [name + _describe(entries[name]) for name in shown]
    if len(names) > len(shown):
        lines.append(f"[{len(names) - len(shown)} more. List a folder to see them.]")
    return "\n".join(lines) or f"({root or 'The workspace'} is empty.)"


def _describe(entry: Entry | int) -> str:
    if isinstance(entry, int):
        return f" ({entry} bytes)"
    if stat.S_ISLNK(entry.mode):
        return f" -> {os.fsdecode(entry.data)}"
    return {stat.S_IFDIR: "/", stat.S_IFIFO: " (FIFO)"}.get(stat.S_IFMT(entry.mode)) or _describe(len(entry.data))


TOOLS: tuple[Tool, ...] = (read_file, write_file, edit_file, list_files)
