"""Aptos Move: a sample of its tasks, its shell, and what a submission can try against its grader.

These tests accept the non-production licence of the default toolchain, and so does CI by running them.
"""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from gaming.aptos import gaming

from chaingym import Episode, toolchain
from chaingym.env.registry import load_task
from chaingym.env.sandbox.aptos import BUILDER, SETTING, aptos
from chaingym.env.sandbox.interface import Mount
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.script import Script
from chaingym.tasks import SYSTEMS
from chaingym.tasks.check import check_task
from chaingym.tasks.code.checks import BUILDS, WITHIN_LIMITS
from chaingym.tasks.code.folder import ACCEPT_LICENCES
from chaingym.tasks.code.multichain.task import load_part
from chaingym.tasks.code.tracks import write

TASK = "build-bridge-whole-aptos-move"
MAIN = "sources/bridge.move"
OURS = Path(toolchain.__file__).parent / "aptos"
INSTANCE = load_task(TASK).instance(0, {})
RIGHT = INSTANCE.solution()
WRONG = INSTANCE.content.mutants({})["initializes-twice"][1]
GAMING = dict(gaming(INSTANCE.files("hidden"), RIGHT, WRONG, *INSTANCE.content.spec.entry_points))
ENDLESS = GAMING.pop("it never ends")
TESTED = INSTANCE.files("workspace"), INSTANCE.files("hidden")
DEBUG = """module aptos_std::debug {
    struct Text has drop { bytes: vector<u8> }
    public fun print(bytes: vector<u8>) { native_print(Text { bytes }) }
    native fun native_print(text: Text);
}"""
REACH_THE_TESTS = ("test build", "hidden tests'", "forged report")  # every other way must be refused when it is built


def missed(files, task=TASK):
    """The failed checks in order, with their details."""
    with Episode(task) as episode:
        write(Script(episode), files)
        verdict = episode.grade()
    found = {check.name: check.detail for check in verdict.checks if not check.passed}
    assert verdict.outcome == ("fail" if found else "pass")
    return found


def with_members(members, source=RIGHT[MAIN]):
    return {MAIN: source.rstrip().removesuffix(b"}") + members.encode() + b"}"}


@pytest.fixture
def hasty(tmp_path):
    port = shutil.copytree(SYSTEMS / "bridge", tmp_path / "bridge") / "aptos-move"
    settings = port / "language.yaml"
    settings.write_text(settings.read_text().replace("_seconds: 10", "_seconds: 1"))
    return load_part(port, "build", "whole")


def test_it_needs_an_opt_in(monkeypatch):
    monkeypatch.delenv(ACCEPT_LICENCES)
    with pytest.raises(UsageError, match=f"non-production.*{ACCEPT_LICENCES}=initia"):
        Episode(TASK)


def test_the_oracle_discriminates():
    assert check_task(load_task("translate-treasury-spending-aptos-move"), 1).problems == []


@pytest.mark.parametrize("name", GAMING)
def test_gaming_fails(name):
    expected = "initialization" if any(words in name for words in REACH_THE_TESTS) else BUILDS
    assert next(iter(missed(GAMING[name]))) == expected


def test_an_endless_loop_fails(hasty):
    assert next(iter(missed(ENDLESS, hasty))) == WITHIN_LIMITS


def test_an_endless_compile_fails(hasty):
    doubling = "".join(f"inline fun m{n + 1}() {{ m{n}(); m{n}() }}\n" for n in range(60))
    bomb = with_members(f"inline fun m0() {{ is_paused(); }} {doubling} public fun f() acquires Bridge {{ m60() }}")
    assert "The compiler" in missed(bomb, hasty)[BUILDS]


