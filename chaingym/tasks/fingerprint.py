"""A task's fingerprint: a hash of the files that its prompts and rewards depend on, and of no others.

Those are the task's own sources, every module that they or `Episode` import, and the data files of those modules.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from chaingym.env.task import Task
from chaingym.toolchain.cache import key_of

_PACKAGE = Path(__file__).parent.parent
_TOOLCHAIN = _PACKAGE / "toolchain"
# Every task has a chain, but only a family's reward depends on it, and a family names the world's sources itself.
_NOT_FOLLOWED = _PACKAGE / "tasks/world/__init__.py"
_IMPORT = re.compile(r"^ *from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def fingerprint(task: Task) -> str:
    """Return a digest that changes when the task's rewards may have."""
    files = covered(task)
    if task.digest:  # That stands for a user's own files, whatever their encoding and line ends.
        files = {file for file in files if file.is_relative_to(_PACKAGE)}
    return key_of([task.id, task.digest, sorted(map(_hash, files))])


def covered(task: Task) -> set[Path]:
    """Return the files that a task's fingerprint covers."""
    found: set[Path] = set()
    waiting = [_PACKAGE / "env/episode.py"]
    for source in task.sources():
        if source.is_dir():
            found.update(_files_under(source))
        else:
            waiting.append(source)
    while waiting:
        file = waiting.pop()
        if file not in found and file != _NOT_FOLLOWED:
            found.add(file)
            waiting += _used_by(file)
    return found


@cache
def _used_by(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    text = file.read_text(encoding="utf-8", errors="replace")
    return [*_imported(file, text), *_data(file, text)]


def _imported(file: Path, text: str) -> Iterator[Path]:
    """Yield the modules that a file imports from chaingym, or from its own package."""
    packages = [_PACKAGE, *(folder for folder in file.parents if (folder / "__init__.py").exists())]
    roots = {package.name: package.parent for package in packages}
    for module, names in _IMPORT.findall(text):
        root = roots.get(module.partition(".")[0])
        for name in re.findall(r"\w+", names) if root else ():
            path = Path(root or "", *module.split("."))
            candidates = path / f"{name}.py", path / name / "__init__.py", path.with_suffix(".py"), path / "__init__.py"
            yield from [candidate for candidate in candidates if candidate.is_file()][:1]


def _data(file: Path, text: str) -> Iterator[Path]:
    """Yield the data files beside one of our modules, and the folders and locks whose names it has in quotes."""
    if not file.is_relative_to(_PACKAGE) or file.parent == _PACKAGE:
        return
    for path in _entries(file.parent):
        if path.is_file() and path.suffix != ".py":
            yield path
    if file.is_relative_to(_TOOLCHAIN) or file.is_relative_to(_PACKAGE / "env/sandbox"):
        for path in (*_entries(file.parent), *_entries(_TOOLCHAIN), *_entries(_TOOLCHAIN / "locks")):
            if f'"{path.stem}"' in text and path.suffix != ".py" and path.name != "locks":
                yield from _files_under(path)


@cache
def _entries(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name != "__pycache__" and not path.name.startswith(".")]


@cache
def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for entry in _entries(path) for file in _files_under(entry)]


@cache
def _hash(file: Path) -> str:
    name = file.relative_to(_PACKAGE).as_posix() if file.is_relative_to(_PACKAGE) else file.name
    return f"{name} {hashlib.sha256(file.read_bytes()).hexdigest()}"
