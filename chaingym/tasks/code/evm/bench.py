"""A submitted Foundry suite: compiled once, then run on versions of the code that it can tell apart only by behaviour.

In the compiled suite, the creation code of each contract under test is overwritten with Loader.yul, which fetches the
version of that run and keeps it out of sight.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from chaingym.env.sandbox.foundry import EVM_VERSION
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm import turns
from chaingym.tasks.code.evm.allowed import ALLOWED, find_breach
from chaingym.tasks.code.evm.cheats import Traces
from chaingym.tasks.code.evm.compiler import BuildError, Contracts, compile_files
from chaingym.tasks.code.evm.suite import (
    MAX_TRACE_BYTES,
    ForgeSandbox,
    Project,
    compile_ours,
    judged,
    precompiled,
    run_forge,
    try_in_order,
)
from chaingym.tasks.code.runners import Bench, Run
from chaingym.toolchain.solc_resident import borrow_compiler

RULES = f"""\
- Only `test` functions without parameters are run, after `setUp`. Fuzz, invariant and table tests are ignored, so \
loop over inputs yourself. A run may leave 64 MB of call traces, which is about 20,000 calls.
- Create the contracts under test with `new`. A contract that inherits from one stays as it is in every version.
- Their bytecode, gas use and storage layout differ from what you see, so assert nothing about those.
- Only these cheatcodes are allowed: {", ".join(ALLOWED)}. Any other fails the submission, also through forge-std: its \
`deal` for tokens and `stdstore` use `store`.
- So does `prank` as a contract under test, `deal` to one, a `delegatecall` to one, or a library of your own with \
external functions."""
_CODE = "evm.bytecode.object"
_FIELDS = 68  # the bytes that follow the loader
_MAX_WIDTH = 16
_SHARED_TRACE_BYTES = MAX_TRACE_BYTES // 4  # what the runs that share a process should leave
_LIBRARY = f"fe73{'00' * 20}3014"  # how a library's runtime code begins, after its constructor


class ForgeBench(Bench):
    """A submitted Solidity suite. Making one compiles it, and raises `BuildError` if the suite is at fault."""

    def __init__(self, content: Content, fixed: Files, source: Files, suite: Files) -> None:
        self._content, self._fixed = content, fixed
        self._runs: Counter[str] = Counter()  # by version, so that no secret depends on how runs are grouped
        self._sandbox = ForgeSandbox()
        # The secrets follow from the submission, so that it always gets the same verdict.
        self._seed = hashlib.sha256(repr(sorted((source | suite).items())).encode()).digest()
        self._version(source)  # so that a fault of the task is not taken for the suite's
        roots = [path for path in suite if path.endswith(".sol")]
        selection = {path: {"*": ["abi", _CODE]} for path in roots} | {path: {"*": [_CODE]} for path in source}
        seconds = content.spec.limits.compile_seconds
        contracts = compile_files(fixed | source | suite, roots, selection, seconds) if roots else {}
        self._tested = _creation_codes(contracts, source)
        self._suites: dict[str, tuple[str, list[dict[str, Any]]]] = {}
        for path in roots:
            for name, contract in contracts.get(path, {}).items():
                code, abi = contract["evm"]["bytecode"]["object"], contract["abi"]
                if code and any(map(_is_test, abi)):
                    if "__$" in code:
                        raise BuildError(f"{name} uses a library with external functions. Make them internal.")
                    unique = name if name not in self._suites else f"{name}#{len(self._suites)}"
                    self._suites[unique] = _with_loaders(code, self._tested, b""), abi
        self.tests = frozenset(_id(name, f) for name, (_, abi) in self._suites.items() for f in abi if _is_test(f))

    def run(self, source: Files, only: frozenset[str] | None = None) -> Run:
        return self._alone(self._turn(source, self.tests if only is None else only))

    def run_each(self, runs: Sequence[tuple[Files, frozenset[str]]]) -> Iterator[Run]:
        """Runs that together keep to the limits of one keep to them alone. Any trouble is judged run by run."""
        each = [self._turn(source, only) for source, only in runs]
        if len(each) > 1 and self.width > 1:
            if found := self._together(each):
                return iter(found)
            self.width = 1
        return map(self._alone, each)

    def _alone(self, turn: turns.Turn) -> Run:
        budget = self._content.spec.limits
        run = run_forge(turns.alone(turn), precompiled({}), budget, _police, sandbox=self._sandbox)
        if self._runs.total() == 1:
            self.width = max(1, min(_MAX_WIDTH, _SHARED_TRACE_BYTES // max(self._sandbox.report_bytes, 1)))
        return run

    def _together(self, each: Sequence[turns.Turn]) -> list[Run] | None:
        results = try_in_order(turns.together(each), self._content.spec.limits, self._sandbox)
        if not results:
            return None
        runs = []
        for number, turn in enumerate(each):
            prefix = turns.prefix(number)
            own = {id.removeprefix(prefix): test for id, test in results.items() if id.startswith(prefix)}
            run = judged(own, _police)
            if not own or run.violation or not all(turn.is_seen_in(test["traces"]) for test in own.values()):
                return None
            runs.append(run)
        return runs

    def _turn(self, source: Files, wanted: frozenset[str]) -> turns.Turn:
        codes = self._version(source)
        version = repr(codes)
        self._runs[version] += 1
        # A suite that quotes itself can compute the seed, but not the code of a version that it has never seen.
        secret = hashlib.sha256(self._seed + self._runs[version].to_bytes(4) + version.encode()).digest()
        folder = f"given/{secret.hex()[:11]}"  # With a name, it fills one word.
        variables = {_variable(name): f"{folder}/{_variable(name)}" for name in (*self._tested, *codes)}
        given: Project = {}
        for name, code in codes.items():
            others = {other: text for other, text in codes.items() if len(text) < len(code)}
            given[variables[_variable(name)]] = bytes.fromhex(_with_loaders(code, others, secret))
        suites = {}
        for name, (code, abi) in self._suites.items():
            # Forge runs what the ABI lists, so this leaves out its fuzzer and its other hooks.
            if tests := [f for f in abi if _is_test(f) and _id(name, f) in wanted]:
                setup = [f for f in abi if f["type"] == "function" and f["name"] == "setUp" and not f["inputs"]]
                suites[name] = {"abi": setup + tests, "evm": {"bytecode": {"object": code}}}
        return turns.Turn(suites, variables | {turns.SECRET: f"0x{secret.hex()}"}, given)

    def close(self) -> None:
        self._sandbox.close()

    def _version(self, source: Files) -> dict[str, str]:
        files = {path: data for path, data in (self._fixed | source).items() if path.endswith(".sol")}
        try:
            codes = _creation_codes(compile_ours(files, [path for path in source if path in files], [_CODE]), source)
        except BuildError as error:  # never a kill
            raise self._fault("edits", f"a version does not compile: {error}") from error
        for name, code in codes.items():
            if "__$" in code:
                raise self._fault(name, "it may not need a library with external functions")
            if len(code) < len(_loader()) + 2 * _FIELDS:
                room = len(_loader()) // 2 + _FIELDS
                raise self._fault(name, f"its creation code must be {room} bytes or more")
        return codes

    def _fault(self, field: str, cause: str) -> InfrastructureError:
        """It shows only once an episode has been played, which leaves that episode `unscored`."""
        return InfrastructureError(str(self._content.fault(field, cause, "source")))


def _is_test(entry: Mapping[str, Any]) -> bool:
    return entry["type"] == "function" and entry["name"].startswith("test") and not entry["inputs"]


def _id(contract: str, function: Mapping[str, Any]) -> str:
    return f"{contract}.{function['name']}()"


def _police(traces: Traces) -> str:
    return find_breach(traces, f"0x{_loader()}")


def _variable(name: str) -> str:
    return f"C{hashlib.sha256(name.encode()).hexdigest()[:13]}"


def _creation_codes(contracts: Contracts, source: Files) -> dict[str, str]:
    """Return the creation code of each contract in `source` that `new` can create."""
    codes = {name: it["evm"]["bytecode"]["object"] for path in source for name, it in contracts.get(path, {}).items()}
    return {name: code for name, code in codes.items() if code and _LIBRARY not in code}


def _with_loaders(code: str, tested: Mapping[str, str], secret: bytes) -> str:
    """Replace each tested contract by a loader of its length, so no offset moves. `secret` varies CREATE2 addresses."""
    salt = hashlib.sha256(secret).digest()[: _FIELDS - 64]
    for name, old in sorted(tested.items(), key=lambda item: -len(item[1])):  # a factory before what it holds
        fields = _variable(name).encode().ljust(32, b"\0") + (len(old) // 2).to_bytes(32) + salt
        code = code.replace(old, (_loader() + fields.hex()).ljust(len(old), "0"))
    return code


@cache
def _loader() -> str:
    request = {
        "language": "Yul",
        "sources": {"Loader": {"content": Path(__file__).with_name("Loader.yul").read_text(encoding="utf-8")}},
        "settings": {"evmVersion": EVM_VERSION, "outputSelection": {"*": {"*": [_CODE]}}},
    }
    with borrow_compiler() as compiler:
        output = compiler.compile(request, {}, {}, 600)
    code: str = output["contracts"]["Loader"]["Loader"]["evm"]["bytecode"]["object"]
    return code
