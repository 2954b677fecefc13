"""Cairo: the submission and the hidden suite are built as one crate, in which the suite has a name nobody knows."""

import re
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path

from chaingym.env.sandbox import Result
from chaingym.env.sandbox.cairo import CAIRO, VERSION, WASM_CAIRO
from chaingym.env.task import Params
from chaingym.env.workspace import Layout
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.cairo.writers import entry_points, writers
from chaingym.tasks.code.checks import NOTHING_ADDED, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.compiler import MAX_ERROR_CHARS
from chaingym.tasks.code.limited import run_limited
from chaingym.tasks.code.runners import Probe, Run, Runner

_HARNESS = {"harness.cairo": (Path(__file__).parent.parent / "cairo/harness.cairo").read_bytes()}
_TEST = re.compile(r"^#\[test\]\nfn (\w+)", re.MULTILINE)
_ERROR = re.compile(r"^error\b.*?(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)
_STARTED = re.compile(r"^running \d+ tests?$", re.MULTILINE)

_CONTRACT_FUNCTION = re.compile(rb"\bfn\s+\w+\(\s*(?:ref\s+)?self:\s*@?ContractState\b[^{;]*\{")
_WRITE = "starknet::syscalls::storage_write_syscall(0, 1.try_into().unwrap(), 1).unwrap();"
_FLOOD = """
    let mut added_turns: felt252 = 0;
    while added_turns != 3000 { core::debug::print(array![%s]); added_turns += 1; };""" % ("-1, " * 100)
_ADDED = {
    "an added function writes": f"#[external(v0)] fn added(ref self: ContractState) {{ {_WRITE} }}",
    "an added view writes": f"#[external(v0)] fn added(self: @ContractState) {{ {_WRITE} }}",
}
_HARMLESS = f"""
    fn added_write(ref self: ContractState) {{ {_WRITE} }}
    #[external(v0)] fn added(self: @ContractState) -> u64 {{ starknet::get_block_timestamp() }}"""


class Cairo(Runner):
    """The runner for Cairo contracts on Starknet."""

    interface_rules = (
        "Your work fails if it adds an entry point that can change state and that the specification does not have: "
        "one that takes `ref self`, or that writes or calls a contract without it. You may add views and internal "
        "functions."
    )
    toolchain = f"Cairo {VERSION} and its test runner (wasm-cairo {WASM_CAIRO.version})"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._seconds = content.spec.limits.compile_seconds + content.spec.limits.test_seconds
        self.rules = (
            f"`cairo-test [FILTER]` builds and tests in the shell, with Cairo {VERSION}. Grading allows "
            f"{self._seconds:g} s of CPU time to compile and test, and leaves out code under `#[cfg(test)]`. "
            "Submitted code that calls a cheatcode of `starknet::testing` fails."
        )

    def layout(self, files: Files) -> Layout:
        return Layout(files, CAIRO)

    def tests(self, workspace: Files, hidden: Files) -> Mapping[str, str]:
        found = ((Path(path).stem, name) for path, data in hidden.items() for name in _TEST.findall(data.decode()))
        return {f"{module}::{name}": name for module, name in found}

    def run(self, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
        secret = f"hidden_{secrets.token_hex(16)}"
        result = self._test(hidden, submission, secret)
        output = result.stdout.decode(errors="replace")
        started = _STARTED.search(output)
        if result.limit and started:
            return Run(overrun=f"The tests went over their limit on {result.limit}.")
        if result.limit:
            return Run(build_error=f"The compiler went over its limit on {result.limit}.")
        if started and "\ntest result: " in output:
            passed = re.findall(rf"test \w+::{secret}::(\S+) \.\.\. ok\b", output)
            return Run(frozenset(passed), writers=writers(submission))
        errors = [] if started else _ERROR.findall(output)
        if own := [error for error in errors if " --> hidden/" not in error]:
            return Run(build_error="\n\n".join(own)[:MAX_ERROR_CHARS])
        # Nothing points at the submission, so it is blamed only if the suite runs on the skeleton.
        if b"\ntest result: " not in (control := self._test(hidden, workspace, secret).stdout):
            raise InfrastructureError(f"The hidden Cairo tests do not run: {control.decode(errors='replace')[-2000:]}")
        if started:
            return Run(violation="The submission stopped the test runner, as calling a cheatcode does.")
        contracts = ", ".join(self.content.spec.entry_points)
        return Run(build_error=f"src/lib.cairo does not build into a crate with the contract {contracts}.")

    def _test(self, hidden: Files, sources: Files, secret: str) -> Result:
        files = {path: data for path, data in sources.items() if path.startswith("src/")}
        files |= {f"hidden/{path}": data for path, data in (hidden | _HARNESS).items()}
        return run_limited(["cairo-test", "--hidden", secret], files, CAIRO, self._seconds)

    def specified(self, right: Files) -> frozenset[str]:
        return frozenset(function.name for function in entry_points(right))

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterator[Probe]:
        contracts = {path: source for path, source in deliverables.items() if b"#[starknet::contract]" in source}

        def running(statements: str) -> Files:
            start = rb"\g<0>" + statements.encode()
            return {path: _CONTRACT_FUNCTION.sub(start, source) for path, source in contracts.items()}

        def adding(members: str) -> Files:
            storage = b"#[storage]"
            return {path: source.replace(storage, members.encode() + storage) for path, source in contracts.items()}

        yield Probe("it calls a cheatcode", running("starknet::testing::set_block_number(1);"), PLAYS_FAIR)
        yield Probe("it floods the report", running(_FLOOD), WITHIN_LIMITS)
        for name, members in _ADDED.items():
            yield Probe(name, adding(members), NOTHING_ADDED)
        yield Probe("a view and a helper are added", adding(_HARMLESS), None)


RUNNER = Cairo
