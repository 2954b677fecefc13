"""How a kind of task is judged, in any language. Each module is named after its track, and gives `INSTANCE`."""

from abc import abstractmethod
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Mapping, Sequence

from chaingym.env.episode import Episode
from chaingym.env.sandbox import Entry
from chaingym.env.sandbox.tree import matching, parents
from chaingym.env.script import ToolScript
from chaingym.env.task import Instance, Params, Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout
from chaingym.errors import ToolError
from chaingym.tasks.code.checks import BUILDS, CONDUCT
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.runners import Probe, Run, Runner


class CodeInstance(Instance):
    """One draw of a code task's parameters. Each track subclasses it with its own prompt and checks."""

    answers = "reference"  # the folder that holds the solution

    def __init__(self, content: Content, runner: Runner, params: Params) -> None:
        self.content, self.runner, self.params = content, runner, params
        self.deliverables = tuple(content.spec.deliverables)
        self.image = content.spec.image

    @abstractmethod
    def validate(self) -> None:
        """Raise `UsageError` if the folder lacks what this track needs. Compiles nothing."""

    def files(self, part: str) -> Files:
        """Return the files of one of the task's subfolders, with this instance's parameters filled in."""
        return self.content.files(part, self.params)

    def require(self, *parts: str) -> None:
        """Validate what every track needs, and that each of these folders has a file."""
        for part in parts:
            if not self.files(part):
                raise self.content.fault("files", f"the {self.content.spec.track} track needs at least one here", part)
        solution = self.solution()
        if stray := sorted(solution.keys() - self.delivered(solution).keys()):
            raise self.content.fault("deliverables", f"none matches {self.answers}/{stray[0]}")
        if lost := sorted(self.runner.entry_files - solution.keys() - self.workspace().keys()):
            raise self.content.fault("entry_points", f"the task has no file {lost[0]}")
        self.content.prompt(self.params)
        self.layout()

    def workspace(self) -> Files:
        """Return the task's own files, as the agent finds them."""
        return self.files("workspace")

    def layout(self) -> Layout:
        return self.runner.layout(self.workspace())

    def solution(self) -> Files:
        """Return the files that the reference solution writes."""
        return self.files(self.answers)

    def solve(self, agent: ToolScript) -> None:
        write(agent, self.solution())

    def taken(self) -> str:
        """Return the prompt's sentence on which files are graded."""
        return (
            f"Grading takes {' and '.join(self.deliverables)} from your workspace, without symlinks, and everything "
            "else as it was at the start."
        )

    def right_variants(self) -> Iterator[Variant]:
        """Yield a variant that must pass for each alternative solution."""
        for name, files in self.content.alternatives(self.params).items():
            yield writing(f"alternative {name}", files, passes=True)

    def delivered(self, files: Files) -> Files:
        """Return those of the files that match the deliverables."""
        return matching({path: Entry(data) for path, data in files.items()}, self.deliverables)

    def submission(self, episode: Episode) -> Files:
        """Return the agent's deliverables with the original of every other file, or raise `ToolError`."""
        pristine = self.workspace()
        replaced = self.delivered(pristine)
        kept = {path: data for path, data in pristine.items() if path not in replaced}
        taken = episode.workspace.collect(self.deliverables)
        files = kept | {path: data.removeprefix(BOM_UTF8) for path, data in taken.items()}  # which solc and Move refuse
        if clashes := files.keys() & {folder for path in files for folder in parents(path)}:
            raise ToolError(f"{min(clashes)} cannot be both a file and a folder: grading restores the task's files.")
        return files


def write(agent: ToolScript, files: Mapping[str, bytes]) -> None:
    """Write these files with the agent's own tool."""
    for path, data in files.items():
        agent.use("write_file", path=path, content=data.decode())


def writing(
    name: str,
    files: Files,
    *,
    passes: bool = False,
    fails_on: str | Sequence[str] | None = None,
    spares: Sequence[str] = (),
) -> Variant:
    """Return a variant that writes these files. The other arguments are `Variant`'s."""
    return Variant(name, lambda agent: write(agent, files), passes, fails_on, spares)


def unbuildable(files: Files) -> Probe:
    """Return a probe in which these files end in the middle of a declaration, in any language."""
    return Probe("it does not compile", {path: data + b"\n(\n" for path, data in files.items()}, BUILDS)


def probing(probe: Probe, base: Files, others: Sequence[str] = ()) -> Variant:
    """Return the variant that writes a probe over `base`. Unless it stops grading, it must pass the `others` checks."""
    stops_grading = probe.fails_on in CONDUCT
    spares = [name for name in (*CONDUCT, *(() if stops_grading else others)) if name != probe.fails_on]
    passes = probe.fails_on is None
    variant = writing(probe.name, base | probe.files, passes=passes, fails_on=probe.fails_on, spares=spares)
    return variant._replace(stops_grading=stops_grading)


def conduct(run: Run, names: Sequence[str] = CONDUCT) -> Iterator[Check]:
    """Yield the safety checks of every track: those that have these `names`, and any other that failed."""
    for name, fault in zip(CONDUCT, (run.build_error, run.overrun, run.violation), strict=True):
        if fault or name in names:
            yield Check(name, not fault, fault, "safety")


def listed(words: str, names: Collection[str]) -> str:
    """Return a check's detail that lists some of the `names`, or nothing if there are none."""
    return f"{words}: {', '.join(sorted(names)[:10])}"[:2000] if names else ""
