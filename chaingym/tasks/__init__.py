"""The catalogue. Ids come from file and folder names, so listing them imports no task."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import entry_points
from itertools import product
from pathlib import Path

from chaingym.env.registry import Listing, lazily_load
from chaingym.env.task import Task
from chaingym.tasks.protocols import Package, built_in, installed

SPANNING = Package(Path(__file__).parent / "onchain", "chaingym.tasks.onchain")  # has the families of no one protocol
SOLANA = Path(__file__).parent / "solana" / "families"
QUIZZES = Path(__file__).parent / "quiz" / "generators"
OPTIMIZE = Path(__file__).parent / "optimize"
FOLDERS = Path(__file__).parent / "code" / "folders"
SYSTEMS = Path(__file__).parent / "code" / "systems"
CODEBASES = Path(__file__).parent / "codebases" / "indexes"


def catalogue() -> dict[str, Callable[[], Task]]:
    """Return a function that loads each built-in task, by id."""
    families = _families(SPANNING, is_protocol=False)
    for package in built_in():
        families |= _families(package)
    for path in SOLANA.glob("[!_]*.py"):
        id = f"solana-{path.stem.replace('_', '-')}"
        families[id] = partial(lazily_load, "chaingym.tasks.solana.family:load_family", id, path.stem)
    folders = {
        path.parent.name: partial(lazily_load, "chaingym.tasks.code.folder:load_folder", path.parent)
        for path in FOLDERS.glob("*/task.yaml")
    }
    quizzes = {
        f"quiz-{path.stem.replace('_', '-')}": partial(lazily_load, "chaingym.tasks.quiz.task:Quiz", path)
        for path in QUIZZES.glob("[!_]*.py")
    }
    problems = {}
    for folder in (path.parent for path in OPTIMIZE.glob("*/*/family.py")):
        id = f"optimize-{folder.name.replace('_', '-')}"
        problems[id] = partial(lazily_load, "chaingym.tasks.optimize.task:ProblemFamily", id, folder)
    return {**families, **folders, **quizzes, **problems, **_parts(), **_codebases()}


def plug_ins() -> Iterator[Listing]:
    """Yield the families that other packages add, alone or with a protocol."""
    for entry in entry_points(group="chaingym.families"):
        load = partial(lazily_load, "chaingym.tasks.onchain.family:load_entry", entry)
        yield Listing(entry.name, load, f"the entry point {entry.value}")
    for name, package in installed().items():
        for id, load_one in _families(package).items():
            yield Listing(id, load_one, f"the protocol {name}")


def _families(package: Package, is_protocol: bool = True) -> dict[str, Callable[[], Task]]:
    load = partial(lazily_load, "chaingym.tasks.onchain.family:load_family")
    return {
        id: partial(load, id, package, f"families.{path.stem}", is_protocol) for id, path in package.families().items()
    }


def _parts() -> dict[str, Callable[[], Task]]:
    found: dict[str, Callable[[], Task]] = {}
    for system in (path.parent for path in SYSTEMS.glob("*/system.yaml")):
        ports = [path.parent for path in system.glob("*/language.yaml")]
        tracks = ("build", "translate") if len(ports) > 1 else ("build",)
        for track, part, port in product(tracks, (path.stem for path in system.glob("parts/*.yaml")), ports):
            load = partial(lazily_load, "chaingym.tasks.code.multichain.task:load_part", port, track, part)
            found[f"{track}-{system.name}-{part}-{port.name}"] = load
    return found


def _codebases() -> dict[str, Callable[[], Task]]:
    load = partial(lazily_load, "chaingym.tasks.codebases.task:load_published")
    indexes = product(("restore", "repair"), CODEBASES.glob("*/*.jsonl"))
    return {
        f"{track}-{index.stem}": partial(load, track, index)
        for track, index in indexes
        if f'"{track}":' in _first_line(index)
    }


def _first_line(path: Path) -> str:
    with path.open() as file:
        return file.readline()
