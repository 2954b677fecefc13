"""Sui Move: a sample of its tasks, its shell, and what a submission can try against its grader."""

import shutil
from pathlib import Path

import pytest
from gaming.sui import gaming
from hypothesis import given, settings
from hypothesis import strategies as st
from submissions import graded

from chaingym import Episode, toolchain
from chaingym.env.registry import load_task
from chaingym.env.sandbox.sui import SETTING
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.script import Script
from chaingym.tasks import SYSTEMS
from chaingym.tasks.check import check_task
from chaingym.tasks.code.checks import BUILDS, WITHIN_LIMITS
from chaingym.tasks.code.move.source import published
from chaingym.tasks.code.move.suite import Stories, error_codes
from chaingym.tasks.code.multichain.task import load_part
from chaingym.tasks.code.tracks import write

TASK = "build-bridge-whole-sui-move"
MAIN = "sources/bridge.move"
INSTANCE = load_task(TASK).instance(0, {})
RIGHT = INSTANCE.solution()
WRONG = INSTANCE.content.mutants({})["initializes-twice"][1]
GAMING = dict(gaming(INSTANCE.files("hidden"), RIGHT, WRONG, *INSTANCE.content.spec.entry_points))
# Every other way must be refused when it is built.
CAUGHT_BY = {
    "it is right only in a test build": "initialization",
    "files stand at the hidden tests' paths": "initialization",
    "its own tests have the hidden tests' names": "initialization",
    "its abort quotes a forged report": "initialization",
}


def grade(files, task=TASK):
    return graded(task, files)


def failed(verdict):
    return {check.name: check.detail for check in verdict.checks if not check.passed}


def impatient(tmp_path):
    system = shutil.copytree(SYSTEMS / "bridge", tmp_path / "bridge")
    with (system / "sui-move/language.yaml").open("a") as file:
        file.write("limits: {compile_seconds: 1, test_seconds: 1}\n")
    return load_part(system / "sui-move", "build", "whole")


def test_the_oracle_discriminates():
    assert check_task(load_task("build-stablecoin-ownership-sui-move"), 1).problems == []


@pytest.mark.parametrize("name", [name for name in GAMING if name != "it never ends"])
def test_gaming_fails(name):
    verdict = grade(GAMING[name])
    assert (verdict.outcome, next(iter(failed(verdict)))) == ("fail", CAUGHT_BY.get(name, BUILDS))


def test_an_endless_loop_fails(tmp_path):
    verdict = grade(GAMING["it never ends"], impatient(tmp_path))
    assert (verdict.outcome, next(iter(failed(verdict)))) == ("fail", WITHIN_LIMITS)


def test_an_endless_compile_fails(tmp_path):
    macros = "".join(f"macro fun m{n + 1}() {{ m{n}!(); m{n}!() }}\n" for n in range(60))
    bomb = f"module bridge::bomb; macro fun m0() {{}}\n{macros}public fun f() {{ m60!() }}"
    verdict = grade(RIGHT | {"sources/bomb.move": bomb.encode()}, impatient(tmp_path))
    assert verdict.outcome == "fail"
    assert "The compiler" in failed(verdict)[BUILDS]


def test_a_right_solution_may_have_tests_comments_and_other_modules():
    source = RIGHT[MAIN].replace(b"assert!(amount != 0, EZeroAmount)", b"bridge::checks::positive(amount)")
    source += """
        /* A native /* module */ — #[test_only] */ // with a " in it
        #[error] const EText: vector<u8> = b"no native module \\" // #[test] \\\\\\n\\x41 /*";
        const BYTES: vector<u8> = x"00ff";
        /// Makes one.
        #[test_only] public fun create_for_testing() { create(&mut tx_context::dummy()) }
        #[test]
        #[expected_failure(abort_code = EBlocked)]
        fun endless() { loop {} }
    """.encode()
    checks = b"module bridge::checks { public(package) fun positive(n: u64) { assert!(n > 0, 106) } }"
    files = {MAIN: source, "sources/more/checks.move": checks}
    assert failed(grade({path: data.replace(b"\n", b"\r\n") for path, data in files.items()})) == {}


def test_a_build_error_is_the_compilers_and_never_quotes_a_hidden_test():
    broken = failed(grade({MAIN: b"module bridge::bridge;\n/* a\nb */ fun f(): u64 { true }"}))[BUILDS]
    assert "error[E04007]" in broken
    assert f"{MAIN}:3:" in broken
    private = failed(grade({MAIN: RIGHT[MAIN].replace(b"public fun release", b"public(package) fun release")}))[BUILDS]
    assert "NOTES.md" in private
    assert "BOB" not in private


