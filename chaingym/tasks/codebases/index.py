"""A codebase's proven instances, as a file of JSON lines. It has places and edits, and none of the makers' code.

The first line is the header, the second has the tests and functions, and each other line is one instance. Paths and
functions are given by their numbers, and a set of tests by ranges of numbers, as in "3-7,12".
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from chaingym.env.task import Difficulty
from chaingym.errors import UsageError
from chaingym.tasks.codebases.interface import Change, Edit, Function

VERSION = 1
OWN_INDEX = "instances.jsonl"  # in the folder that `chaingym new --from` makes
CodebaseTrack = Literal["restore", "repair"]


class Case(NamedTuple):
    """One instance."""

    track: CodebaseTrack
    difficulty: Difficulty
    functions: tuple[Function, ...]  # those that it removes, or plants a bug in
    edits: Change
    broken: frozenset[str]  # the tests that its edits make fail
    shown: frozenset[str] = frozenset()  # those of them that stay in the workspace
    symptoms: tuple[str, ...] = ()  # one for each bug


class Header(NamedTuple):
    """What the catalogue needs to know of an index."""

    version: int
    ecosystem: str  # the name of its package beside this module
    pristine: str  # the fingerprint of the files that the places refer to
    counts: dict[str, dict[str, int]]  # of the instances, by track and difficulty

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read the first line of an index. Raises `UsageError` if it is not one that this chaingym can use."""
        try:
            with path.open("rb") as file:
                fields = json.loads(file.readline())
            if (version := fields["version"]) == VERSION:
                return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise _damaged(path) from error
        raise UsageError(f"{path} is of version {version}, and this chaingym reads version {VERSION}. Make it again.")


@dataclass(frozen=True)
class Index:
    """The instances of one codebase, with what grading needs to choose the tests."""

    tests: Sequence[str]
    reach: Mapping[Function, frozenset[str]]
    cases: Sequence[Case]
    left_out: Sequence[str]  # the tests that are too slow to use

    def write(self, path: Path, ecosystem: str, pristine: str) -> None:
        """Save the index."""
        counts: dict[str, dict[str, int]] = {}
        for (track, difficulty), count in sorted(Counter(case[:2] for case in self.cases).items()):
            counts.setdefault(track, {})[difficulty] = count
        paths = sorted({function.path for function in self.reach} | {e.path for case in self.cases for e in case.edits})
        test_numbers = {test: number for number, test in enumerate(self.tests)}
        function_numbers = {function: number for number, function in enumerate(self.reach)}

        def ranges(tests: Iterable[str]) -> str:
            return _ranges(sorted(test_numbers[test] for test in tests))

        functions = [(paths.index(each.path), *each[1:], ranges(tests)) for each, tests in self.reach.items()]
        rows: list[object] = [Header(VERSION, ecosystem, pristine, counts)._asdict()]
        rows.append({"paths": paths, "tests": self.tests, "left_out": self.left_out, "functions": functions})
        for case in self.cases:
            changed = [function_numbers[function] for function in case.functions]
            edits = [(paths.index(edit.path), *edit[1:]) for edit in case.edits]
            rows.append((*case[:2], changed, edits, ranges(case.broken), ranges(case.shown), case.symptoms))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load an index."""
        try:
            _, shared, *rows = map(json.loads, path.read_bytes().splitlines())
            return cls._of(rows, **shared)
        except (ValueError, LookupError, TypeError) as error:
            raise _damaged(path) from error

    @classmethod
    def _of(
        cls, rows: list[Any], paths: list[str], tests: list[str], left_out: list[str], functions: list[Any]
    ) -> Self:
        def named(ranges: str) -> frozenset[str]:
            ends = (each.split("-") for each in ranges.split(",") if each)
            return frozenset(test for end in ends for test in tests[int(end[0]) : int(end[-1]) + 1])

        def edit(path: int, start: int, end: int, text: str | list[int]) -> Edit:
            return Edit(paths[path], start, end, text if isinstance(text, str) else (text[0], text[1]))

        reach = {Function(paths[row[0]], *row[1:-1]): named(row[-1]) for row in functions}
        numbered, cases = list(reach), []
        for track, difficulty, numbers, edits, broken, shown, symptoms in rows:
            changed, change = tuple(numbered[number] for number in numbers), tuple(edit(*each) for each in edits)
            cases.append(Case(track, difficulty, changed, change, named(broken), named(shown), tuple(symptoms)))
        return cls(tests, reach, cases, left_out)


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _damaged(path: Path) -> UsageError:
    return UsageError(f"{path} is not an index of instances, or is damaged. `chaingym new --from` makes one.")
