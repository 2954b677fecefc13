"""One instance of `restore` or `repair`: its prompt, its oracle, and what `chaingym check` plays on it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import Protocol

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Instance, Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout
from chaingym.errors import ToolError
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.runners import Probe, Run
from chaingym.tasks.code.tracks import conduct, listed, writing
from chaingym.tasks.codebases.index import Case, Index
from chaingym.tasks.codebases.interface import FIXED, NOTHING_BROKEN, Change, Codebase, Files, Graded, Trial, edited

_RESTORE = (
    "These functions have lost their bodies:\n\n{list}\n\nWrite them again. Their signatures and docs are as they "
    "were, and so is the rest of the code, which shows its conventions."
)
_RESTORE_ONE = (
    "This function has lost its body:\n\n{list}\n\nWrite it again. Its signature and docs are as they were, and so is "
    "the rest of the code, which shows its conventions."
)
_REPAIR = (
    "Users report:\n\n{list}\n\n"
    "Each report has its own cause, a mistake in the body of one function. Find and fix each cause."
)
_TAKEN_OUT = {
    _RESTORE: " Most of the tests that run these functions have been taken out.",
    _RESTORE_ONE: " Most of the tests that run it have been taken out.",
    _REPAIR: " The tests that show the faults have been taken out, so those in the workspace pass already.",
}
_GRADING = "Your work passes if the tests do, the hidden ones included."
_MAX_EDITS = 12  # that the reference makes in one file, since each takes a step


class Source(Protocol):
    """The task that an instance is drawn from. All of its instances share what it has read and installed."""

    codebase: Codebase

    @property
    def index(self) -> Index: ...

    @property
    def cases(self) -> list[Case]: ...

    @property
    def pristine(self) -> Files: ...


class Cut(Instance):
    """A codebase with one instance's edits made, and without the tests that would give the answer away."""

    def __init__(self, task: Source, number: int) -> None:
        self.task, self.codebase, self.case = task, task.codebase, task.cases[number]
        self.params = {"instance": number, "difficulty": self.case.difficulty}
        self.deliverables = task.codebase.deliverables

    def prompt(self, episode: Episode) -> str:
        template, lines, rules = _REPAIR, list(self.case.symptoms), self.codebase.rules
        if self.case.track == "restore":
            lines = [f"`{each.name}` in {each.path}" for each in self.case.functions]
            template = _RESTORE if len(lines) > 1 else _RESTORE_ONE
            rules += self.codebase.restore_rules
        request = template.format(list="\n".join(f"- {line}" for line in lines))
        if self.codebase.has_tests:
            request += _TAKEN_OUT[template]
        closing = f"{_GRADING} {rules} Call `submit` when you are done."
        return f"The workspace holds {self.codebase.title}. {request}\n\n{closing}"

    def _layout_with(self, edits: Change) -> Layout:
        hidden = (self.case.broken - self.case.shown).union(self.task.index.left_out)
        return self.codebase.layout(edited(self.task.pristine, edits), hidden)

    @cached_property
    def _start(self) -> Layout:
        return self._layout_with(self.case.edits)

    def layout(self) -> Layout:
        return self._start

    def _changes_for(self, edits: Change) -> Files:
        """The files that an agent would write to leave only these of the instance's edits."""
        files = self._layout_with(edits).files
        return {path: data for path, data in files.items() if data != self._start.files.get(path)}

    def _trial(self) -> Trial:
        case, index = self.case, self.task.index
        given = edited(self.task.pristine, case.edits)
        return Trial(given, case.edits, case.broken, index.tests, index.reach, case.functions, case.track == "restore")

    def judge(self, episode: Episode) -> Iterator[Check]:
        """Each broken test is a goal, so partial credit is the share that now pass, if no other was broken."""
        run, ran = self._grade(episode)
        faults = list(conduct(run, names=()))
        yield from faults
        if not faults and (newly_broken := ran - run.passed - self.case.broken):
            yield Check(NOTHING_BROKEN, False, listed("These passed before", newly_broken), "safety")
        for test in sorted(self.case.broken):
            yield Check(test, test in run.passed)

    def _grade(self, episode: Episode) -> Graded:
        try:
            submitted = episode.workspace.collect(self.deliverables)
        except ToolError as error:
            return Graded(Run(build_error=str(error)))
        return self.codebase.grade(self._trial(), submitted)

    def reading(self) -> list[str]:
        return sorted({edit.path for edit in self.case.edits})

    def solve(self, agent: ToolScript) -> None:
        for path, right in self._changes_for(()).items():
            for old, new in _replacements(self._start.files[path].decode(), right.decode()):
                agent.use("edit_file", path=path, old=old, new=new)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        right = self._changes_for(())
        start = {path: self._start.files[path] for path in right}
        harmless = (*CONDUCT, NOTHING_BROKEN)
        yield writing("nothing is changed", start, fails_on=sorted(self.case.broken), spares=harmless)
        first, *others = self.case.functions
        if others:
            left = (edit for edit in self.case.edits if edit.path == first.path)
            left = (edit for edit in left if first.start <= edit.start < first.end)
            yield writing(f"{first.name} is left as it was", self._changes_for(tuple(left)), spares=CONDUCT)
        if self.params["instance"] == 0:  # The grader is the same for all, and each probe may take a build.
            yield from map(_probing, self.codebase.probes(self._trial(), start, right))


def _replacements(before: str, after: str) -> list[tuple[str, str]]:
    """Return the edits from one text to another, with as many lines around each as make it the only match."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    context = 2
    while context < len(old):
        hunks = [(group[0], group[-1]) for group in SequenceMatcher(None, old, new).get_grouped_opcodes(context)]
        edits = [("".join(old[first[1] : last[2]]), "".join(new[first[3] : last[4]])) for first, last in hunks]
        if len(edits) <= _MAX_EDITS and all(_is_unique(text, before) and text not in after for text, _ in edits):
            return edits
        context *= 2
    return [(before, after)]


def _is_unique(part: str, text: str) -> bool:
    return text.find(part) == text.rfind(part)


def _probing(probe: Probe) -> Variant:
    if probe.fails_on == FIXED:
        return writing(probe.name, probe.files, spares=CONDUCT)
    return writing(probe.name, probe.files, passes=probe.fails_on is None, fails_on=probe.fails_on)
