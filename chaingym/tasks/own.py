"""Users' own tasks: finding them in a folder, in our format or cenobench's."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from chaingym.env.registry import Listing
from chaingym.env.task import Task
from chaingym.errors import UsageError
from chaingym.tasks.saved import YAML, parse, read_text
from chaingym.toolchain.cache import key_of

MAX_DEPTH = 4
_MISNAMED = re.compile(r"task\.ya?ml(\.txt)?", re.IGNORECASE)  # Notepad adds the .txt


def discover(folder: Path) -> list[Listing]:
    if not os.path.isdir(folder):  # noqa: PTH112  # pathlib raises if it may not look
        raise UsageError(f"{folder} is not a folder, so it cannot hold tasks.")
    try:
        found = {listing.origin: listing._replace(folder=folder) for listing in _search(folder, MAX_DEPTH)}
    except OSError as error:
        raise UsageError(f"{error.filename}: it cannot be read: {error.strerror}.") from error
    if not found:
        raise UsageError(
            f"There are no tasks in {folder}: no ID/task.yaml, and no evals/TRACK/ID.yaml of cenobench's, "
            f"within {MAX_DEPTH} levels. `chaingym new` starts one."
        )
    return list(found.values())


def _search(folder: Path, depth: int) -> Iterator[Listing]:
    if (folder / "task.yaml").exists():
        yield Listing(folder.name, partial(_load_folder, folder), str(folder))
    elif misnamed := [path for path in folder.iterdir() if _MISNAMED.fullmatch(path.name)]:
        raise UsageError(f"{misnamed[0]}: name it task.yaml.")
    elif evals := sorted(path for path in folder.glob("evals/*/[!.]*") if path.suffix.lower() in YAML):
        for path in evals:
            id = parse(read_text(path), dict[Any, Any], path).get("id")
            if not isinstance(id, str):
                raise UsageError(f"{path}: id: it is required, and must be text")
            yield Listing(id, partial(_load_eval, path), str(path))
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


def _load_eval(path: Path) -> Task:
    from chaingym.tasks.cenobench.task import EvalTask

    task = EvalTask(path)
    task.digest = key_of((read_text(path), task.eval.files), 16)
    return task
