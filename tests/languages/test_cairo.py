"""Cairo's toolchain and grader, on a contract small enough to build quickly."""

import pytest

from chaingym.env.registry import load_task
from chaingym.env.sandbox import start_sandbox
from chaingym.env.sandbox.cairo import CAIRO
from chaingym.tasks.code.runners import Run

FILE = "src/stablecoin.cairo"
CONTRACT = b"""\
#[starknet::contract]
pub mod Stablecoin {
    #[storage]
    struct Storage {}
    #[constructor]
    fn constructor(ref self: ContractState) {}
    #[external(v0)]
    fn total_supply(self: @ContractState) -> felt252 { 7 }
}
"""
ROOT = {"src/events.cairo": b"", "src/interface.cairo": b"", "src/lib.cairo": b"pub mod stablecoin;\n"}
RIGHT, WRONG = {FILE: CONTRACT}, {FILE: CONTRACT.replace(b"7", b"8")}
HIDDEN = {
    "supply.cairo": b"""\
use super::harness::{deploy, shows};
#[test]
fn test_supply__is_seven() {
    shows(deploy(crate::stablecoin::Stablecoin::TEST_CLASS_HASH, 0), selector!("total_supply"), [].span(), 7);
}
"""
}
# Literals of every length, which the patched loader reads, against what the machine computes.
LITERALS = b"""\
#[test]
fn reads_literals() {
    let mut expected = 0;
    for literal in [%s].span() {
        assert!(*literal == expected);
        expected = 1 - expected * 255;
    }
}
""" % ", ".join(str((1 - (-255) ** n) // 256) for n in range(32)).encode()
RUNNER = load_task("build-stablecoin-whole-cairo").runner
GAMING = dict(RUNNER.gaming(HIDDEN, RIGHT, WRONG))


def run(files):
    return RUNNER.run(ROOT | RIGHT, HIDDEN, ROOT | files, {})


def test_a_right_solution_passes_whatever_its_own_tests_hold():
    own = {"src/lib.cairo": b"pub mod stablecoin;\n#[cfg(test)]\nmod tests;\n", "src/tests.cairo": b"} fn {"}
    assert run(RIGHT | own) == Run(frozenset({"supply::test_supply__is_seven"}))


def test_the_shell_names_tests_and_locates_diagnostics():
    with start_sandbox(ROOT | RIGHT | {"tests/own.cairo": LITERALS}, CAIRO) as sandbox:
        result = sandbox.run("cairo-test", timeout=300)
        assert result.ok and b"::own::reads_literals ... ok" in result.stdout
        sandbox.write({FILE: CONTRACT.replace(b"7", b"heir")})
        result = sandbox.run("cairo-test", timeout=300)
    assert result.exit_code == 1 and f"error: Identifier not found.\n --> {FILE}:8:" in result.stdout.decode()


@pytest.mark.parametrize("name", [name for name in GAMING if "never ends" not in name])
def test_each_way_of_gaming_fails_for_its_own_reason(name):
    result = run(GAMING[name])
    cause = bool(result.violation), bool(result.build_error), result.overrun
    assert not result.passed and cause == ("cheatcode" in name, "harness" in name or "cfg" in name, "")


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(RUNNER, "_seconds", 8)
    result = run(GAMING["the constructor never ends"])
    assert not result.passed and "limit" in result.overrun + result.build_error
