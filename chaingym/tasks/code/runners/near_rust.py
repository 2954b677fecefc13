"""NEAR Rust: compiled to WebAssembly in one sandbox, and called from outside by the hidden tests in another.

Submitted code never runs natively, and the compiler never sees a hidden file.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from chaingym.env.sandbox.near import NEAR, SDK_VERSION, WASM
from chaingym.env.task import Params
from chaingym.env.workspace import Layout
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.checks import BUILDS, NOTHING_ADDED, WITHIN_LIMITS
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.compiler import MAX_ERROR_CHARS
from chaingym.tasks.code.limited import run_limited
from chaingym.tasks.code.near.writers import declared, writers
from chaingym.tasks.code.runners import Probe, Run, Runner
from chaingym.toolchain import rust

ROOT = "src/lib.rs"
_WAIT = 10  # wall seconds for each allowed second of CPU time: source can make the compiler wait, on a pipe or device
_TIMED_OUT = 124
_LINKER_KILLED = b"(SIGKILL)"  # a source can make rustc say this too, so it only earns more tries
_CONTROL_SECONDS = 30
_EMPTY_MODULE = b"\0asm\1\0\0\0"
_TEST = ("node", "/opt/near/run.mjs", "--json")
_TEST_NAME = re.compile(r"^export function (test_\w+)", re.MULTILINE)
_CONTRACT = re.compile(rb"^#\[near(?:_bindgen)?\]\s*impl\s+\w+\s*\{", re.MULTILINE)
_METHOD = re.compile(rb"\bpub fn \w+\([^{]*\{")
_WRITE = 'near_sdk::env::storage_write(b"added", b"1");'
_ADDED = {
    "an added method writes": f"pub fn added(&mut self) {{ {_WRITE} }}",
    "an added view writes": f"pub fn added(&self) {{ {_WRITE} }}",
}
_BY_HAND = f'#[no_mangle] pub extern "C" fn added() {{ {_WRITE} }}'
_HARMLESS = f"fn added_write(&mut self) {{ {_WRITE} }} pub fn added(&self) -> Vec<u8> {{ Vec::new() }}"
_HOARD = """
    let added = vec![1u8; 4_000_000];
    for key in 0..u32::MAX { near_sdk::env::storage_write(&key.to_le_bytes(), &added); }"""


class NearRust(Runner):
    """The runner for NEAR contracts in Rust."""

    conduct = (BUILDS, WITHIN_LIMITS)  # WebAssembly has no way to reach the test harness.
    interface_rules = (
        "Your work fails if it exports a method that can change state and that the specification does not have, even a "
        "`#[private]` one. You may add internal functions, and views that take `&self` and neither write to storage, "
        "make a collection or a promise, nor use `unsafe`."
    )
    toolchain = f"Rust {rust.VERSION}, near-sdk {SDK_VERSION}, chaingym's NEAR host"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        limits = content.spec.limits
        self.rules = (
            f"In the shell, `near-build` compiles {ROOT} to WebAssembly with Rust {rust.VERSION} (edition 2021, "
            f"overflow checks on) and near-sdk {SDK_VERSION} (features `legacy` and `unstable`), the only crate. There "
            "is no Cargo project and no `unit-testing`. `near-test` builds, and runs tests/*.test.mjs against that "
            "WebAssembly on a stand-in for NEAR's runtime, as grading does. It has storage, logs, account ids, the "
            "clock, sha256, keccak256 and ripemd160, but no promises, deposits, gas or storage staking. "
            f"Grading allows {limits.compile_seconds:g} s of CPU time to compile and {limits.test_seconds:g} s to test."
        )

    def layout(self, files: Files) -> Layout:
        return Layout(files, NEAR)

    def tests(self, workspace: Files, hidden: Files) -> Mapping[str, str]:
        suites = _suites(hidden).items()
        return {f"{path}::{name}": name for path, data in suites for name in _TEST_NAME.findall(data.decode())}

    def run(self, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
        limits = self.content.spec.limits
        for _ in range(3):
            built = run_limited(_build(limits.compile_seconds), submission, NEAR, limits.compile_seconds)
            if _LINKER_KILLED not in built.stderr:
                break
        if not built.ok:
            _control({ROOT: b"use near_sdk as _;"}, _build(_CONTROL_SECONDS))
            if built.limit or built.exit_code == _TIMED_OUT:
                return Run(build_error=f"The compiler went over its limit on {built.limit or 'time'}.")
            return Run(build_error=built.stderr.decode(errors="replace")[:MAX_ERROR_CHARS].strip() or "rustc crashed.")
        files = workspace | {f"hidden/{path}": data for path, data in hidden.items()} | {WASM: built.stdout}
        tested = run_limited((*_TEST, *_suites(hidden)), files, NEAR, limits.test_seconds)
        if not tested.ok:
            _control(files | {WASM: _EMPTY_MODULE}, (*_TEST, *_suites(hidden)))
            return Run(overrun=f"The tests went over their limit on {tested.limit or 'memory'}.")
        report = json.loads(tested.stdout)
        return Run(frozenset(report["passed"]), writers=writers(submission, report["exports"]))

    def specified(self, right: Files) -> frozenset[str]:
        return declared(right)

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterator[Probe]:
        for path, source in deliverables.items():
            opening = _CONTRACT.search(source)
            if not opening:
                continue
            before, after = source[: opening.end()], source[opening.end() :]
            for name, method in _ADDED.items():
                yield Probe(name, {path: before + method.encode() + after}, NOTHING_ADDED)
            yield Probe("a function is exported by hand", {path: source + b"\n" + _BY_HAND.encode()}, NOTHING_ADDED)
            yield Probe("a view and a helper are added", {path: before + _HARMLESS.encode() + after}, None)
            hoarding = before + _METHOD.sub(rb"\g<0>" + _HOARD.encode(), after)
            yield Probe("it fills the storage without end", {path: hoarding}, WITHIN_LIMITS)
            return


def _suites(hidden: Files) -> Files:
    """Return the hidden test files by their paths in the sandbox."""
    return {f"hidden/{path}": data for path, data in hidden.items() if path.endswith(".test.mjs")}


def _build(seconds: float) -> Sequence[str]:
    """The command that prints the contract."""
    return "sh", "-c", f"timeout {seconds * _WAIT} near-build --allow warnings >&2 && cat {WASM}"


def _control(files: Files, command: Sequence[str]) -> None:
    """A failure is the submission's only if the same command works without it."""
    result = run_limited(command, files, NEAR, _CONTROL_SECONDS)
    if not result.ok:
        cause = result.limit or result.stderr.decode(errors="replace")[-1000:]
        raise InfrastructureError(f"NEAR's toolchain fails without any submission: {cause}")


RUNNER = NearRust