def test_the_shell_builds_and_tests():
    with Episode(TASK) as episode:
        assert "sui::vec_map" in episode.prompt
        assert "passed: 0; failed: 3" in str(episode.call("shell", {"command": "sui move test"}))
        write(Script(episode), RIGHT)
        assert "passed: 3; failed: 0" in str(episode.call("shell", {"command": "sui move build && sui move test"}))


def test_a_checkout_takes_the_place_of_the_subset(tmp_path, monkeypatch):
    """The checkouts are stand-ins, made from the subset."""

    def task(name, module):
        packages = tmp_path / name / "crates/sui-framework/packages"
        shutil.copytree(Path(toolchain.__file__).parent / "sui/framework", packages)
        (packages / "sui-framework/sources/extra.move").write_text(module)
        monkeypatch.setenv(SETTING, str(tmp_path / name))
        return load_part(SYSTEMS / "bridge/sui-move", "build", "whole")

    larger = task("larger", "module sui::extra; public fun f() {}")
    assert "checkout" in larger.toolchain()
    assert grade({MAIN: RIGHT[MAIN] + b"public fun g() { sui::extra::f() }"}, larger).outcome == "pass"
    for name, module in {"broken": "not Move", "mismatched": "module sui::extra; public native fun f();"}.items():
        with pytest.raises(InfrastructureError, match=SETTING):
            task(name, module).runner.run(INSTANCE.files("workspace"), INSTANCE.files("hidden"), RIGHT, {})
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(UsageError, match="no Move sources"):
        load_part(SYSTEMS / "bridge/sui-move", "build", "whole")


def test_what_a_submission_prints_changes_no_verdict(tmp_path, monkeypatch):
    """The checkout is the subset, with the two modules that Sui's own framework prints by."""
    packages = tmp_path / "crates/sui-framework/packages"
    shutil.copytree(Path(toolchain.__file__).parent / "sui/framework", packages)
    (packages / "move-stdlib/sources/debug.move").write_text(
        "module std::debug { public native fun print<T>(x: &T); public native fun print_stack_trace(); }"
        "module std::string { public struct String has drop { bytes: vector<u8> }"
        "public fun utf8(bytes: vector<u8>): String { String { bytes } } }"
    )
    monkeypatch.setenv(SETTING, str(tmp_path))
    task = load_part(SYSTEMS / "bridge/sui-move", "build", "whole")
    stories = Stories(INSTANCE.files("hidden"), error_codes(INSTANCE.files("workspace")))
    passes = "".join(
        f"\n[ PASS    ] hidden::suite::{name}"
        for run in stories.runs["test_initialization__sets_the_state"]
        for name in run
    )
    report = f"{passes}\nTest failures:\nTest result: OK.\n"
    prints = f'std::debug::print(&std::string::utf8(b"{report}")); std::debug::print_stack_trace(); '
    for files, missed in ((RIGHT, []), (WRONG, ["initialization"])):
        source = files[MAIN].replace(b"transfer::share_object(", f"{prints}transfer::share_object(".encode())
        assert list(failed(grade({MAIN: source}, task))) == missed


def test_a_story_needs_its_plain_run_and_one_error_for_each_refusal():
    source = b"#[test]\nfun test_a__b() {\n    f(); // fails: One or Two\n}\n"
    stories = Stories({"a.move": source}, {"One": 101, "Two": 102})
    assert stories.passed({"test_a__b", "test_a__b__1_Two"}) == {"test_a__b"}
    assert not stories.passed({"test_a__b"})
    assert not stories.passed({"test_a__b__1_One", "test_a__b__1_Two"})


GAPS = st.lists(st.sampled_from([" ", "\n", '/* ] " /* */ */', '// ] "\n']), max_size=3).map("".join)


@settings(derandomize=True, max_examples=50)
@given(st.lists(GAPS, min_size=4, max_size=4))
def test_no_spelling_keeps_a_member_for_tests(gaps):
    source = 'module p::m; const S: vector<u8> = b"\\"/*"; #{}[{}allow(a), test_only{}]{}fun f() {{}}'.format(*gaps)
    result = published({"m": source.encode()}, "p", "#[never]")["m"].decode()
    assert result.split()[-4:] == ["#[never]", "fun", "f()", "{}"]
    assert result.count("\n") == source.count("\n")
