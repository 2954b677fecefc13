"""Proving changes to a published package: one build for each module, and only the tests that reach a change."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from chaingym.networks.evm.errors import TooHeavy
from chaingym.tasks.codebases.foundry.building import Json, build
from chaingym.tasks.codebases.foundry.harness import HARNESS, matches
from chaingym.tasks.codebases.foundry.oracle import INTERFACE, SELECTION, Mismatch, Oracle, Test
from chaingym.tasks.codebases.foundry.switches import Switchboard
from chaingym.tasks.codebases.foundry.syntax import Definition, definitions
from chaingym.tasks.codebases.foundry.wording import Wording
from chaingym.tasks.codebases.interface import Change, Failure, Files, Lab, Subject, edited


class _Bench(NamedTuple):
    oracle: Oracle
    wording: Wording
    board: Switchboard
    functions: Sequence[Definition]


class PackageLab(Lab):
    """The lab of a package's modules. A change is tried on the tests of its own module."""

    def __init__(self, files: Files, oracles: Sequence[Oracle], needs: Mapping[str, set[str]]) -> None:
        """`needs` has the files that each module compiles."""
        self._files, self._needs = files, needs
        self._benches = {oracle.module.name: self._bench(oracle) for oracle in oracles}
        self.tests = [test for it in oracles for test in (*it.tests, f"{it.module.name}/{INTERFACE}")]
        self.subjects = [subject for bench in self._benches.values() for subject in self._subjects(bench)]

    def _bench(self, oracle: Oracle) -> _Bench:
        functions = definitions(self._files, oracle.module.paths)
        chosen = [it for it in functions if it.node["body"]["statements"] and not matches(oracle.module.skip, it)]
        board = Switchboard(self._files, chosen, partial(_compiled, oracle))
        return _Bench(oracle, Wording(oracle), board, functions)

    def _subjects(self, bench: _Bench) -> list[Subject]:
        module, mentions = bench.oracle.module, [(it.name, it.mentions()) for it in bench.functions]
        in_conditions = set(re.findall(r"\w+", " ".join(module.where.values())))  # The harness may call these too.
        reached = {name: _closure(test.names | in_conditions, mentions) for name, test in bench.oracle.tests.items()}
        subjects = []
        for function in bench.board.functions:
            reach = frozenset(test for test, names in reached.items() if module.inherits or function.name in names)
            # A constructor is only ever given one set of arguments.
            is_settled = function.name != "constructor" and not matches(module.keep, function)
            subject = bench.board.subject(function, reach, is_settled)
            if subject and reach and self.failures([subject.removal], reach):
                subjects.append(subject)
        return subjects

    def failures(self, changes: Sequence[Change], tests: Collection[str]) -> Mapping[str, Failure] | None:
        failures = {}
        for bench in self._benches.values():
            edits = [change[0] for change in changes if change in bench.board.switches]
            if not edits:
                continue
            module = bench.oracle.module
            if self._needs[module.name] & {change[0].path for change in changes}.difference(module.paths):
                # It imports another module's change, for which its build has no switch, and which any test may reach.
                changed = edited(self._files, [edit for change in changes for edit in change])
                code, tests = _code(_compiled(bench.oracle, changed)), {*tests, *bench.oracle.tests}
            else:
                code = bench.board.switched(_code(bench.board.output), changes)
            culprits = {it.name for it in bench.functions for edit in edits if it.holds(edit.path, edit.start)}
            for name, test in bench.oracle.tests.items():
                try:
                    wrong = _mismatches(bench.oracle, code, test) if name in tests else []
                except TooHeavy:
                    return None
                if any(mismatch.actual.status == "ran out of gas" for mismatch in wrong):
                    return None
                if wrong:
                    failures[name] = Failure(bench.wording.symptom(test, wrong, culprits))
        return failures


def _compiled(oracle: Oracle, files: Files) -> Json:
    return build(files | {HARNESS: oracle.harness}, [HARNESS], SELECTION)


def _code(output: Json) -> str:
    return str(output["contracts"][HARNESS]["Harness"]["evm"]["bytecode"]["object"])


def _mismatches(oracle: Oracle, code: str, test: Test) -> list[Mismatch]:
    """Run a test until it has failed often enough for a symptom."""
    wrong: list[Mismatch] = []
    for found, _ in oracle.replay(code, test):
        wrong += found
        if len(wrong) >= (1 if test.has_state else 2):
            break
    return wrong


def _closure(names: Collection[str], mentions: Sequence[tuple[str, set[str]]]) -> set[str]:
    """Return these names, and all that functions of those names mention, directly or not."""
    found = set(names)
    while more := {other for name, others in mentions if name in found for other in others} - found:
        found |= more
    return found
