"""Tasks by id, from installed packages and from the user's folders. Listing them imports no task.

A `chaingym.tasks` entry point is a function that maps ids to loaders.
The folders are kept in the environment, so that every process started from this one has the same tasks.
"""

import json
import os
import pkgutil
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple, get_args

import gymnasium

from chaingym.env.task import Task, Track
from chaingym.errors import UsageError
from chaingym.toolchain.cache import cached, key_of

TASKS = "CHAINGYM_TASKS"
_GROUPS = ("all", *get_args(Track))
_BUILT_IN = "a built-in task"
_MIXED = "chaingym/mixed-v0"
_VECTOR = "chaingym.env.vector:ChainVectorEnv"


class Listing(NamedTuple):
    id: str
    load: Callable[[], Task]
    origin: str  # for messages
    folder: Path | None = None  # the user's folder in which it was found


def check_id(id: str, origin: object) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id) or id in (*_GROUPS, "mixed") or id.endswith("-v0"):
        raise UsageError(
            f"{origin}: id: {id!r} cannot be an id. Use lower-case letters, digits and hyphens, as in my-vault, "
            "but not `all`, `mixed`, a track's name or the ending -v0."
        )


def lazily_load(function: str, *arguments: object) -> Task:
    """`function` is `MODULE:NAME`, and is imported only now."""
    task: Task = pkgutil.resolve_name(function)(*arguments)
    return task


@cache
def _installed() -> list[Listing]:
    entries, found = entry_points(), []
    for entry in sorted(entries.select(group="chaingym.tasks"), key=lambda entry: entry.name != "chaingym"):
        origin = _BUILT_IN if entry.name == "chaingym" else f"the entry point {entry.value}"
        found += [Listing(id, load, origin) for id, load in entry.load()().items()]
    return [*found, *pkgutil.resolve_name("chaingym.tasks:plug_ins")()]


@cache
def _in_folder(folder: Path) -> list[Listing]:
    found: list[Listing] = pkgutil.resolve_name("chaingym.tasks.own:discover")(folder)
    return found


def _resolved(folder: str | os.PathLike[str]) -> Path:
    if not os.fspath(folder).strip():
        raise UsageError("The name of the task folder is empty.")
    return Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111  # pathlib raises on ~nobody


@cache
def _merged(folders: str) -> dict[str, Listing]:
    own = [listing for name in folders.split(os.pathsep) if name for listing in _in_folder(_resolved(name))]
    merged: dict[str, Listing] = {}
    for listing in (*_installed(), *own):
        check_id(listing.id, listing.origin)
        first = merged.setdefault(listing.id, listing)
        if first is not listing and not (first.folder and first.origin == listing.origin):  # folders may nest
            raise UsageError(f"{listing.origin}: id: {listing.id!r} is taken by {first.origin}. Rename one of them.")
    return merged


def _listings() -> dict[str, Listing]:
    return _merged(os.environ.get(TASKS, ""))


def task_folders() -> list[Path]:
    return [_resolved(name) for name in os.environ.get(TASKS, "").split(os.pathsep) if name]


def add_tasks(folder: str | os.PathLike[str]) -> list[str]:
    """Make the tasks in a folder known, to Gymnasium too, here and in processes started from now on. Gives the ids."""
    path = _resolved(folder)
    if os.pathsep in str(path):
        raise UsageError(f"{path}: the path of a task folder may not have {os.pathsep!r} in it.")
    known = map(str, task_folders())
    folders = os.pathsep.join(dict.fromkeys([*known, str(path)]))
    _merged(folders)  # so that a folder which is refused changes nothing
    os.environ[TASKS] = folders
    register()
    return sorted(listing.id for listing in _in_folder(path))


def register() -> None:
    """Give each task its Gymnasium id. That of a user's task names its folder, so its spec works in any process."""
    if _MIXED not in gymnasium.registry:
        gymnasium.register(_MIXED, "chaingym.env.gym:mixed_env", vector_entry_point=_VECTOR)
    for listing in _listings().values():
        kwargs = {"task": listing.id} | ({"tasks": str(listing.folder)} if listing.folder else {})
        id = f"chaingym/{listing.id}-v0"
        if id not in gymnasium.registry or gymnasium.registry[id].kwargs != kwargs:
            gymnasium.register(id, "chaingym.env.gym:ChainEnv", vector_entry_point=_VECTOR, kwargs=kwargs)


def task_ids() -> list[str]:
    return sorted(_listings())


def load_task(name: str, folder: str | os.PathLike[str] | None = None) -> Task:
    """`name` is a task's id, or its Gymnasium id. `folder` is added if the task is not known yet."""
    id = name.strip().lower().removeprefix("chaingym/").removesuffix("-v0").replace("_", "-")
    if id not in _listings() and folder:
        add_tasks(folder)
    if id not in _listings():
        raise UsageError(f"There is no task {name!r}. {_hint(id)}")
    return _loaded(_listings()[id])


def _hint(id: str) -> str:
    if id in _GROUPS:
        return f"One task is needed here, and `chaingym list {id}` shows those of that group."
    if close := get_close_matches(id, [*task_ids(), *_GROUPS]):
        return f"Did you mean {' or '.join(close)}?"
    return "`chaingym list` shows them all."


@cache
def _loaded(listing: Listing) -> Task:
    task = listing.load()
    task.folder = listing.folder
    return task


class Summary(NamedTuple):
    id: str
    track: str
    language: str | None
    difficulty: str
    model_judged: bool
    network: str | None
    instances: int | None


def _summarised(id: str) -> Summary:
    return Summary(*(getattr(load_task(id), field) for field in Summary._fields))


@cache
def _built_in() -> dict[str, Summary]:
    """Kept in the cache until a task's file changes, since loading them all takes seconds."""
    walk = os.walk(Path(__file__).parent.parent)
    files = (Path(folder, name) for folder, _, names in walk if "__pycache__" not in folder for name in names)
    stamps = sorted(f"{file} {(stat := file.stat()).st_size} {stat.st_mtime_ns}" for file in files)

    def build(folder: Path) -> None:
        rows = [_summarised(listing.id) for listing in _installed() if listing.origin == _BUILT_IN]
        (folder / "tasks.json").write_text(json.dumps(rows))

    folder = cached(f"catalogue/{key_of(stamps, 16)}", build)
    return {row[0]: Summary(*row) for row in json.loads((folder / "tasks.json").read_text())}


def summaries(names: Iterable[str]) -> list[Summary]:
    """Of the tasks that these ids and tracks name; `all` names every one."""
    chosen: dict[str, Summary] = {}
    for name in names:
        if (group := name.strip().lower()) in _GROUPS:
            every = (_built_in().get(id) or _summarised(id) for id in task_ids())
            chosen |= {summary.id: summary for summary in every if group in ("all", summary.track)}
        else:
            chosen[load_task(name).id] = _summarised(name)
    return list(chosen.values())


def select(names: Iterable[str], *, refused: bool = False) -> list[Task]:
    """The same tasks, loaded. One that awaits the user's opt-in is left out of a group, unless `refused` is set."""
    chosen: dict[str, Task] = {}
    for name in names:
        keep = refused or name.strip().lower() not in _GROUPS
        tasks = (load_task(summary.id) for summary in summaries([name]))
        chosen |= {task.id: task for task in tasks if keep or not task.refusal()}
    return list(chosen.values())
