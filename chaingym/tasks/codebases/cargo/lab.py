"""A crate's tests, built once with every mutant in it. Each function picks its body by an environment variable."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random
from statistics import median
from typing import Any

from tree_sitter import Node

from chaingym.env.sandbox import Result, Sandbox
from chaingym.errors import UsageError
from chaingym.tasks.codebases.cargo import essentials, harness, mutants, symptoms
from chaingym.tasks.codebases.cargo.forbidden import forbidden
from chaingym.tasks.codebases.cargo.syntax import Item, Outline, descendants, outline, parse, part, text, tokens
from chaingym.tasks.codebases.interface import Change, Edit, Failure, Files, Function, Lab, Subject, edited

MIN_DOC_WORDS, DOC_WORDS_FOR_A_LINE = 6, 2
MAX_BUGS = 20
SECONDS_FOR_BUGS = 1.5  # of a function's. One that slow tests reach gets fewer, but at least three.
SLOW_SECONDS = 0.25  # A test is left out if it takes more CPU time than this, and ten times the median.
MAX_SECONDS = 1  # or in any case more than this
REPEATS = 3  # how many more times the tests must pass
BUILD_SECONDS, TEST_SECONDS = 3600, 300

_USUAL_NUMBER = re.compile(r"(0|1|2|4|8|16|32|64)(_?[iu]\w+)?")
_SWITCH = b"""
mod chaingym_lab {
    extern crate std;
    use std::{collections::BTreeSet, io::Write, string::String, sync::{Mutex, OnceLock}, vec::Vec};

