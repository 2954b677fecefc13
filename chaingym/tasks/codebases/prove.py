"""The generator. It runs each change in a codebase's lab, and keeps the instances that the tests can judge."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from chaingym.env.task import Difficulty
from chaingym.tasks.codebases.index import Case, Index
from chaingym.tasks.codebases.interface import Change, Codebase, Failure, Files, Lab, Subject
from chaingym.toolchain.progress import progress

MIN_KILLED = 0.6  # the share of a function's mutants that hidden tests must catch for its removal to be an instance
EASY_LINES, MEDIUM_LINES, MAX_LINES = 10, 40, 400  # of the bodies that a `restore` instance removes
BUGS_FOR_EACH_FUNCTION = 5  # each on its own line, since more would be near copies
ENOUGH_BUGS = 20  # A codebase with fewer also keeps those whose symptoms had to be masked.
SINGLES_FOR_EACH_GROUP = 8  # of bugs
_BY_BUGS: dict[int, Difficulty] = {1: "easy", 2: "medium", 3: "hard"}


class _Bug(NamedTuple):
    case: Case
    witness: str  # the test whose failure is its symptom
    is_masked: bool  # whether that named the function, whose name was taken out


def prove(codebase: Codebase) -> Index:
    """Return every instance of a codebase. Raises `UsageError` if it does not build, or has flaky tests."""
    files = codebase.files()
    with progress(f"Proving instances of {codebase.name}"), codebase.lab() as lab:
        return _Prover(codebase, files, lab).index()


class _Prover:
    """One run of the generator."""

    def __init__(self, codebase: Codebase, files: Files, lab: Lab) -> None:
        self.codebase, self.files, self.lab = codebase, files, lab
        self.random = Random(codebase.name)
        self.reach = {subject.function: subject.reach for subject in lab.subjects}

    def index(self) -> Index:
        removals: list[Case] = []
        bugs: list[_Bug] = []
        for subject in self.lab.subjects:
            if not subject.reach:
                continue
            caught = {bug: self.lab.failures([bug], subject.reach) for bug in subject.bugs}
            # Where the tests miss a lapse, a body without that code would pass, and so would deleting a bug's line.
            missed = [lapse for lapse in subject.lapses if self.lab.failures([lapse], subject.reach) == {}]
            fair = {bug: failures for bug, failures in caught.items() if failures and not _lies_in(bug, missed)}
            bugs += self._bugs(subject, fair)
            if not missed:
                removals += self._removal(subject, [failures for failures in caught.values() if failures is not None])
        if sum(not bug.is_masked for bug in bugs) >= ENOUGH_BUGS:
            bugs = [bug for bug in bugs if not bug.is_masked]
        cases = [*removals, *self._larger_removals(removals), *(bug.case for bug in bugs), *self._several(bugs)]
        self.random.shuffle(cases)  # so that the first seeds are a random sample
        return Index(self.lab.tests, self.reach, cases, self.lab.left_out)

    def _broken(self, parts: Sequence[Case]) -> Mapping[str, Failure]:
        tests = frozenset().union(*(self.reach[part.functions[0]] for part in parts))
        return self.lab.failures([part.edits for part in parts], tests) or {}

    # restore

    def _removal(self, subject: Subject, mutants: list[Mapping[str, Failure]]) -> Iterator[Case]:
        """Yield a function's removal, if the hidden tests catch every hollow body and most mutants."""
        if not subject.function.documented or not (subject.hollows or mutants):
            return
        broken = set(self.lab.failures([subject.removal], subject.reach) or ())
        killed = [broken & failures.keys() for failures in mutants if broken & failures.keys()]
        if not broken or len(killed) < MIN_KILLED * len(mutants):
            return
        for hollow in subject.hollows:
            failures = self.lab.failures([hollow], broken)
            if failures is not None:  # A run that hangs or crashes does not pass either.
                killed.append(set(failures))
        if not all(killed):
            return
        # Up to a third of the tests stay, to show the conventions, as long as the others catch all of those.
        shown: set[str] = set()
        for test in self.random.sample(sorted(broken), len(broken)):
            if len(shown) < len(broken) // 3 and all(killers - shown - {test} for killers in killed):
                shown.add(test)
        difficulty = _by_lines(self._lines(subject.removal))
        yield Case("restore", difficulty, (subject.function,), subject.removal, frozenset(broken), frozenset(shown))

    def _larger_removals(self, removals: list[Case]) -> Iterator[Case]:
        """Yield the removals of a feature, whose functions one test runs, and of all that a module can lose."""
        by_path: dict[str, list[Case]] = {}
        for case in removals:
            by_path.setdefault(case.functions[0].path, []).append(case)
        for module in by_path.values():
            tests = sorted(frozenset().union(*(case.broken for case in module)))
            features = dict.fromkeys(tuple(case for case in module if test in case.broken) for test in tests)
            larger = [feature for feature in features if 1 < len(feature) < len(module)]
            for parts in (*self.random.sample(larger, min(len(larger), len(module) // 2)), module):
                edits = _joined(part.edits for part in parts)
                if len(parts) == 1 or self._lines(edits) > MAX_LINES:
                    continue
                broken = frozenset(self._broken(parts))
                hidden = frozenset().union(*(part.broken - part.shown for part in parts))
                functions = tuple(part.functions[0] for part in parts)
                if broken >= hidden:
                    yield Case("restore", _by_lines(self._lines(edits)), functions, edits, broken, broken - hidden)

    def _lines(self, edits: Change) -> int:
        return sum(self.files[path].count(b"\n", start, end) for path, start, end, _ in edits)

    # repair

    def _bugs(self, subject: Subject, caught: Mapping[Change, Mapping[str, Failure]]) -> list[_Bug]:
        by_line: dict[int, _Bug] = {}
        bugs = [self._bug(subject, change, failures) for change, failures in caught.items()]
        for bug in sorted(bugs, key=lambda bug: bug.is_masked):
            path, _, end, _ = bug.case.edits[0]
            by_line.setdefault(self.files[path].count(b"\n", 0, end), bug)
        return list(by_line.values())[:BUGS_FOR_EACH_FUNCTION]

    def _bug(self, subject: Subject, change: Change, failures: Mapping[str, Failure]) -> _Bug:
        """A symptom must not give the place away, so it never has the name of the function."""
        name = re.findall(r"(\w+)(?:\(.*\))?$", subject.function.name)[0]
        words = re.compile(rf"\b_*{name.strip('_').replace('_', '[_ ]')}\b")
        symptoms = {test: self.codebase.symptom(test, failures[test]) for test in sorted(failures)}
        indirect = [test for test, symptom in symptoms.items() if not words.search(symptom)]
        witness = self.random.choice(indirect or list(symptoms))
        symptom = words.sub("...", symptoms[witness])
        case = Case("repair", "easy", (subject.function,), change, frozenset(failures), symptoms=(symptom,))
        return _Bug(case, witness, is_masked=not indirect)

    def _several(self, bugs: list[_Bug]) -> Iterator[Case]:
        """Yield instances of two or three bugs, none of which lies in the way of another's symptom."""
        waiting = self.random.sample(bugs, len(bugs))
        for number in range(len(bugs) // SINGLES_FOR_EACH_GROUP):
            group: list[_Bug] = []
            for bug in waiting:
                if len(group) < 2 + number % 2 and all(self._are_apart(bug, other) for other in group):
                    group.append(bug)
            waiting = [bug for bug in waiting if bug not in group]
            parts = [bug.case for bug in group]
            broken = frozenset(self._broken(parts)) if len(group) > 1 else frozenset()
            if broken and all(bug.witness in broken for bug in group):
                functions = tuple(part.functions[0] for part in parts)
                edits, symptoms = _joined(part.edits for part in parts), tuple(part.symptoms[0] for part in parts)
                yield Case("repair", _BY_BUGS[len(group)], functions, edits, broken, symptoms=symptoms)

    def _are_apart(self, one: _Bug, other: _Bug) -> bool:
        reaches = self.reach[one.case.functions[0]], self.reach[other.case.functions[0]]
        return other.witness not in reaches[0] and one.witness not in reaches[1]


def _lies_in(bug: Change, lapses: Iterable[Change]) -> bool:
    return any(span.start <= bug[0].start and bug[0].end <= span.end for span in _joined(lapses))


def _joined(changes: Iterable[Change]) -> Change:
    return tuple(chain.from_iterable(changes))


def _by_lines(lines: int) -> Difficulty:
    return "easy" if lines <= EASY_LINES else "medium" if lines <= MEDIUM_LINES else "hard"
