"""A module's hidden tests: seeded calls, with what the original does on each.

The original and a submission never meet. Each runs alone on an empty chain, and their outcomes are compared here.
"""

import pickle
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from chaingym.errors import InfrastructureError
from chaingym.networks.evm.abi import Signature, Undecodable
from chaingym.networks.evm.abi.codec import Codec
from chaingym.networks.evm.sequences import CALL_GAS, Call, Outcome, run_sequence
from chaingym.tasks.codebases.foundry.building import CODE, Json, build
from chaingym.tasks.codebases.foundry.draws import ACCOUNTS, PEOPLE, Drawer
from chaingym.tasks.codebases.foundry.harness import HARNESS, Entry, Module, matches, write_harness
from chaingym.tasks.codebases.foundry.syntax import definitions
from chaingym.tasks.codebases.interface import Files
from chaingym.toolchain.cache import cached, fingerprint, key_of
from chaingym.toolchain.solc import SOLC

CALLS = 120  # for each parameter of a function that has no state, up to three
SEQUENCES = 8
MIN_WRITES, MAX_WRITES = 120, 300  # that a sequence tries. Most of those that revert are then left out
RARE = ("clear", "renounceOwnership")  # writes after which little is left to test
READS = 3  # after each write
INTERFACE = "interface"  # the test that no function was added that can change state
# Naming every file makes solc resolve a cycle of imports in the order that it does under Forge.
SELECTION = {"outputSelection": {"*": {"": []}, HARNESS: {"*": CODE}}}

_codec = cache(Codec)


class Step(NamedTuple):
    """One call of a test, and what the original did. The first step of each test creates the harness."""

    call: Call
    expected: Outcome


class Mismatch(NamedTuple):
    """A step on which some code did not do as the original."""

    position: int
    actual: Outcome


class Test(NamedTuple):
    """Calls to one new harness."""

    steps: Sequence[Step]
    has_state: bool
    names: frozenset[str]  # of the functions that it calls


@dataclass
class Oracle:
    """A module's harness and tests. Selectors are in hex, with 0x."""

    module: Module
    harness: bytes
    abi: Sequence[Json]  # the harness's, with its companions' errors and events
    wrappers: Mapping[str, Entry]  # by name
    tests: dict[str, Test] = field(default_factory=dict)
    examples: dict[str, Test] = field(default_factory=dict)  # from other seeds, for the visible tests
    errors: dict[str, frozenset[str]] = field(default_factory=dict)  # by function, if it raises only declared ones

    @cached_property
    def functions(self) -> dict[str, tuple[Entry, Signature]]:
        """The harness's functions that are called, by selector."""
        functions = {}
        for function in (Signature.from_abi(entry) for entry in self.abi if entry["type"] == "function"):
            entry = self.wrappers.get(function.name) or Entry(function.name, function.canonical)
            if self.module.inherits:
                entry = entry._replace(state="sequence")
            if not matches(self.module.skip, entry):
                functions[function.topic[:10]] = entry, function
        return functions

    def agrees(self, step: Step, actual: Outcome) -> bool:
        """Return whether an outcome is the original's, apart from what no docs promise."""
        expected, selector = step.expected, step.call.data[:10]
        if actual.status != expected.status:
            return False
        if expected.status == "reverted":  # Docs do not say which of two errors comes first.
            return selector not in self.errors or actual.data[:10] in self.errors[selector]
        if actual.logs != expected.logs and sorted(actual.logs) != sorted(expected.logs):
            return False
        return actual.data == expected.data or self.essence(selector, actual) == self.essence(selector, expected)

    def essence(self, selector: str, outcome: Outcome) -> object:
        """Return what is compared of a result: not an unordered array's order, nor the rest of a failed attempt."""
        if selector not in self.functions:
            return outcome.data
        entry, function = self.functions[selector]
        if entry.name.startswith("try") and outcome.data[:66] == "0x" + "0" * 64:
            return False
        if matches(self.module.unordered, entry):
            try:
                return sorted(function.decode_output(bytes.fromhex(outcome.data[2:]))[0])
            except Undecodable:
                return None
        return outcome.data

    def replay(self, code: str, test: Test) -> Iterator[tuple[list[Mismatch], int]]:
        """Run a test on a harness's code, and yield the mismatches and the gas of each of its parts.

        The parts grow, so a caller that stops at the first mismatch spends little on code that never ends.
        """
        start, end = 1, 12
        while start < len(test.steps):
            positions = [0, *range(1 if test.has_state else start, min(end, len(test.steps)))]
            outcomes = run_sequence(code, [test.steps[position].call for position in positions[1:]])
            found = map(Mismatch, positions, outcomes)
            wrong = [it for it in found if not self.agrees(test.steps[it.position], it.actual)]
            yield wrong, sum(outcome.gas for outcome in outcomes[1:])
            start, end = end, end * 8