    pub fn pick(function: usize) -> usize {
        static CHOSEN: OnceLock<Vec<usize>> = OnceLock::new();
        static REACHED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
        let chosen = CHOSEN.get_or_init(|| {
            let pairs: String = std::env::var("BODIES").unwrap_or_default();
            pairs.split_whitespace().map(|number| number.parse().unwrap()).collect()
        });
        if chosen.is_empty() && REACHED.lock().unwrap().insert(function) {
            let _ = std::io::stderr().write_all(std::format!("reached {}\\n", function).as_bytes());
        }
        chosen.chunks(2).find(|pair| pair[0] == function).map_or(0, |pair| pair[1])
    }
}
"""


@dataclass
class _Candidate:
    """A function with its other bodies. The first of those is its removal."""

    function: Function
    hollows: list[Change]
    bugs: list[Change]
    lapses: list[Change]
    bodies: dict[int, Change]  # those that have not failed to compile, by their number from 1


class CargoLab(Lab):
    """The lab of a crate, in a sandbox that its maker closes."""

    def __init__(self, sandbox: Sandbox, files: Files, root: str, name: str) -> None:
        self._sandbox, self._root, self._name = sandbox, root, name
        self._outline = outline(files, root)
        self._test_strings = _strings_in_tests(self._outline)
        self._candidates = list(self._find_candidates())
        self._built = self._build()
        self._seconds: dict[str, float] = {}
        reach = self._run_each_test()
        slow = min(max(SLOW_SECONDS, 10 * median(self._seconds.values())), MAX_SECONDS)
        self.left_out = [test for test, seconds in self._seconds.items() if seconds > slow]
        self.tests = [test for test in self._seconds if test not in self.left_out]
        self._require_steady_tests()
        self._switches = {
            change: f"{index} {number}"
            for index, candidate in enumerate(self._candidates)
            for number, change in candidate.bodies.items()
        }
        self.subjects = list(self._subjects(reach))

    def failures(self, changes: Sequence[Change], tests: Collection[str]) -> Mapping[str, Failure] | None:
        seconds = 1 + 4 * sum(self._seconds[test] for test in tests)
        result = self._run(tests, seconds, " ".join(self._switches[change] for change in changes))
        passed = harness.results(result.stdout)
        if result.limit or passed is None or passed.keys() != set(tests):
            return None
        complaints = harness.complaints(result.stdout)
        return {
            test: Failure(symptoms.seen(complaints.get(test, ""), self._source_of(test), self._built))
            for test in tests
            if not passed[test]
        }

    def _run(self, tests: Collection[str], seconds: float, bodies: str = "") -> Result:
        command = (*harness.RUN, *tests)
        return self._sandbox.run(command, timeout=60 + 30 * seconds, cpu_seconds=seconds, env={"BODIES": bodies})

    def _source_of(self, test: str) -> str:
        return self._outline.read(self._outline.tests[test]) if test in self._outline.tests else ""

    # Choosing the mutants

    def _find_candidates(self) -> Iterator[_Candidate]:
        for path, declared in self._outline.sources.items():
            variants = mutants.variants_in(parse(self._outline.files[path]))
            for item in declared:
                # A switch cannot be read in a `const fn`, and two bodies cannot share an `impl Trait`.
                is_const = "const" in text(item.node).partition("fn ")[0]
                if item.body and not is_const and "impl " not in part(item.node, "return_type"):
                    yield self._candidate(path, item, item.body, variants)

    def _candidate(self, path: str, item: Item, body: Node, variants: dict[str, list[Node]]) -> _Candidate:
        start, end = body.byte_range
        name = "::".join(filter(None, (*item.modules, item.owner_name, item.name)))
        documented = _docs_suffice(item.docs, body) and not self._loses_a_string(path, start, end)
        documented = documented and not essentials.hides_an_authorisation(body) and not forbidden([body])
        indent = " " * item.node.start_point.column
        removal = (Edit(path, start, end, f"{{\n{indent}    {mutants.REMOVED}\n{indent}}}"),)
        hollows = [hollow for hollow in mutants.hollows(item.node) if hollow.split() != text(body).split()]
        kinds = list(mutants.mistakes(item.node, body, variants).values())
        random = Random(f"{path} {name}")
        for mistakes in kinds:
            random.shuffle(mistakes)
        random.shuffle(kinds)
        in_turn = filter(None, chain.from_iterable(zip_longest(*kinds)))
        bugs = [tuple(Edit(path, *replacement) for replacement in mistake) for mistake in in_turn]
        bugs = [bug for bug in bugs if not self._loses_a_string(path, bug[0].start, bug[0].end)]
        bugs = bugs[: min(MAX_BUGS, 4 + text(body).count("\n") // 3)]
        emptied: list[Change] = [(Edit(path, start, end, hollow),) for hollow in hollows]
        lapses: list[Change] = [(Edit(path, *each),) for each in essentials.lapses(body, item.docs)]
        bodies = dict(enumerate(dict.fromkeys([removal, *emptied, *bugs, *lapses]), start=1))
        return _Candidate(Function(path, start, end, name, documented), emptied, bugs, lapses, bodies)

    def _loses_a_string(self, path: str, start: int, end: int) -> bool:
        """Whether a test asks for text that only these bytes have, so that nobody could write them again."""
        source = self._outline.files[path]
        written = b" ".join(re.findall(rb'"(?:[^"\\]|\\.)*"', source[start:end])).decode(errors="replace")
        if not written:
            return False
        tests = [span.start for span in self._outline.test_code if span.path == path and span.start >= end]
        rest = (source[:start] + source[end : min(tests, default=len(source))]).decode(errors="replace")
        return any(string in written and string not in rest for string in self._test_strings)

    # Building

    def _build(self) -> Files:
        """Compile until no body is left that the compiler refuses. Return the files that were built."""
        while True:
            files, places = self._instrumented()
            self._sandbox.write(files)
            result = self._sandbox.run((*harness.COMPILE, "--error-format=json"), timeout=BUILD_SECONDS)
            if result.ok:
                return files
            errors = harness.diagnostics(result.stderr, "error")
            refused = set()
            for path, offset in chain.from_iterable(map(_places, errors)):
                before = bisect_right(places[path], (offset, float("inf")))
                if before and offset < places[path][before - 1][1]:
                    refused.add(places[path][before - 1][2:])
            if not refused:
                cause = "".join(str(error["rendered"]) for error in errors[:2]) or result.stderr.decode()[-1000:]
                raise UsageError(f"The unit tests of {self._name} do not build: {result.limit or cause}")
            for index, number in refused:
                if number:
                    self._candidates[index].bodies.pop(number, None)
                else:
                    self._candidates[index].bodies.clear()

    def _instrumented(self) -> tuple[Files, dict[str, list[tuple[int, int, int, int]]]]:
        """Return the files with the switches, and for each file every body's start, end, function and number."""
        pristine = self._outline.files
        made: dict[str, bytearray] = defaultdict(bytearray)
        done: dict[str, int] = defaultdict(int)
        places: dict[str, list[tuple[int, int, int, int]]] = defaultdict(list)
        for index, candidate in enumerate(self._candidates):
            if not candidate.bodies:
                continue
            path, start, end, *_ = candidate.function
            source, file = pristine[path], made[path]
            file += source[done[path] : start] + b"{ match crate::chaingym_lab::pick(%d) {\n" % index
            for number, change in (*candidate.bodies.items(), (0, ())):
                changed = edited({path: source}, change)[path]
                arm = (b"%d => " % number if number else b"_ => ") + changed[start : end + len(changed) - len(source)]
                places[path].append((len(file), len(file) + len(arm), index, number))
                file += arm + b",\n"
            file += b"} }"
            done[path] = end
        files = {path: bytes(made[path]) + data[done[path] :] for path, data in pristine.items()}
        files[self._root] += _SWITCH
        return files, places

    # Measuring

    def _run_each_test(self) -> dict[int, set[str]]:
        """Time each test alone, and return the tests that reach each function."""
        listed = self._sandbox.run((harness.PROGRAM, "--list")).stdout.decode()
        reach: dict[int, set[str]] = defaultdict(set)
        for test in re.findall(r"^(\S+): test$", listed, re.MULTILINE):
            result = self._run([test], TEST_SECONDS)
            passed = harness.results(result.stdout)
            if passed == {}:  # It is marked `ignore`.
                continue
            if passed != {test: True}:
                raise self._unsteady(test)
            self._seconds[test] = result.cpu_seconds
            for index in re.findall(rb"reached (\d+)\n", result.stderr):
                reach[int(index)].add(test)
        if not self._seconds:
            raise UsageError(f"{self._name} has no unit tests in its library.")
        return reach

    def _require_steady_tests(self) -> None:
        for _ in range(REPEATS):
            passed = harness.results(self._run(self.tests, TEST_SECONDS).stdout) or {}
            if failed := [test for test in self.tests if not passed.get(test)]:
                raise self._flaky(failed[0])

    def _unsteady(self, test: str) -> UsageError:
        """Tell a test that always fails from a flaky one."""
        runs = (self._run([test], TEST_SECONDS) for _ in range(REPEATS))
        if any(harness.results(run.stdout) == {test: True} for run in runs):
            return self._flaky(test)
        return UsageError(f"The test {test} of {self._name} fails before any change. Fix it, or mark it #[ignore].")

    def _flaky(self, test: str) -> UsageError:
        return UsageError(f"The test {test} of {self._name} is flaky: it passes only at times. Mark it #[ignore].")

    def _subjects(self, reach: dict[int, set[str]]) -> Iterator[Subject]:
        for index, candidate in enumerate(self._candidates):
            tests, built = reach[index].difference(self.left_out), set(candidate.bodies.values())
            # If every test expects a panic, a body that always panics would pass.
            if 1 in candidate.bodies and any("should_panic" not in self._source_of(test) for test in tests):
                affordable = max(3, int(SECONDS_FOR_BUGS / sum(self._seconds[test] for test in tests)))
                hollows = [hollow for hollow in candidate.hollows if hollow in built]
                bugs = [bug for bug in candidate.bugs if bug in built][:affordable]
                lapses = [lapse for lapse in candidate.lapses if lapse in built]
                yield Subject(candidate.function, frozenset(tests), candidate.bodies[1], hollows, bugs, lapses)


def _docs_suffice(docs: str, body: Node) -> bool:
    """Terse docs cannot settle a long body, and no docs can settle a number that they do not give."""
    words, leaves = docs.split(), tokens(body)
    lines = {leaf.start_point.row for leaf in leaves if leaf.is_named}
    numbers = {text(leaf) for leaf in leaves if leaf.type == "integer_literal"}
    unexplained = [number for number in numbers if not _USUAL_NUMBER.fullmatch(number) and number not in docs]
    return len(words) >= max(MIN_DOC_WORDS, DOC_WORDS_FOR_A_LINE * len(lines)) and not unexplained


def _strings_in_tests(crate: Outline) -> set[str]:
    """The text of the string literals in test code. The shortest would match anywhere."""
    nodes = (node for span in crate.test_code for node in descendants(parse(crate.read(span).encode())))
    return {text(node)[1:-1] for node in nodes if node.type == "string_literal" and len(text(node)) >= 6}


def _places(error: Any) -> Iterator[tuple[str, int]]:
    """Yield the files and offsets that an error points at, also through the macros that made its code."""
    for span in error["spans"]:
        is_primary = span["is_primary"]
        while span and is_primary:
            yield span["file_name"], span["byte_start"]
            span = (span["expansion"] or {}).get("span")
