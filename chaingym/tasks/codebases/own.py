"""`chaingym new DIR --from PATH`: tasks that are cut from a user's project, and loading them again."""

import shutil
from pathlib import Path

from chaingym.env.task import Task
from chaingym.env.workspace import Layout, Workspace
from chaingym.errors import ToolError, UsageError
from chaingym.tasks.codebases.ecosystems import ECOSYSTEMS, adopt, adopted
from chaingym.tasks.codebases.index import OWN_INDEX, CodebaseTrack, Header
from chaingym.tasks.codebases.prove import prove
from chaingym.tasks.codebases.task import CodebaseTask
from chaingym.tasks.scaffold import make_folder
from chaingym.toolchain.cache import fingerprint, key_of


def generate(folder: Path, project: Path) -> tuple[Path, dict[str, int]]:
    """Make a task folder from a project. Return it, with the number of instances of each task, by id."""
    project = project.expanduser().resolve()
    if project.name in ECOSYSTEMS.values():
        project = project.parent
    ecosystem = next((name for name, marker in ECOSYSTEMS.items() if (project / marker).is_file()), None)
    if not ecosystem:
        raise UsageError(f"{project} is not a project: it has no {' or '.join(ECOSYSTEMS.values())}.")
    folder = make_folder(folder, "restore-{}", "repair-{}")
    try:
        adopt(ecosystem, project, folder)
        codebase = adopted(ecosystem, folder)
        try:
            Workspace(Layout(codebase.files())).collect(codebase.deliverables)
        except ToolError as error:
            raise UsageError(f"{project} has too much source. {error}") from error
        index = prove(codebase)
        if not index.cases:
            raise UsageError(f"The tests of {project} catch none of the changes that were tried, so there is no task.")
        index.write(folder / OWN_INDEX, ecosystem, fingerprint(codebase.files()))
    except BaseException:
        shutil.rmtree(folder)
        raise
    counts = Header.read(folder / OWN_INDEX).counts
    return folder, {f"{track}-{folder.name}": sum(levels.values()) for track, levels in counts.items()}


def load_own(track: CodebaseTrack, folder: Path) -> Task:
    """Return a task of a folder that `generate` made."""
    index = folder / OWN_INDEX
    task = CodebaseTask(track, adopted(Header.read(index).ecosystem, folder), index)
    task.digest = key_of(index.read_bytes(), 16)
    return task
