"""The catalogue. Ids come from file and folder names, so listing them imports no task."""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from chaingym.env.registry import lazily_load
from chaingym.env.task import Task

FAMILIES = Path(__file__).parent / "onchain" / "families"
QUIZZES = Path(__file__).parent / "quiz" / "generators"
FOLDERS = Path(__file__).parent / "code" / "folders"
SYSTEMS = Path(__file__).parent / "code" / "systems"


def catalogue() -> dict[str, Callable[[], Task]]:
    families = {
        path.stem.replace("_", "-"): partial(lazily_load, "chaingym.tasks.onchain.family:load_family", path)
        for path in FAMILIES.glob("[!_]*.py")
    }
    folders = {
        path.parent.name: partial(lazily_load, "chaingym.tasks.code.folder:load_folder", path.parent)
        for path in FOLDERS.glob("*/task.yaml")
    }
    quizzes = {
        f"quiz-{path.stem.replace('_', '-')}": partial(lazily_load, "chaingym.tasks.quiz.task:Quiz", path)
        for path in QUIZZES.glob("[!_]*.py")
    }
    return {**families, **folders, **quizzes, **_parts()}


def _parts() -> dict[str, Callable[[], Task]]:
    found: dict[str, Callable[[], Task]] = {}
    for system in (path.parent for path in SYSTEMS.glob("*/system.yaml")):
        ports = [path.parent for path in system.glob("*/language.yaml")]
        tracks = ("build", "translate") if len(ports) > 1 else ("build",)
        for track, part, port in product(tracks, (path.stem for path in system.glob("parts/*.yaml")), ports):
            load = partial(lazily_load, "chaingym.tasks.code.multichain.task:load_part", port, track, part)
            found[f"{track}-{system.name}-{part}-{port.name}"] = load
    return found
