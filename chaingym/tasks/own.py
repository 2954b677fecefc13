"""Users' own tasks: finding them in a folder, in our format or cenobench's, and starting a new one."""

import os
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from chaingym.env.registry import Listing, check_id, task_ids
from chaingym.env.task import Task
from chaingym.errors import UsageError
from chaingym.tasks.saved import YAML, parse, read_text
from chaingym.toolchain.cache import key_of

SCAFFOLDS = Path(__file__).parent / "code" / "scaffolds"
MAX_DEPTH = 4
_MISNAMED = re.compile(r"task\.ya?ml(\.txt)?", re.IGNORECASE)  # Notepad adds the .txt
_SHARED = {  # the parts of the scaffold that several tracks have, and where each puts them
    "build": {"code": "reference", "hidden": "hidden", "mutants": "mutants"},
    "secure": {"code": "source", "hidden": "hidden", "mutants": "mutants"},
    "test": {"code": "source", "rewrites": "rewrites"},
    "audit": {"code": "source", "rewrites": "rewrites"},
}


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


def scaffold(folder: Path, track: str) -> Path:
    folder = Path(os.path.abspath(os.path.expanduser(folder)))  # noqa: PTH100, PTH111
    check_id(folder.name, folder)
    if folder.name in task_ids():
        raise UsageError(f"There is a task called {folder.name} already. Choose another name.")
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise UsageError(f"Could not make {folder}: {error.strerror}.") from error
    for part, target in {"spec": "workspace", track: ".", **_SHARED[track]}.items():
        for file in filter(Path.is_file, (SCAFFOLDS / part).rglob("*")):  # not their modes, which may be read-only
            copy = folder / target / file.relative_to(SCAFFOLDS / part)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return folder
