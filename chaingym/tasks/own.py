"""Users' own tasks: finding them in a folder, in our format or cenobench's."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from chaingym.env.registry import Listing, lazily_load
from chaingym.env.task import Task
from chaingym.errors import UsageError
from chaingym.tasks.codebases.index import OWN_INDEX, Header
from chaingym.tasks.protocols import DECLARATION, MAX_DEPTH, Package, declares
from chaingym.tasks.saved import YAML, parse, read_text
from chaingym.toolchain.cache import key_of

_MISNAMED = re.compile(r"task\.ya?ml(\.txt)?", re.IGNORECASE)  # Notepad adds the .txt


def discover(folder: Path) -> list[Listing]:
    """Return the tasks in a user's folder. Raises `UsageError` if it has none."""
    if not os.path.isdir(folder):  # noqa: PTH112  # pathlib raises if it may not look
        raise UsageError(f"{folder} is not a folder, so it cannot hold tasks.")
    try:
        found = {listing.origin: listing._replace(folder=folder) for listing in _search(folder, MAX_DEPTH)}
    except OSError as error:
        raise UsageError(f"{error.filename}: it cannot be read: {error.strerror}.") from error
    if not found:
        raise UsageError(
            f"There are no tasks in {folder}: no ID/task.yaml, ID/family.py or PROTOCOL/families/ID.py, and no "
            f"evals/TRACK/ID.yaml of cenobench's, within {MAX_DEPTH} levels. `chaingym new` starts one."
        )
    return list(found.values())


def _search(folder: Path, depth: int) -> Iterator[Listing]:
    if (folder / "task.yaml").exists():
        yield Listing(folder.name, partial(_load_folder, folder), str(folder))
    elif (folder / OWN_INDEX).exists():
        for track in Header.read(folder / OWN_INDEX).counts:
            load = partial(lazily_load, "chaingym.tasks.codebases.own:load_own", track, folder)
            yield Listing(f"{track}-{folder.name}", load, f"the {track} instances of {folder}")
    elif declares(folder / DECLARATION):
        for id, path in Package.of(folder).families().items():
            yield Listing(id, partial(_load_family, id, folder, f"families.{path.stem}"), str(path))
    elif declares(folder / "family.py"):
        yield Listing(folder.name, partial(_load_family, folder.name, folder, "family"), str(folder))
    elif misnamed := [path for path in folder.iterdir() if _MISNAMED.fullmatch(path.name)]:
        raise UsageError(f"{misnamed[0]}: name it task.yaml.")
    elif evals := sorted(path for path in folder.glob("evals/*/[!.]*") if path.suffix.lower() in YAML):
        for path in evals:
            named = parse(read_text(path), dict[Any, Any], path).get("id")
            if not isinstance(named, str):
                raise UsageError(f"{path}: id: it is required, and must be text")
            yield Listing(named, partial(_load_eval, path), str(path))
    elif depth:
        for child in sorted(folder.iterdir()):
            if child.is_dir() and not child.name.startswith(".") and child.name != "node_modules":
                yield from _search(child.resolve(), depth - 1)


def _load_folder(path: Path) -> Task:
    from chaingym.tasks.code.content import Content, read_texts
    from chaingym.tasks.code.folder import FolderTask

    task = FolderTask(Content(path))
    task.digest = key_of((read_text(path / "task.yaml"), read_texts(path)), 16)
    return task


def _load_family(id: str, folder: Path, module: str) -> Task:
    from chaingym.tasks.onchain.family import load_family

    package = Package.of(folder)
    task = load_family(id, package, module, is_protocol=module != "family")
    files = [file for each in (package, *task.outside) for file in each.sources()]
    files.append(folder / f"{module.replace('.', '/')}.py")
    task.digest = key_of([(file.name, read_text(file)) for file in files], 16)
    return task


def _load_eval(path: Path) -> Task:
    from chaingym.tasks.cenobench.task import EvalTask

    task = EvalTask(path)
    task.digest = key_of((read_text(path), task.eval.files), 16)
    return task
