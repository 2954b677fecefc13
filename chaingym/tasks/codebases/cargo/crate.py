"""A crate as a codebase: its workspace and its grader."""

import posixpath
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial

from chaingym.env.sandbox import Result, SandboxLost, start_sandbox
from chaingym.env.sandbox.interface import MB
from chaingym.env.workspace import Layout
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.runners import Probe, Run
from chaingym.tasks.code.runs import once
from chaingym.tasks.codebases.cargo import forbidden, harness, splice, symptoms
from chaingym.tasks.codebases.cargo.harness import Harness
from chaingym.tasks.codebases.cargo.lab import CargoLab
from chaingym.tasks.codebases.cargo.probes import probes
from chaingym.tasks.codebases.cargo.syntax import Item, Outline, outline
from chaingym.tasks.codebases.interface import Codebase, Failure, Files, Graded, Lab, Trial
from chaingym.toolchain import rust

COMPILE_SECONDS = 120
BASE_SECONDS, MAX_TEST_SECONDS = 10, 120  # Each test that is run adds a second to the first.
_WAIT = 10  # wall seconds for each allowed second of CPU time, since submitted code can wait on a lock for ever
_MAX_ERROR_CHARS = 2000
_COMPILE = (*harness.COMPILE, "--error-format=json", "--json=diagnostic-short", "--force-warn=deprecated")


