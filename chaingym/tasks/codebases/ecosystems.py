"""The ecosystems. Each is a package here, with the modules `published` and `own`, which are imported when needed."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from chaingym.tasks.codebases.interface import Codebase

ECOSYSTEMS = {"cargo": "Cargo.toml", "foundry": "foundry.toml"}  # each with the file that marks a project of it


def published(ecosystem: str) -> Mapping[str, Codebase]:
    """Return an ecosystem's built-in codebases, by name."""
    found: Mapping[str, Codebase] = import_module(f"{__package__}.{ecosystem}.published").CODEBASES
    return found


def adopt(ecosystem: str, project: Path, folder: Path) -> None:
    """Copy what is needed of a user's project into a task folder."""
    import_module(f"{__package__}.{ecosystem}.own").adopt(project, folder)


def adopted(ecosystem: str, folder: Path) -> Codebase:
    """Return the codebase in a user's task folder."""
    found: Codebase = import_module(f"{__package__}.{ecosystem}.own").load(folder, folder.name)
    return found
