"""Grading in any dialect of Move: the submission is built as for publishing, and then the hidden stories are run."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from chaingym.env.task import Params
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.checks import BUILDS, WITHIN_LIMITS
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.move.source import Refused, published
from chaingym.tasks.code.move.suite import Stories, error_codes
from chaingym.tasks.code.move.writers import callable_functions
from chaingym.tasks.code.runners import Run, Runner
from chaingym.tasks.code.spec import Budget

WRONG_INTERFACE = Run(build_error="The hidden tests do not build on it: its interface is not the one in NOTES.md.")

_sound: set[tuple[str, frozenset[tuple[str, bytes]]]] = set()  # the toolchains and projects that passed the control


class MoveRunner(Runner):
    """A runner for a dialect of Move. A subclass gives `_grade` and `_writers`."""

    harness: str  # the file beside this one that every hidden suite uses
    never: str  # an attribute that leaves a member out of every build
    hint = ""  # for the user, if the toolchain cannot run the hidden tests at all
    conduct = (BUILDS, WITHIN_LIMITS)  # What reaches for the test harness does not build.

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        if len(content.spec.entry_points) != 1 or not re.fullmatch(r"\w+::\w+", content.spec.entry_points[0]):
            raise content.fault("entry_points", "name the one module to test as PACKAGE::MODULE")
        self._package, _, self._module = content.spec.entry_points[0].partition("::")

    @abstractmethod
    def _grade(self, project: Files, limits: Budget) -> tuple[Run, str]:
        """Return the run, with the names of Move tests, and all that the tools said, which may quote hidden tests."""

    @abstractmethod
    def _writers(self, code: str) -> frozenset[str]:
        """The functions of the package that can be called from outside and can change state."""

    def specified(self, right: Files) -> frozenset[str]:
        sources = published(_sources(right), self._package, self.never)
        return frozenset(name for name, _ in callable_functions(_joined(sources), self.never))

    def tests(self, workspace: Files, hidden: Files) -> Mapping[str, str]:
        return {name: name for name in self._stories(workspace, hidden).runs}

    def run(self, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
        stories = self._stories(workspace, hidden)
        fixed = {f"tests/{path}": source for path, source in stories.files.items()}
        fixed["tests/harness.move"] = Path(__file__).with_name(self.harness).read_bytes()
        try:
            sources = published(_sources(submission), self._package, self.never)
        except Refused as error:
            return Run(build_error=str(error))
        run, _ = self._grade(fixed | sources, self.content.spec.limits)
        if run.build_error or run.violation:
            self._control(fixed | _sources(workspace))
        writers = frozenset() if run.build_error else self._writers(_joined(sources))
        return replace(run, passed=stories.passed(run.passed), writers=writers)

    def _control(self, project: Files) -> None:
        """Before a submission is blamed, the skeleton must build and be tested in its place."""
        if (key := (self.toolchain, frozenset(project.items()))) not in _sound:
            run, said = self._grade(project, Budget())
            if run.build_error or run.violation or run.overrun:
                raise InfrastructureError(
                    f"The hidden Move tests do not run on the skeleton.{self.hint}\n{said[-4000:]}"
                )
            _sound.add(key)

    def _stories(self, workspace: Files, hidden: Files) -> Stories:
        try:
            return Stories(hidden, error_codes(_sources(workspace)))
        except ValueError as error:
            raise self.content.fault("tests", str(error), "hidden") from error


def reported(passed: frozenset[str]) -> Run:
    """Return the run of tests that ran to their end. Every harness has the test `framework_runs`, which must pass."""
    return Run(passed, violation="" if "framework_runs" in passed else "It kept the framework from loading.")


def _joined(sources: Files) -> str:
    """One text, without the backticks that Sui allows around a name."""
    return b";\n".join(sources.values()).decode(errors="replace").replace("`", " ")


def _sources(files: Files) -> Files:
    return {path: data for path, data in files.items() if path.startswith("sources/") and path.endswith(".move")}