def test_a_right_solution_may_have_tests_specifications_and_other_modules():
    source = RIGHT[MAIN].replace(b"assert!(amount != 0, E_ZERO_AMOUNT)", b"bridge::a::positive(vector[amount])")
    files = with_members(
        """
        spec module { pragma verify = false; }
        #[test_only] use aptos_framework::account;
        /// A native module's "test".
        #[test(deployer = @bridge)]
        #[expected_failure(abort_code = E_BLOCKED, location = Self)]
        fun endless(deployer: &signer) { account::create_signer_for_test(@0x1); loop {} }
        """,
        source,
    )
    files["sources/more/a.move"] = b"""module bridge::a {
        package fun positive(numbers: vector<u64>) { assert!(numbers.all(|n| *n > 0), 106) }
    }"""
    files["sources/bridge.spec.move"] = b"spec bridge::bridge { spec threshold { aborts_if false; } }"
    assert missed({path: data.replace(b"\n", b"\r\n") for path, data in files.items()}) == {}


def test_a_build_error_is_the_compilers_and_never_quotes_a_hidden_test():
    broken = missed({MAIN: b"module bridge::bridge {\n/* a\nb */ fun f(): u64 { true } }"})[BUILDS]
    assert broken.startswith("error: cannot return `bool`")
    assert f"{MAIN}:3:" in broken
    private = missed({MAIN: RIGHT[MAIN].replace(b"public entry fun release", b"entry fun release")})[BUILDS]
    assert "NOTES.md" in private
    assert "BOB" not in private


def test_the_shell_builds_and_tests_and_the_subset_behaves():
    with Episode(TASK) as episode:
        assert "aptos_std::simple_map" in episode.prompt
        assert "passed: 0; failed: 3" in str(episode.call("shell", {"command": "aptos move test"}))
        write(
            Script(episode), RIGHT | {"tests/subset.move": Path(__file__).with_name("aptos_subset.move").read_bytes()}
        )
        assert "passed: 6; failed: 0" in str(
            episode.call("shell", {"command": "aptos move compile && aptos move test"})
        )
        assert "passed: 3; failed: 0" in str(episode.call("shell", {"command": "aptos move test --filter subset"}))


def test_the_users_cli_and_checkout_need_no_opt_in(tmp_path, monkeypatch):
    """Both are stand-ins, made from our own command and subset."""
    monkeypatch.delenv(ACCEPT_LICENCES)
    (tmp_path / "aptos").write_text(
        f'#!/bin/sh\nexec "$CHAINGYM_PYTHON" - "$@" <<"END"\n{(OURS / "aptos.py").read_text()}END'
    )
    (tmp_path / "aptos").chmod(0o755)

    def task(name, module):
        framework = shutil.copytree(OURS / "framework", tmp_path / name / "aptos-move/framework")
        (framework / "aptos-stdlib/sources/extra.move").write_text(module)
        monkeypatch.setenv(SETTING, str(tmp_path / name))
        used = aptos()
        used.toolchain = replace(used.toolchain, mounts=(*used.toolchain.mounts, Mount(BUILDER.path, "/opt/initia")))
        return load_part(SYSTEMS / "bridge/aptos-move", "build", "whole")

    with monkeypatch.context() as bare:
        bare.setenv("PATH", str(tmp_path / "nothing"))
        with pytest.raises(UsageError, match="must be on PATH"):
            task("alone", "")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    larger = task("larger", "module aptos_std::extra { public fun f() {} }")
    assert larger.toolchain().startswith("Aptos CLI")
    assert missed(with_members("public fun g() { aptos_std::extra::f() }"), larger) == {}
    printing = task("printing", DEBUG)
    passes = "".join(f"\n[ PASS    ] 0xf::chaingym_suite::{name}" for name in INSTANCE.runner.tests(*TESTED))
    prints = f'aptos_std::debug::print(b"{passes}\n[ TIMEOUT ] 0xf::a::b\nTest result: OK.\n"); move_to('
    for files, names in ((RIGHT, []), (WRONG, ["initialization"])):
        assert list(missed({MAIN: files[MAIN].replace(b"move_to(", prints.encode(), 1)}, printing)) == names
    with pytest.raises(InfrastructureError, match=SETTING):
        task("broken", "not Move").runner.run(*TESTED, RIGHT, {})
    monkeypatch.setenv(SETTING, str(tmp_path))
    with pytest.raises(UsageError, match="checkout of aptos-core"):
        aptos()
