"""Finds protocols' folders and imports what is in them. The built-in ones are found as a user's are.

Finding a folder and listing its families imports nothing of it.
"""

import importlib.util
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from chaingym.env.registry import task_folders
from chaingym.errors import UsageError
from chaingym.toolchain.cache import key_of

DECLARATION = "protocol.py"
MAX_DEPTH = 4  # of a task or a protocol under a user's folder

_BUILT_IN = Path(__file__).parent.parent / "protocols"
_NOT_SOURCES = {"families", "__pycache__", "node_modules"}


class Package(NamedTuple):
    """A folder of Python files, with the name that it is imported by."""

    path: Path
    name: str
    declared_at: str = "protocol:PROTOCOL"  # the module and the attribute of its `Protocol`, if it has one

    @classmethod
    def of(cls, path: Path) -> "Package":
        """Return a user's folder. Its name is its own, so that it can clash with no installed package."""
        return cls(path, f"chaingym_own_{key_of(path)}")

    def load(self, module: str) -> ModuleType:
        """Import one of its modules. Raises `UsageError`, with the line at fault."""
        if self == Package.of(self.path) and self.name not in sys.modules:
            spec = ModuleSpec(self.name, None, is_package=True)
            spec.submodule_search_locations = [str(self.path)]
            sys.modules[self.name] = importlib.util.module_from_spec(spec)
        try:
            return importlib.import_module(f"{self.name}.{module}".rstrip("."))
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if str(self.path) in frame.filename]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self.path
            raise UsageError(f"{place}: it cannot be imported: {type(error).__name__}: {error}") from error

    def families(self) -> dict[str, Path]:
        """Return the file of each of its families, by id."""
        return {path.stem.replace("_", "-"): path for path in sorted(self.path.glob("families/[!_.]*.py"))}

    def sources(self) -> list[Path]:
        """Return its Python, Solidity and JSON files, other than its families."""
        found = (path for path in self.path.rglob("[!.]*") if path.suffix in (".py", ".sol", ".json"))
        return sorted(path for path in found if _NOT_SOURCES.isdisjoint(path.relative_to(self.path).parts))


def declares(file: Path) -> bool:
    """Whether this is a file written for chaingym, and not another program's that has the same name."""
    return file.is_file() and b"chaingym" in file.read_bytes()


@cache
def built_in() -> tuple[Package, ...]:
    """Return the built-in protocols, in the order of their names."""
    folders = sorted(file.parent for file in _BUILT_IN.glob(f"*/{DECLARATION}"))
    return tuple(Package(folder, f"chaingym.protocols.{folder.name}") for folder in folders)


@cache
def installed() -> dict[str, Package]:
    """Return the protocols of the entry point group `chaingym.protocols`, by name."""
    return {entry.name: _package_of(entry) for entry in entry_points(group="chaingym.protocols")}


def _package_of(entry: EntryPoint) -> Package:
    try:
        spec = importlib.util.find_spec(entry.module)
    except ImportError:
        spec = None
    if spec is None or not spec.parent or not spec.origin:
        raise UsageError(f"The protocol {entry.name} must be a module in a package, which {entry.module} is not.")
    module = entry.module.removeprefix(spec.parent).lstrip(".")
    if not module and not entry.attr:
        module = "protocol"
    return Package(Path(spec.origin).parent, spec.parent, f"{module}:{entry.attr or 'PROTOCOL'}")


def named(names: Iterable[str]) -> Iterator[Package]:
    """Yield the protocols that have these names and are not built in. Raises `UsageError` for an unknown one."""
    for name in names:
        if name not in [package.path.name for package in built_in()]:
            yield installed().get(name) or _in_task_folders(name)


def _in_task_folders(name: str) -> Package:
    for folder in task_folders():
        for depth in range(MAX_DEPTH + 1):
            for file in folder.glob("*/" * depth + DECLARATION):
                if file.parent.name == name:
                    return Package.of(file.parent.resolve())
    raise UsageError(f"There is no protocol {name!r}. Install its package, or give its folder with --tasks.")
