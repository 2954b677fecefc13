"""What a track needs from a language. Each module here is named after its language, and gives its class as `RUNNER`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chaingym.env.task import Params
from chaingym.env.workspace import Layout
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.spec import Value


@dataclass(frozen=True)
class Run:
    """The result of building and testing a submission. Its own faults are fields here, and only ours are raised."""

    passed: frozenset[str] = frozenset()  # the tests that ran to their end and passed
    build_error: str = ""
    overrun: str = ""  # the limit that stopped the tests
    violation: str = ""  # how it reached for the test harness
    writers: frozenset[str] = frozenset()  # the functions that can be called from outside and can change state
    oversize: str = ""  # which code is too large to deploy


class Stopped(Exception):
    """A run of submitted tests broke a rule or a limit, which must not count as a test that failed."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.run = run


class Probe(NamedTuple):
    """A submission for `chaingym check`, which one of the shared checks must fail. Without one, it must pass."""

    name: str
    files: Files
    fails_on: str | None


@dataclass(frozen=True)
class Licence:
    """Terms that the user must accept before a toolchain is installed or run."""

    name: str  # one word, which the user gives to accept them
    terms: str  # a sentence or two: which program, which licence, and what it forbids


class Bench(ABC):
    """A submitted test suite, built once, to be run on any version of the code that it tests."""

    tests: frozenset[str]
    width = 1  # how many runs are worth giving to `run_each` at once, which is known after the first

    @abstractmethod
    def run(self, source: Files, only: frozenset[str] | None = None) -> Run:
        """Run the tests, or `only` some, with `source` in place of the code that they were written for.

        Nothing but behaviour may tell the tests which version it is, and each run must differ in whatever else shows.
        """

    def run_each(self, runs: Sequence[tuple[Files, frozenset[str]]]) -> Iterator[Run]:
        """Yield what `run` gives for each source and its tests. A bench may do them together, if that is quicker."""
        return (self.run(source, only) for source, only in runs)

    def close(self) -> None:  # noqa: B027
        """Free what its runs have shared."""


class Runner(ABC):
    """One task's toolchain. Making one installs and compiles nothing."""

    rules: str  # for the prompt: how to build and test, and what grading allows
    interface_rules: str  # for the prompt: which added functions fail, and how large the code may be
    conduct: tuple[str, ...] = CONDUCT  # those of the checks that code in this language can fail
    limits_size = False  # whether it tells when code is too large to deploy
    toolchain: str  # for records: the compiler, test runner and framework, with their versions
    licence: Licence | None = None
    entry_files: frozenset[str] = frozenset()  # those that the entry points name
    suite_rules = ""  # the same for submitted tests. Empty if the language has no `bench`

    def __init__(self, content: Content) -> None:
        self.content = content

    @abstractmethod
    def layout(self, files: Files) -> Layout:
        """Return the agent's workspace, given the task's own files."""

    @abstractmethod
    def tests(self, workspace: Files, hidden: Files) -> Mapping[str, str]:
        """Return every hidden test's bare name, by its id. They come from our files alone, never from a run."""

    @abstractmethod
    def run(self, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
        """Build the submission and run the hidden tests on it, in a fresh sandbox. `workspace` is the pristine one."""

    @abstractmethod
    def specified(self, right: Files) -> frozenset[str]:
        """Return the functions that a submission may have among its `writers`, given all the files of a right one."""

    @abstractmethod
    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterable[Probe]:
        """Yield changes to a right solution's `deliverables`, for each shared check. There are `tests` hidden tests."""

    def bench(self, fixed: Files, source: Files, suite: Files) -> Bench | Run:
        """Build a submitted `suite` beside the `source` under test and the `fixed` files, or tell why it cannot be."""
        raise self.content.fault("language", "it cannot run submitted tests")


def spell(value: Value) -> str:
    """Return a parameter's value as hidden tests and the command line spell it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
