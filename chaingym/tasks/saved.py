"""Users' files, which read the same whichever system or editor saved them."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from chaingym.errors import UsageError

T = TypeVar("T")

YAML = (".yaml", ".yml")
_TEXT = (*YAML, ".sol", ".vy", ".md", ".toml", ".txt", ".json", ".py", ".sh", ".js", ".ts")
_LITTER = re.compile(
    r"\.git|\.DS_Store|\._.*|__MACOSX|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier|.*~|\..*\.swp|__pycache__",
    re.IGNORECASE,
)


def is_litter(path: Path) -> bool:
    """Whether a file manager, an editor or another tool left it."""
    return any(map(_LITTER.fullmatch, path.parts))


def files_in(folder: Path) -> dict[str, Path]:
    """Return the files under a folder by their paths from it, without what editors and file managers left."""
    found = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    return {name.as_posix(): file for name, file in found.items() if not is_litter(name)}


def files_of_parts(root: Path, parts: Collection[str]) -> Iterator[tuple[str, Path]]:
    """Yield the files in these folders of a task, with their paths from `root`."""
    for entry in root.iterdir():
        if entry.name not in parts and entry.name.lower() in parts:
            raise UsageError(f"{entry}: name it {entry.name.lower()}.")
    for part in parts:
        for name, file in files_in(root / part).items():
            if file.name != ".gitkeep" or part == "workspace":  # only there does an empty folder matter
                yield f"{part}/{name}", file


def read_text(path: Path) -> str:
    """Read a user's text file, with or without a byte order mark. Raises `UsageError`."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: it cannot be read as UTF-8 text: {error}") from error


def read_file(path: Path) -> bytes:
    """Read a user's file that may be binary. A text file's line ends are made uniform."""
    return read_text(path).encode() if path.suffix.lower() in _TEXT else path.read_bytes()


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """PyYAML would keep the last of two entries with one name, and so lose a mutant that was copied."""
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1}: {name!r} is given twice")
            seen.add(name)
        return node


def parse(text: str, shape: type[T], path: Path) -> T:
    """Parse YAML into `shape`. Raises `UsageError`, which names the file and each field at fault."""
    try:
        data = yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # a date such as 2025-02-30 is a ValueError
        raise UsageError(f"{path}: it is not valid YAML: {error}") from error
    if data is None:
        raise UsageError(f"{path}: it is empty.")
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        faults = (f"{path}: {'.'.join(map(str, e['loc'])) or 'top level'}: {e['msg']}" for e in error.errors())
        raise UsageError("\n".join(faults)) from error