def writers(abi: Sequence[Json]) -> set[str]:
    """Return the entries of an ABI that can change state."""
    entries = [entry for entry in abi if entry.get("stateMutability") in ("nonpayable", "payable")]
    return {repr((it["type"], it.get("name"), [param["type"] for param in it.get("inputs", [])])) for it in entries}


def load_oracle(module: Module, files: Files) -> Oracle:
    """Return a module's oracle, given the pristine files that it imports. It is made once on each machine."""

    def make(folder: Path) -> None:
        (folder / "oracle.pickle").write_bytes(pickle.dumps(_make(module, files)))

    makers = {name: Path(__file__).with_name(name).read_bytes() for name in ("oracle.py", "draws.py", "harness.py")}
    folder = cached(f"oracles/{key_of((module, SOLC, fingerprint(files | makers)), 24)}", make)
    oracle: Oracle = pickle.loads((folder / "oracle.pickle").read_bytes())
    return oracle


def _make(module: Module, files: Files) -> Oracle:
    harness, wrappers = write_harness(module, definitions(files, module.paths))
    contracts = build(files | {HARNESS: harness}, [HARNESS], SELECTION)["contracts"][HARNESS]
    abi, code = list(contracts["Harness"]["abi"]), contracts["Harness"]["evm"]["bytecode"]["object"]
    abi += [entry for it in contracts.values() for entry in it["abi"] if entry["type"] in ("error", "event")]
    oracle = Oracle(module, harness, abi, wrappers)
    states: dict[str, list[str]] = {}
    for selector, (entry, _) in oracle.functions.items():
        states.setdefault(entry.state, []).append(selector)
    for selector in states.pop("", []):
        name = oracle.functions[selector][1].name.removeprefix("call_")
        oracle.tests[f"{module.name}/{name}"] = _stateless(oracle, code, selector, name, CALLS)
        oracle.examples[name] = _stateless(oracle, code, selector, f"example {name}", 0)
    for state, selectors in states.items():
        name = "".join(filter(str.isalnum, state.rpartition(".")[2]))
        for number in range(SEQUENCES if module.inherits else SEQUENCES // 2):
            oracle.tests[f"{module.name}/{name}{number}"] = _stateful(oracle, code, selectors, f"{name} {number}")
        oracle.examples[name] = _stateful(oracle, code, selectors, f"example {name}")
    return replace(oracle, errors=_declared_errors(oracle))  # without its parsed functions, which do not pickle


def _call(oracle: Oracle, selector: str, arguments: Sequence[Any], sender: str = PEOPLE[0], block: int = 1) -> Call:
    return Call(sender, selector + _codec(oracle.functions[selector][1].inputs).encode(arguments).hex(), block)


def _record(oracle: Oracle, code: str, calls: Sequence[Call], has_state: bool) -> Test:
    """Run calls on the original. Leave out those with no state that need a tenth of the gas that a call may use."""
    creation, *outcomes = run_sequence(code, calls)
    steps = [Step(call, outcome) for call, outcome in zip(calls, outcomes, strict=True)]
    steps = [step for step in steps if has_state or step.expected.gas < CALL_GAS // 10]
    if creation.status != "returned" or any(step.expected.gas > CALL_GAS // 3 for step in steps):
        raise InfrastructureError(f"The original of {oracle.module.name} cannot run its own tests.")
    names = frozenset(oracle.functions[call.data[:10]][0].name for call in calls)
    return Test([Step(Call("", ""), creation), *steps], has_state, names)


def _stateless(oracle: Oracle, code: str, selector: str, seed: str, count: int) -> Test:
    entry, function = oracle.functions[selector]
    drawer = Drawer(oracle.module, seed, has_state=False)
    rows = [list(drawer.arguments(entry, function)) for _ in range(count * min(len(function.inputs), 3) or 12)]
    if count:
        rows += drawer.corners(entry, function)
    return _record(oracle, code, list(dict.fromkeys(_call(oracle, selector, row) for row in rows)), has_state=False)


def _stateful(oracle: Oracle, code: str, selectors: Sequence[str], seed: str) -> Test:
    drawer = Drawer(oracle.module, seed, has_state=True)
    random = drawer.random
    reads = [it for it in selectors if oracle.functions[it][1].mutability == "view"]
    weights = [1 + 2 * len(oracle.functions[it][1].inputs) for it in reads]
    writes = [it for it in selectors if it not in reads]

    def draw(selector: str, about: Call | None = None) -> Call:
        """Draw a call. If it is about another, it mostly takes that one's arguments and sender where they fit."""
        entry, function = oracle.functions[selector]
        known = _values(oracle, drawer, about) if about else []
        arguments = drawer.arguments(entry, function)
        for position, param in enumerate(function.inputs):
            pools = drawer.pools(entry, param)
            alike = [value for kind, value in known if kind == (param.type, pools)]
            if alike and random.random() < 0.7:
                arguments[position] = random.choice(alike)
        sender = random.choice([*PEOPLE, *[it for it in arguments[:1] if it in PEOPLE] * 2])
        return _call(oracle, selector, arguments, sender, drawer.block)

    tried: list[Call] = []
    for _ in range(min(max(20 * len(writes), MIN_WRITES), MAX_WRITES)):
        drawer.block += random.random() < 0.25
        selector = random.choices(writes, [1 if oracle.functions[it][0].name in RARE else 10 for it in writes])[0]
        tried.append(draw(selector, tried[-1] if tried and random.random() < 0.4 else None))
    calls: list[Call] = []
    refusals: Counter[tuple[str, str]] = Counter()
    for call, outcome in zip(tried, run_sequence(code, tried)[1:], strict=True):
        if outcome.status == "returned":
            drawer.block = call.block
            calls += _near_misses(oracle, call, random)
            calls += [call, *(draw(selector, call) for selector in random.choices(reads, weights, k=READS))]
        else:
            refusals[call.data[:10], outcome.data[:10]] += 1
            if refusals[call.data[:10], outcome.data[:10]] <= 6:
                calls.append(call)
    drawer.block = tried[-1].block
    calls += [draw(selector) for selector, weight in zip(reads, weights, strict=True) for _ in range(3 * weight)]
    return _record(oracle, code, calls, has_state=True)


def _near_misses(oracle: Oracle, call: Call, random: Random) -> Iterator[Call]:
    """Sometimes yield a call that succeeded with one thing changed, so that each guard is tried on its own."""
    function = oracle.functions[call.data[:10]][1]
    arguments = list(function.decode_input(bytes.fromhex(call.data[2:])))
    addresses = [at for at, param in enumerate(function.inputs) if param.kind == "address"]
    if oracle.module.inherits and random.random() < 0.15:
        yield call._replace(sender=random.choice([person for person in PEOPLE if person != call.sender]))
    if addresses and random.random() < 0.12 * len(addresses):
        arguments[random.choice(addresses)] = ACCOUNTS["nobody"]
        yield _call(oracle, call.data[:10], arguments, call.sender, call.block)


def _values(oracle: Oracle, drawer: Drawer, call: Call) -> list[tuple[object, Any]]:
    """Return a call's arguments and sender, each after its type and its pools."""
    entry, function = oracle.functions[call.data[:10]]
    kinds = [(param.type, drawer.pools(entry, param)) for param in function.inputs]
    values = function.decode_input(bytes.fromhex(call.data[2:]))
    return [*zip(kinds, values, strict=True), (("address", ["any"]), call.sender)]


def _declared_errors(oracle: Oracle) -> dict[str, frozenset[str]]:
    declared = {Signature.from_abi(entry).topic[:10] for entry in oracle.abi if entry["type"] == "error"}
    raised: dict[str, set[str]] = {}
    for test in oracle.tests.values():
        for call, expected in test.steps:
            if expected.status == "reverted":
                raised.setdefault(call.data[:10], set()).add(expected.data[:10])
    return {selector: frozenset(errors) for selector, errors in raised.items() if errors <= declared}