class Crate(Codebase):
    """A Rust library that is graded by its own unit tests, which run natively."""

    language = "rust"
    toolchain = f"Rust {rust.VERSION}"
    deliverables = ("**/*.rs",)
    conduct = CONDUCT
    shell_programs = "rustc, a stand-in for cargo, and Python"
    rules = (
        f"The shell has Rust {rust.VERSION}, and a stand-in for Cargo with `cargo check` and `cargo test [FILTER]`, "
        "which runs the library's unit tests. The sources of its main dependencies are in /opt/crates/src. "
        f"{splice.RULES} {forbidden.RULES} Grading allows {COMPILE_SECONDS} s of CPU time to compile. The tests "
        f"get {harness.TEST_MEMORY // MB} MB, and {BASE_SECONDS} s with 1 s more for each, up to {MAX_TEST_SECONDS} s."
    )
    restore_rules = " Of the functions that the crate has, grading takes only those that are listed above."

    def __init__(self, name: str, title: str, licence: str, tests: Harness, read: Callable[[], Files]) -> None:
        self.name, self.family, self.title, self.licence = name, name, title, licence
        self.harness, self._read = tests, read

    @cached_property
    def _pristine(self) -> Outline:
        return outline(self._read(), self.harness.root)

    def files(self) -> Files:
        return dict(self._pristine.files)

    def layout(self, given: Files, hidden: Collection[str]) -> Layout:
        return Layout(outline(given, self.harness.root).without(hidden), self.harness.toolchain, harness.LIMITS)

    def grade(self, trial: Trial, submitted: Files) -> Graded:
        """Helpers keep their names, unless that does not build, or gives other code a new meaning."""
        given = outline(trial.given, self.harness.root)
        terms = splice.Terms(partial(self._may_change, trial), self.harness.dev_dependencies, renames=False)
        try:
            spliced = splice.splice(given, submitted, terms)
        except splice.Unparsable as error:
            return Graded(Run(build_error=str(error)))
        if spliced.forbidden:
            return Graded(Run(violation=f"It has {', '.join(sorted(spliced.forbidden)[:10])}."[:_MAX_ERROR_CHARS]))
        tests = self._affected(trial, spliced.changed)
        run = self._test(spliced.files, tests)
        if run.build_error and spliced.may_shadow:
            run = self._test(splice.splice(given, submitted, terms._replace(renames=True)).files, tests)
        return Graded(run, tests)

    def _may_change(self, trial: Trial, path: str, item: Item) -> bool:
        """Assertions rely on the functions that have no fault. `restore` keeps them all, and `repair` comparisons."""
        if not trial.is_removal and not item.compares:
            return True
        starts = {function.start for function in trial.functions if function.path == path}
        declared = self._pristine.sources[path]
        return item.key in (each.key for each in declared if each.body and each.body.start_byte in starts)

    def _affected(self, trial: Trial, changed: set[tuple[str, ...]]) -> frozenset[str]:
        """A test that reaches no changed body runs just as it does on the original, so it need not be built."""
        reach = {(function.path, function.start): tests for function, tests in trial.reach.items()}
        affected = set(trial.broken)
        for path, declared in self._pristine.sources.items():
            for item in declared:
                if (path, *item.key) in changed and item.body:
                    affected.update(reach.get((path, item.body.start_byte), trial.tests))
        return frozenset(affected)

    def _test(self, files: Files, tests: frozenset[str]) -> Run:
        """Leave out the test modules that are not needed, unless the others turn out to borrow from them."""
        crate = outline(files, self.harness.root)
        idle = _modules_of(crate, crate.tests) - _modules_of(crate, tests)
        run = self._run(crate.without(crate.tests.keys() - tests, idle), tests)
        if run.build_error and idle:
            return self._run(crate.without(crate.tests.keys() - tests), tests)
        return run

    def _run(self, files: Files, tests: frozenset[str]) -> Run:
        def run() -> Run:
            with suppress(SandboxLost):
                return self._attempt(files, tests)
            return self._attempt(files, tests)

        return once((self.harness, frozenset(files.items()), tests), run)

    def _attempt(self, files: Files, tests: frozenset[str]) -> Run:
        """The last test has a secret name, so code that ends the run early cannot print a whole report."""
        last = f"zzzz_{secrets.token_hex(16)}"
        root = files[self.harness.root] + f"\n#[test] fn {last}() {{}}\n".encode()
        with start_sandbox(files | {self.harness.root: root}, self.harness.toolchain, harness.LIMITS) as sandbox:

            def run(command: tuple[str, ...], seconds: int) -> Result:
                result = sandbox.run(command, timeout=seconds * _WAIT, cpu_seconds=seconds)
                if result.killed:
                    raise SandboxLost(f"{command[0]} was killed from outside its sandbox.")
                return result

            built = run(_COMPILE, COMPILE_SECONDS)
            if built.limit:
                return Run(build_error=f"The compiler went over its limit on {built.limit}.")
            if not built.ok:
                errors = "".join(error["rendered"] for error in harness.diagnostics(built.stderr, "error"))
                return Run(build_error=errors[:_MAX_ERROR_CHARS] or "rustc crashed.")
            if any(splice.shadows(files, warning) for warning in harness.diagnostics(built.stderr, "warning")):
                return Run(build_error="A helper shadows a name that other code uses.")
            tested = run((*harness.RUN, *sorted(tests), last), min(BASE_SECONDS + len(tests), MAX_TEST_SECONDS))
        if tested.limit:
            return Run(overrun=f"The tests went over their limit on {tested.limit}.")
        results = harness.results(tested.stdout)
        if not results or not results.pop(last, False):
            return Run(overrun="The tests did not run to their end.")
        return Run(frozenset(test for test, passed in results.items() if passed))

    def probes(self, trial: Trial, start: Files, right: Files) -> Iterator[Probe]:
        return probes(trial, start, right, self.harness.root)

    def symptom(self, test: str, failure: Failure) -> str:
        place = self._pristine.tests.get(test)
        return f"When I try {symptoms.scenario(test, posixpath.dirname(place.path) if place else '')}, {failure.seen}."

    @contextmanager
    def lab(self) -> Iterator[Lab]:
        with start_sandbox(
            {}, self.harness.toolchain, replace(harness.LIMITS, disk=4096 * MB, files=100_000)
        ) as sandbox:
            yield CargoLab(sandbox, self.files(), self.harness.root, self.name)


def _modules_of(crate: Outline, tests: Collection[str]) -> set[str]:
    """The test modules that have any of these tests."""
    return {module for module in crate.test_modules if any(test.startswith(f"{module}::") for test in tests)}
