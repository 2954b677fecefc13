"""What the tracks `test` and `audit` share: the agent submits tests, which are run on versions of the code."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from chaingym.env.episode import Episode
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.errors import ToolError
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.probes import gas_dependent_suite, misbehaving_suites
from chaingym.tasks.code.planting import Versions
from chaingym.tasks.code.runners import Bench, Run, Stopped
from chaingym.tasks.code.tracks import CodeInstance, conduct, probing, unbuildable, writing

T = TypeVar("T")
Tests = frozenset[str]


class Passing:
    """Finds which tests pass on a version of the source. A run that breaks a rule or a limit raises `Stopped`."""

    def __init__(self, bench: Bench | None = None) -> None:
        self._bench = bench  # Without one, no test passes.

    def __call__(self, version: Files, tests: Tests) -> Tests:
        return self.each([version], [tests])[0]

    def groups(self, items: Sequence[T]) -> Iterator[Sequence[T]]:
        """Split these into the groups that are worth running together. A verdict may be settled after any group."""
        width = self._bench.width if self._bench else 1
        return (items[start : start + width] for start in range(0, len(items), width))

    def each(self, versions: Sequence[Files], tests: Sequence[Tests]) -> list[Tests]:
        """Return, for each version, those of its own tests that pass."""
        passed = [Tests()] * len(versions)
        wanted = [index for index, some in enumerate(tests) if some]
        runs = self._bench.run_each([(versions[index], tests[index]) for index in wanted]) if self._bench else ()
        for index, run in zip(wanted, runs, strict=False):
            if run.overrun or run.violation:
                raise Stopped(run)
            passed[index] = run.passed & tests[index]
        return passed

    def failing(self, versions: Sequence[Files], tests: Sequence[Tests]) -> list[Tests]:
        """Return, for each version, those of its own tests that fail."""
        return [some - passed for some, passed in zip(tests, self.each(versions, tests), strict=True)]

    def on_all(self, versions: Sequence[Files], tests: Tests) -> Tests:
        """Return those of the tests that pass on every version."""
        for group in self.groups(versions):
            tests = tests.intersection(*self.each(group, [tests] * len(group)))
        return tests


class SuiteInstance(CodeInstance):
    """An instance whose deliverable is a test suite. A track says in `assess` what the suite must show."""

    @cached_property
    def versions(self) -> Versions:
        """The source, with any choice of its flaws and rewrites."""
        return Versions(self.content, self.params)

    def validate(self) -> None:
        self.require("source", "reference", "rewrites")
        if not self.runner.suite_rules:
            raise self.content.fault("language", "it cannot run submitted tests")
        if tested := self.delivered(self.versions.make()):
            raise self.content.fault("deliverables", f"none may match source/{next(iter(tested))}")

    def workspace(self) -> Files:
        return self.files("workspace") | self.versions.make(self.versions.planted)

    @abstractmethod
    def assess(self, tests: Tests, passing: Passing) -> Iterator[Check]:
        """Yield the track's own checks. If there are no tests, every goal must fail."""

    def judge(self, episode: Episode) -> Iterator[Check]:
        try:
            files = self.submission(episode)
        except ToolError as error:
            yield from self._refused(Run(build_error=str(error)))
            return
        source, suite = self.versions.make(self.versions.planted), self.delivered(files)
        fixed = {path: data for path, data in files.items() if path not in source and path not in suite}
        bench = self.runner.bench(fixed, source, suite)
        if isinstance(bench, Run):
            yield from self._refused(bench)
            return
        checks = list(conduct(Run()))
        try:
            for check in self.assess(bench.tests, Passing(bench)):
                checks.append(check)
                settled = not (episode.options.partial_credit or all(it.passed for it in checks))
                if settled and check.kind == "goal":  # a verdict needs one goal, and each further one costs runs
                    break
        except Stopped as stopped:
            checks = list(self._refused(stopped.run))
        finally:
            bench.close()
        yield from checks

    def sole_suite(self, name: str, suite: bytes, fails_on: str | list[str]) -> Variant:
        """Return a near miss that delivers no test but those in `suite`."""
        return writing(name, self._emptied() | {self._suite_path(): suite}, fails_on=fails_on, spares=CONDUCT)

    def shared_variants(self, on_rewrites: str) -> Iterator[Variant]:
        """Yield near misses for the shared safety checks, and for the check named `on_rewrites`."""
        path = self._suite_path()
        for probe in (unbuildable({path: b""}), *misbehaving_suites(path)):
            yield probing(probe, self._emptied())
        for file, source in self.versions.make().items():
            contract = re.search(r"^\s*contract\s+(\w+)", source.decode(), re.MULTILINE)
            if contract:
                yield self.sole_suite("its tests depend on gas", gas_dependent_suite(file, contract[1]), on_rewrites)
                break

    def _suite_path(self) -> str:
        return next(path for path in self.solution() if path.endswith(".sol"))

    def _emptied(self) -> Files:
        return dict.fromkeys(self.delivered(self.workspace()), b"")

    def _refused(self, run: Run) -> Iterator[Check]:
        yield from conduct(run)
        yield from (check for check in self.assess(frozenset(), Passing()) if check.kind == "goal")
