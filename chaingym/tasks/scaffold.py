"""Starting a task of the user's own, from a small one that works."""

import os
import shutil
from pathlib import Path

from chaingym.env.registry import check_id, task_ids
from chaingym.errors import UsageError

SCAFFOLDS = Path(__file__).parent / "code" / "scaffolds"
ONCHAIN_SCAFFOLDS = Path(__file__).parent / "onchain" / "scaffolds"
_SHARED = {  # the parts of the scaffold that several tracks have, and where each puts them
    "build": {"code": "reference", "hidden": "hidden", "mutants": "mutants"},
    "secure": {"code": "source", "hidden": "hidden", "mutants": "mutants"},
    "test": {"code": "source", "rewrites": "rewrites"},
    "audit": {"code": "source", "rewrites": "rewrites"},
}


def scaffold(folder: Path, kind: str) -> Path:
    """Make `folder`, with a working example in it. `kind` is a track, or "protocol"."""
    folder = make_folder(folder, "{}-deposit" if kind == "protocol" else "{}")
    if kind == "protocol":
        _copy(ONCHAIN_SCAFFOLDS / "protocol", folder)
        (folder / "families/deposit.py").rename(folder / f"families/{folder.name.replace('-', '_')}_deposit.py")
    elif kind == "execute":
        _copy(ONCHAIN_SCAFFOLDS / "family", folder)
    else:
        for part, target in {"spec": "workspace", kind: ".", **_SHARED[kind]}.items():
            _copy(SCAFFOLDS / part, folder / target)
    return folder


def make_folder(folder: Path, *ids: str) -> Path:
    """Make a new task folder, unless one of its tasks' `ids` is taken. In those, {} stands for the folder's name."""
    folder = Path(os.path.abspath(os.path.expanduser(folder)))  # noqa: PTH100, PTH111
    check_id(folder.name, folder)
    for id in (id.format(folder.name) for id in ids):
        if id in task_ids():
            raise UsageError(f"There is a task called {id} already. Choose another name.")
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise UsageError(f"Could not make {folder}: {error.strerror}.") from error
    return folder


def _copy(source: Path, target: Path) -> None:
    """Copy a tree's files, but not their modes, which may be read-only."""
    for file in source.rglob("*"):
        if file.is_file() and "__pycache__" not in file.parts:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
