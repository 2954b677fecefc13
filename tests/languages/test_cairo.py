"""Cairo's toolchain and grader, on a contract small enough to build quickly."""

from dataclasses import replace

import pytest
from gaming.cairo import gaming

from chaingym.env.registry import load_task
from chaingym.env.sandbox import Mount, start_sandbox
from chaingym.env.sandbox.cairo import CAIRO
from chaingym.tasks.code.runners import Run
from chaingym.toolchain.cache import cached_files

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
# A contract call, wide arithmetic, hashes, a dictionary, a growing array and a panic, each of which prints its result.
WORKOUT = b"""\
use core::dict::Felt252Dict;
use starknet::syscalls::{call_contract_syscall, deploy_syscall};
#[test]
fn computes() {
    let class = crate::stablecoin::Stablecoin::TEST_CLASS_HASH.try_into().unwrap();
    let (address, _) = deploy_syscall(class, 0, [].span(), false).unwrap();
    let mut found = array![*call_contract_syscall(address, selector!("total_supply"), [].span()).unwrap()[0]];
    let mut seen: Felt252Dict<felt252> = Default::default();
    while found.len() < 40 {
        let wide: u256 = core::pedersen::pedersen(*found[found.len() - 1], -1).into();
        seen.insert(found.len().into(), (wide / 0x10000000000000001).try_into().unwrap());
        found.append(seen.get(found.len().into()));
    };
    panic(found);
}
"""
RUNNER = load_task("build-stablecoin-whole-cairo").runner
GAMING = dict(gaming(RUNNER, HIDDEN, RIGHT, WRONG))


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


def test_the_patches_for_speed_and_memory_change_no_result():
    """The peer has only the two patches without which the build prints nothing at all."""
    *mounts, command = CAIRO.mounts
    files = {path.name: path.read_bytes() for path in command.source().iterdir()}
    assert files["patches.mjs"].count(b", ...SPEED_AND_MEMORY") == 1
    files["patches.mjs"] = files["patches.mjs"].replace(b", ...SPEED_AND_MEMORY", b"")
    plain = Mount(lambda: cached_files("cairo-command", files), command.target)
    reports = []
    for toolchain in (CAIRO, replace(CAIRO, mounts=(*mounts, plain))):
        with start_sandbox(ROOT | RIGHT | {"tests/own.cairo": LITERALS + WORKOUT}, toolchain) as sandbox:
            reports.append(sandbox.run("cairo-test", timeout=600).stdout.decode())
    assert reports[0] == reports[1]
    assert "reads_literals ... ok (gas usage" in reports[0] and "Panicked with (0x7" in reports[0]


@pytest.mark.parametrize("name", [name for name in GAMING if "never ends" not in name])
def test_each_way_of_gaming_fails_for_its_own_reason(name):
    result = run(GAMING[name])
    cause = bool(result.violation), bool(result.build_error), result.overrun
    assert not result.passed and cause == ("cheatcode" in name, "harness" in name or "cfg" in name, "")


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(RUNNER, "_seconds", 8)
    result = run(GAMING["the constructor never ends"])
    assert not result.passed and "limit" in result.overrun + result.build_error
