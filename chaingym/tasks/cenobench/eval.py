"""An eval's YAML file, and its fixture."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from chaingym.env.episode import Episode
from chaingym.env.sandbox.foundry import FOUNDRY_FILES, LIBRARIES
from chaingym.env.sandbox.tree import parents
from chaingym.env.task import Instance, Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import UsageError
from chaingym.tasks.cenobench.answers import Grader
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.spec import RelativePath, Strict
from chaingym.tasks.code.tracks import writing
from chaingym.tasks.saved import files_of_parts, parse, read_file, read_text

UNCHANGED = "frozen files are unchanged"
BUILT = {".git", ".DS_Store", "node_modules", "out", "cache", "broadcast", "lib"}  # no one's work
_PARTS = ("workspace", "hidden", "reference", "reference-tests", "mutants")


class Exec(Strict):
    """Which tests an `exec` eval runs, and for how long."""

    runner: Literal["forge"] = "forge"
    match: str | None = None
    min_tests: int = Field(default=1, ge=0)
    timeout: float = Field(default=900, gt=0, le=86_400)


class Examples(Strict):
    """Answers that `chaingym check` plays, to prove a quiz's grader."""

    must_pass: tuple[str, ...] = ()
    must_fail: tuple[str, ...] = ()


class EvalSpec(Strict):
    """The fields of an eval's YAML file."""

    id: str
    track: Literal["build", "test", "secure", "audit", "quiz"]
    kind: Literal["exec", "goal", "quiz"]
    prompt: str = Field(min_length=1)
    weight: int = Field(default=1, ge=0)
    fixture: RelativePath | None = None
    frozen: tuple[RelativePath, ...] = ()
    deliverable: RelativePath | None = None
    exec: Exec = Exec()
    grading: Literal["exec", "mutation"] = "exec"
    expect: tuple[str, ...] = ()
    grader: Grader | None = None
    reference: str | None = None
    checks: Examples = Examples()
    # These change no verdict.
    benchmark: Any = None
    title: Any = None
    summary: Any = None
    source: Any = None
    answer_key: Any = None
    timing: Any = None


class Eval:
    """An eval's file and its fixture, read into memory. Making one raises `UsageError` if either is wrong."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.spec = parse(read_text(path), EvalSpec, path)
        self.files: Files = {}
        if self.spec.fixture:
            root = path.parents[2] / "fixtures" / self.spec.fixture
            if not (root / "workspace").is_dir():
                raise self.fault("fixture", f"there is no folder {root / 'workspace'}")
            self.files = {name: read_file(file) for name, file in files_of_parts(root, _PARTS)}
        elif self.spec.kind != "quiz":
            raise self.fault("fixture", f"the kind {self.spec.kind} needs one")
        own = self.part("workspace")
        self.workspace = FOUNDRY_FILES | {path: own[path] for path in own if not path.startswith((*LIBRARIES,))}
        if "remappings.txt" in own:
            self.workspace["remappings.txt"] = FOUNDRY_FILES["remappings.txt"] + own["remappings.txt"]
        self._check_letter_case()

    def _check_letter_case(self) -> None:
        """A path that only Windows or macOS would find freezes nothing, or is a deliverable that nobody has."""
        known = {place for path in (*self.workspace, *self.part("reference")) for place in (path, *parents(path))}
        spelt = {place.lower(): place for place in known}
        for field, paths in ("frozen", self.spec.frozen), ("deliverable", [self.spec.deliverable or ""]):
            for path in paths:
                if path not in known and path.lower() in spelt:
                    raise self.fault(field, f"the fixture spells {path} as {spelt[path.lower()]}")

    def fault(self, field: str, cause: str) -> UsageError:
        """Return an error that names the eval's file and the field at fault."""
        return UsageError(f"{self.path}: {field}: {cause}")

    def part(self, name: str) -> Files:
        """Return the files under one of the fixture's folders, by their paths in it."""
        prefix = f"{name}/"
        return {path.removeprefix(prefix): data for path, data in self.files.items() if path.startswith(prefix)}

    def mutants(self) -> dict[str, Files]:
        """Return the files that each mutant replaces, by its name."""
        names = sorted({path.partition("/")[0] for path in self.part("mutants") if "/" in path})
        return {name: self.part(f"mutants/{name}") for name in names}


def top_folders(paths: Iterable[str]) -> set[str]:
    """Return the top-level folders of these paths, without those that hold libraries or build output."""
    return {path.partition("/")[0] for path in paths if "/" in path} - BUILT


class EvalInstance(Instance):
    """What every kind of eval shares. Making one validates the eval, and compiles nothing."""

    def __init__(self, eval: Eval) -> None:
        self.eval, self.spec, self.params = eval, eval.spec, {}
        self.frozen = eval.spec.frozen

    def layout(self) -> Layout:
        return foundry_project(self.eval.workspace)

    def frozen_files(self) -> list[str]:
        """Return the frozen paths that are files, since folders are not compared."""
        folders = {folder for path in self.eval.workspace for folder in parents(path)}
        return [path for path in self.frozen if path not in folders]

    def frozen_checks(self, episode: Episode) -> list[Check]:
        """Return the check that the frozen files are unchanged, or no check if no file is frozen.

        Raises `ToolError` if the files are too large. They are among the deliverables, so that a record holds them.
        """
        if not self.frozen_files():
            return []
        now = episode.workspace.collect(self.frozen)
        changed = ", ".join(path for path in self.frozen if now.get(path) != self.eval.workspace.get(path))
        return [Check(UNCHANGED, not changed, changed and f"Changed: {changed}", "safety")]

    def frozen_variants(self, solution: Files) -> Iterator[Variant]:
        """Yield the solution with one more line in each frozen file in turn."""
        for path in self.frozen_files():
            edited = {path: self.eval.workspace.get(path, b"") + b"\n"}
            yield writing(f"{path} is edited", solution | edited, fails_on=UNCHANGED)
