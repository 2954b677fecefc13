"""The list of a cache entry's files, by which one that was later damaged is noticed."""

import os
import zlib
from pathlib import Path

import orjson

MAX_SUMMED_BYTES = 32 * 2**20  # a larger entry is checked by its files' sizes alone
_NEVER_REWRITTEN = (1).to_bytes(4, "little")  # the flags of bytecode that Python does not compare with its source


def take(folder: Path) -> bytes:
    """Return a JSON line for each file in the folder, with its path, size and checksum."""
    files = [path for path in folder.rglob("*") if path.is_file() and not _is_rewritten(path)]
    sizes = {path: path.stat().st_size for path in files}
    summed = sum(sizes.values()) <= MAX_SUMMED_BYTES
    rows = [(str(path.relative_to(folder)), sizes[path], _sum(path) if summed else None) for path in files]
    return b"".join(orjson.dumps(row) + b"\n" for row in rows)


def damage(folder: Path, inventory: bytes) -> str | None:
    """Return the first way in which the folder differs from its inventory. Files that were added do not count."""
    try:
        for name, size, checksum in map(orjson.loads, inventory.splitlines()):
            path = f"{folder}/{name}"  # pathlib would take longer than the system call
            if os.stat(path).st_size != size or (checksum is not None and checksum != _sum(Path(path))):  # noqa: PTH116
                return f"{name} has changed"
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return f"{name} is missing"
    except (ValueError, TypeError):
        return "its list of files is unreadable"
    return None


def _sum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def _is_rewritten(path: Path) -> bool:
    return path.suffix == ".pyc" and path.read_bytes()[4:8] != _NEVER_REWRITTEN
