"""Starting a task of the user's own, from a small one that works."""

import os
import shutil
from pathlib import Path

from chaingym.env.registry import check_id, task_ids
from chaingym.errors import UsageError

SCAFFOLDS = Path(__file__).parent / "code" / "scaffolds"
_SHARED = {  # the parts of the scaffold that several tracks have, and where each puts them
    "build": {"code": "reference", "hidden": "hidden", "mutants": "mutants"},
    "secure": {"code": "source", "hidden": "hidden", "mutants": "mutants"},
    "test": {"code": "source", "rewrites": "rewrites"},
    "audit": {"code": "source", "rewrites": "rewrites"},
}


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
