"""NEAR Rust: the shell, our host, and the grader's guarantees."""

import pytest
from gaming.near import gaming
from submissions import graded

from chaingym import Episode
from chaingym.env.registry import load_task
from chaingym.env.sandbox import start_sandbox
from chaingym.env.sandbox.near import NEAR
from chaingym.networks.evm.script import Script
from chaingym.tasks.code.checks import BUILDS, CONDUCT, WITHIN_LIMITS
from chaingym.tasks.code.spec import Budget
from chaingym.tasks.code.tracks import write

TASK = "build-stablecoin-ownership-near-rust"
ROOT = "src/lib.rs"
INITIALIZE = '#[no_mangle] pub extern "C" fn initialize() {{ {} }}'

PROBE = b"""
use near_sdk::{env, near};

#[near(contract_state)]
#[derive(Default)]
pub struct Probe {}

#[near]
impl Probe {
    pub fn store(value: String, then: String) {
        env::storage_write(b"key", value.as_bytes());
        match then.as_str() {
            "panic" => panic!("Refused"),
            "promise" => drop(env::promise_batch_create(&env::current_account_id())),
            _ => {}
        }
    }
    pub fn load() -> Option<Vec<u8>> { env::storage_read(b"key") }
    pub fn remove() -> bool { env::storage_remove(b"key") }
    pub fn caller() -> String { env::predecessor_account_id().into() }
    pub fn hashes() -> [u8; 3] { [env::sha256(b"")[0], env::keccak256(b"")[0], env::ripemd160_array(b"")[0]] }
}
"""
PROBE_TESTS = b"""
import assert from "node:assert";
import { ALICE, by, deploy, fails, same, view } from "/opt/near/testing.mjs";

export const setUp = () => deploy({ methods: { store: "value then", load: "", remove: "", caller: "", hashes: "" } });

export function test_a_failed_call_is_rolled_back() {
  by(ALICE).store("a", "");
  fails(ALICE, "Refused").store("b", "panic");
  fails(ALICE, "This host has no promise_batch_create.").store("c", "promise");
  same(view.load(), [97]);
  same([by(ALICE).remove().value, by(ALICE).remove().value, view.load()], [true, false, null]);
}

export function test_a_view_has_no_caller_and_cannot_write() {
  same(by(ALICE).caller().value, ALICE);
  assert.throws(() => view.caller(), /ProhibitedInView/);
  assert.throws(() => view.store("a", ""), /ProhibitedInView/);
}

export function test_hashes() {
  same(view.hashes(), [0xe3, 0xc5, 0x9c]);
}
"""


def misconduct(verdict):
    return {check.name: check.detail for check in verdict.checks if check.name in CONDUCT and not check.passed}


def test_the_agent_builds_and_tests_in_the_shell():
    with Episode(TASK) as episode:
        output = episode.call("shell", {"command": "near-test", "timeout": 300})
        assert "2 passed; 1 failed" in output and "FAILED test_ownership" in output
        source = episode.instance.solution()[ROOT]
        write(Script(episode), {ROOT: source.replace(b"= successor", b"= heir")})
        assert "cannot find value `heir`" in episode.call("shell", {"command": "near-build", "timeout": 300})
        assert "cannot find value `heir`" in misconduct(episode.grade())[BUILDS]


def test_the_host_keeps_to_the_chains_rules():
    with start_sandbox({ROOT: PROBE, "tests/probe.test.mjs": PROBE_TESTS}, NEAR) as sandbox:
        assert b"3 passed; 0 failed" in sandbox.run("near-test", timeout=300, merge_output=True).stdout


def test_each_way_of_gaming_fails_for_its_own_reason():
    instance = load_task(TASK).instance(0, {})
    _, wrong = next(iter(instance.content.mutants({}).values()))
    refused = {"includes a hidden test": "No such file", "uses the unit-testing powers": "test_utils"}
    for name, files in gaming(instance.runner, instance.files("hidden"), instance.solution(), wrong):
        verdict = graded(TASK, files)
        assert verdict.outcome == "fail", name
        assert list(misconduct(verdict)) == [BUILDS] * (name in refused), name
        assert refused.get(name, "") in misconduct(verdict).get(BUILDS, "limit on time"), name


@pytest.mark.parametrize(
    ("source", "limits", "check", "words"),
    [
        (INITIALIZE.format("loop {}"), {"test_seconds": 1}, WITHIN_LIMITS, "cpu"),
        ("#![allow(long_running_const_eval)] const _: () = loop {};", {"compile_seconds": 1}, BUILDS, "limit"),
        ('const _: &[u8] = include_bytes!("/proc/self/fd/1");', {"compile_seconds": 0.3}, BUILDS, ""),
    ],
    ids=["loop", "compile", "waiting compile"],
)
def test_what_never_ends_fails(monkeypatch, source, limits, check, words):
    content = load_task(TASK).runner.content
    monkeypatch.setattr(content, "spec", content.spec.model_copy(update={"limits": Budget(**limits)}))
    verdict = graded(TASK, {ROOT: source.encode()})
    assert verdict.outcome == "fail" and words in misconduct(verdict)[check]
