"""What the two tracks and their generator need from an ecosystem, such as Cargo or Foundry."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chaingym.env.task import Language
from chaingym.env.workspace import Layout
from chaingym.tasks.code.runners import Probe, Run

Files = dict[str, bytes]


class Edit(NamedTuple):
    """A replacement for the bytes from `start` to `end` of a pristine file."""

    path: str
    start: int
    end: int
    text: str | tuple[int, int]  # A pair copies that span of the same file, so that no index holds the makers' code.


Change = tuple[Edit, ...]  # edits that do not overlap


class Function(NamedTuple):
    """A function whose body may be removed or given a bug. The span is that of its body, with the braces."""

    path: str
    start: int
    end: int
    name: str  # as a prompt gives it, such as `Base::transfer`
    documented: bool  # whether its docs settle its behaviour, so that it is fair to remove its body


class Failure(NamedTuple):
    """How a test failed, for the symptom in a prompt."""

    seen: str  # what a user would see, as a short clause with no path, line number or code of the makers'


@dataclass(frozen=True)
class Subject:
    """A function, with the changes to it that are known to build."""

    function: Function
    reach: frozenset[str]  # the tests that run it
    removal: Change  # leaves a body that builds and fails at once
    hollows: Sequence[Change]  # bodies that do nothing or return a constant, each of which a test must catch
    bugs: Sequence[Change]  # small mistakes, as a programmer might make them
    lapses: Sequence[Change] = ()  # each leaves out a guard or a step, and a test must catch it


class Lab(ABC):
    """One build that holds every change of every subject, each behind a switch."""

    tests: Sequence[str]  # those that pass on the original, every time
    subjects: Sequence[Subject]
    left_out: Sequence[str] = ()  # the tests that are too slow to use, which no workspace has

    @abstractmethod
    def failures(self, changes: Sequence[Change], tests: Collection[str]) -> Mapping[str, Failure] | None:
        """Run tests with these changes, at most one for each subject. Return None if they hang or crash the run."""


class Trial(NamedTuple):
    """What grading knows of one instance."""

    given: Files  # the pristine files with the instance's edits, and with all of their tests
    edits: Change
    broken: frozenset[str]  # the tests that fail on `given`
    tests: Sequence[str]  # all that pass on the original
    reach: Mapping[Function, frozenset[str]]
    functions: Sequence[Function]  # those that the edits are in
    is_removal: bool


class Graded(NamedTuple):
    """The result of grading a submission."""

    run: Run
    ran: frozenset[str] = frozenset()  # The others cannot have been affected. Each of these must be in `run.passed`.


class Codebase(ABC):
    """A package with tests. Making one installs and reads nothing."""

    name: str  # as in the id restore-NAME
    title: str  # for the prompt, such as "the crate cw20-base 2.0.0, a CosmWasm token"
    language: Language
    licence: str
    family: str  # Codebases that share code have the same one, and a split into train and test keeps them together.
    toolchain: str  # for records
    rules: str  # for the prompt: how to build and test, what grading takes, and what it forbids
    shell_programs = ""  # what its shell has, if not Foundry
    restore_rules = ""  # what `restore` adds to those
    deliverables: Sequence[str]  # glob patterns
    has_tests = True  # of its makers'. Without them, a workspace has only examples, which the edits may make fail
    conduct: tuple[str, ...]  # those of `checks.CONDUCT` that a probe can fail
    locks: Sequence[Path] = ()  # the files that pin its dependencies

    @abstractmethod
    def files(self) -> Files:
        """Return the pristine package, after installing it if need be."""

    @abstractmethod
    def layout(self, given: Files, hidden: Collection[str]) -> Layout:
        """Return the agent's workspace: these files without the `hidden` tests, and no pristine copy in any mount."""

    @abstractmethod
    def grade(self, trial: Trial, submitted: Files) -> Graded:
        """Run the broken tests and all that the agent's deliverables can affect. Its faults are fields of the run."""

    @abstractmethod
    def probes(self, trial: Trial, start: Files, right: Files) -> Iterable[Probe]:
        """Yield cheats and harmless variants. `start` has the agent's edited files, and `right` the same ones solved.

        A probe's files are written over the untouched workspace. Its `fails_on` is one of `conduct`, or `FIXED` for a
        cheat that merely has no effect, or `NOTHING_BROKEN`, or None if it must pass.
        """

    @abstractmethod
    def symptom(self, test: str, failure: Failure) -> str:
        """Return a sentence or two in which a user reports this failure, without the place of its cause."""

    @abstractmethod
    def lab(self) -> AbstractContextManager[Lab]:
        """Build the lab. Raises `UsageError` if the package does not build, or if its tests fail or are flaky."""


FIXED = "passes the tests that were broken"
NOTHING_BROKEN = "breaks no other test"


def edited(files: Mapping[str, bytes], edits: Iterable[Edit]) -> Files:
    """Return the files with these edits made."""
    made: dict[str, bytearray] = defaultdict(bytearray)
    done: dict[str, int] = defaultdict(int)
    for path, start, end, text in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        made[path] += files[path][done[path] : start]
        made[path] += text.encode() if isinstance(text, str) else files[path][text[0] : text[1]]
        done[path] = end
    return dict(files) | {path: bytes(data) + files[path][done[path] :] for path, data in made.items()}
