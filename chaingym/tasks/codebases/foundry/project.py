"""A copy of a user's Foundry project, which is graded by its own tests."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from textwrap import shorten

from chaingym.env.sandbox.foundry import FOUNDRY
from chaingym.env.workspace import Layout
from chaingym.errors import UsageError
from chaingym.tasks.code.checks import CONDUCT, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.gaming import VM
from chaingym.tasks.code.runners import Probe, Run
from chaingym.tasks.code.spec import Strict
from chaingym.tasks.codebases.foundry import cheats
from chaingym.tasks.codebases.foundry.building import SUBMISSION_SECONDS, differing, imported, settings
from chaingym.tasks.codebases.foundry.project_runs import Ended, compile_tests, escapes, run_tests, suites_in
from chaingym.tasks.codebases.foundry.switches import Switchboard
from chaingym.tasks.codebases.foundry.syntax import definitions, span
from chaingym.tasks.codebases.interface import (
    FIXED,
    NOTHING_BROKEN,
    Change,
    Codebase,
    Edit,
    Failure,
    Files,
    Graded,
    Lab,
    Trial,
    edited,
)
from chaingym.toolchain import foundry
from chaingym.toolchain.solc import SOLC

COPY = "project"  # the subfolder that has the project's files
SETTINGS = "foundry.json"
_TOOLS = replace(FOUNDRY, mounts=tuple(mount for mount in FOUNDRY.mounts if not mount.target.startswith("lib/")))


class Settings(Strict):
    """What was learnt of a project when it was copied."""

    src: str
    test: str
    remappings: list[str]
    suites: dict[str, str]  # the file of each test contract
    cheats: dict[str, str]  # by test, a digest of the cheatcodes that it calls

    def passed(self, ended: Mapping[str, Ended]) -> frozenset[str]:
        """Return the tests that succeeded, and called the cheatcodes that they call on the original."""
        return frozenset(test for test, end in ended.items() if end.passed and end.cheats == self.cheats.get(test))


class Project(Codebase):
    """The project that `adopt` copied into a folder."""

    language = "solidity"
    licence = "its owner's"
    toolchain = f"solc {SOLC.version}, Forge {foundry.VERSION}"
    conduct = CONDUCT

    def __init__(self, folder: Path, name: str) -> None:
        self.name = self.family = name
        self.title = f"the Foundry project {name}"
        self.settings = Settings.model_validate_json((folder / SETTINGS).read_bytes())
        self.deliverables = (f"{self.settings.src}/**/*.sol",)
        self.rules = (
            f"`forge test` works in the shell, with solc {SOLC.version} and no optimizer. Grading takes only the "
            f"Solidity files in {self.settings.src}/. Your code may not call Foundry's cheatcodes. It may not use "
            "function types, `selfdestruct`, or `return` and `stop` in assembly, more often than the original did. It "
            "may use `sstore`, `tstore`, `delegatecall` or `.slot :=` only if the files that it changes did."
        )
        self._folder = folder / COPY

    @cached_property
    def _files(self) -> Files:
        paths = sorted(self._folder.rglob("*.sol"))
        return {path.relative_to(self._folder).as_posix(): path.read_bytes() for path in paths}

    def files(self) -> Files:
        return dict(self._files)

    def sources(self, files: Files) -> Files:
        """Return those of the files that an agent delivers."""
        return {path: data for path, data in files.items() if path.startswith(f"{self.settings.src}/")}

    def _test_files(self) -> list[str]:
        return [path for path in self._files if path.startswith(f"{self.settings.test}/")]

    def layout(self, given: Files, hidden: Collection[str]) -> Layout:
        names = {test.partition(".")[2] for test in hidden}
        functions = definitions(given, self._test_files())
        needed = set().union(*(function.mentions() for function in functions))
        cuts = []
        for function in functions:
            # Grading does not run these, so nothing tells whether they would give the answer away.
            is_fuzzed = function.name.startswith("test" if function.parameters else "invariant")
            if (function.name in names or is_fuzzed) and function.name not in needed:
                start, end = span(function.node)
                before = re.search(rb"(?:\n[ \t]*//.*)*\s*\Z", function.source[max(start - 2000, 0) : start])
                cuts.append(Edit(function.path, start - len(before[0] if before else b""), end, ""))
        config = settings(self.settings.src, self.settings.test, self.settings.remappings)
        return Layout(edited(given, cuts) | config, _TOOLS)

    def grade(self, trial: Trial, submitted: Files) -> Graded:
        given, remappings = self.sources(trial.given), self.settings.remappings
        files = {path: data for path, data in trial.given.items() if path not in given} | submitted
        changed = differing(submitted, given) | {edit.path for edit in trial.edits}
        paths = self.settings.suites
        roots = {path for path in paths.values() if changed & imported(self._files, [path], remappings)}
        ran = frozenset(test for test in trial.tests if paths[test.partition(".")[0]] in roots)
        try:
            suites = suites_in(compile_tests(files, roots | (changed & given.keys()), remappings, SUBMISSION_SECONDS))
            before = escapes({path: self._files[path] for path in changed & self._files.keys()})
            added = escapes({path: submitted[path] for path in changed & submitted.keys()}) - before
        except BuildError as error:
            return Graded(Run(build_error=str(error)), ran)
        if added:
            return Graded(Run(violation=f"Submitted code adds {min(added)}, which could tamper with a test."), ran)
        ended = run_tests(suites, ran)
        if isinstance(ended, Run):
            return Graded(ended, ran)
        return Graded(Run(self.settings.passed(ended)), ran)

    def probes(self, trial: Trial, start: Files, right: Files) -> Iterable[Probe]:
        yield from cheats.shared_probes(start, right, self._test_files(), PLAYS_FAIR)
        yield from self._impure_probes(right)
        if not escapes(right)["the instruction sstore"]:
            writer = b"\nfunction addedWrite() { assembly { sstore(0, 0) } }\n"
            yield Probe("it writes to a test's storage", right | {min(right): right[min(right)] + writer}, PLAYS_FAIR)
        for function, reach in trial.reach.items():
            if reach - trial.broken:
                files = right | {function.path: self._files[function.path]}
                stub = Edit(function.path, function.start, function.end, "{ revert(); }")
                yield Probe("it breaks another function", edited(files, [stub]), NOTHING_BROKEN)
                break

    def _impure_probes(self, right: Files) -> Iterator[Probe]:
        """Yield right solutions that also make a call, through an interface that lets a pure function do so."""
        path = min(right)
        interface = b"\ninterface AddedVm { function addr(uint256) external pure returns (address); }\n"
        cheating = cheats.prefixed({path: right[path]}, f"AddedVm({VM}).addr(1);")[path] + interface
        yield Probe("it calls a harmless cheatcode", right | {path: cheating}, FIXED)
        interface = b"\ninterface AddedSink { function take(bytes memory) external pure; }\n"
        call = f"try AddedSink({VM}).take(addedData) {{}} catch {{}}"
        flood = f"{{ bytes memory addedData = new bytes(100000); for (uint256 i_; i_ < 340; i_++) {call} }}"
        flooding = cheats.prefixed({path: right[path]}, flood)[path] + interface
        yield Probe("it floods the traces", right | {path: flooding}, WITHIN_LIMITS)

    def symptom(self, test: str, failure: Failure) -> str:
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_+", " ", test.partition(".")[2].removeprefix("test")).lower().split()
        return f'Our scenario "{" ".join(words)}" goes wrong: {failure.seen}.'

    def lab(self) -> AbstractContextManager[Lab]:
        try:
            return nullcontext(_ProjectLab(self))
        except BuildError as error:
            raise UsageError(f"{self.title} does not build with all of its mutants in it:\n{error}") from None


class _ProjectLab(Lab):
    def __init__(self, project: Project) -> None:
        files, self._settings = project.files(), project.settings
        roots, remappings = set(self._settings.suites.values()), self._settings.remappings
        functions = [it for it in definitions(files, project.sources(files)) if it.node["body"]["statements"]]
        self._board = Switchboard(files, functions, lambda files: compile_tests(files, roots, remappings))
        self._suites = suites_in(self._board.output)
        self.tests = list(self._settings.cheats)
        subjects = []
        for function in functions:
            if subject := self._board.subject(function, frozenset()):
                reach = frozenset(self.failures([subject.removal], self.tests) or ())
                subjects += [replace(subject, reach=reach)] if reach else []
        self.subjects = subjects

    def failures(self, changes: Sequence[Change], tests: Collection[str]) -> Mapping[str, Failure] | None:
        suites = {name: it._replace(code=self._board.switched(it.code, changes)) for name, it in self._suites.items()}
        ended = run_tests(suites, tests)
        if isinstance(ended, Run):
            return None
        failures = {}
        for test in set(tests) - self._settings.passed(ended):
            end = ended.get(test) or ended.get(f"{test.partition('.')[0]}.setUp")
            failures[test] = Failure(shorten(end.reason if end else "", 200) or "it does not go as it should")
        return failures
