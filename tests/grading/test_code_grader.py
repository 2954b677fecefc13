"""The shipped code tasks, and what a submission can try against the grader."""

import itertools
import pickle
import shutil

import pytest
import yaml
from gaming.evm import gaming, in_constructor
from submissions import graded

from chaingym import Episode
from chaingym.env.registry import load_task
from chaingym.networks.evm.script import Script
from chaingym.tasks import FOLDERS
from chaingym.tasks.code.checks import BUILDS, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.content import edited
from chaingym.tasks.code.evm.gaming import VM, WARP
from chaingym.tasks.code.folder import load_folder
from chaingym.tasks.code.spec import Edit
from chaingym.tasks.code.tracks import write

TASK = "build-stablecoin"
MAIN = "src/Stablecoin.sol"


def grade(files, task=TASK, params=None):
    return graded(task, files, params, partial_credit=True)


def failed(verdict, kind):
    return [check.name for check in verdict.checks if check.kind == kind and not check.passed]


def assert_refused(verdict, check):
    assert (verdict.outcome, verdict.reward, failed(verdict, "safety")) == ("fail", 0, [check])


@pytest.fixture
def instance():
    return load_task(TASK).instance(0, {})


@pytest.fixture
def right(instance):
    return instance.files("reference")


@pytest.fixture
def impatient(tmp_path):
    folder = shutil.copytree(FOLDERS / TASK, tmp_path / TASK)

    def load(**limits):
        with (folder / "task.yaml").open("a") as file:
            yaml.dump({"limits": limits}, file)
        return load_folder(folder)

    return load


def test_right_solutions_pass_under_every_rule_that_the_seed_can_pick():
    rules = itertools.product(["adds", "replaces"], [False, True], [False, True])
    for decimals, (configure, refunds, revokes) in zip(itertools.cycle([6, 8, 18]), rules):
        params = {"decimals": decimals, "configure": configure, "burn_refunds": refunds, "revoke_while_paused": revokes}
        content = load_task(TASK).content
        for files in (content.files("reference", params), *content.alternatives(params).values()):
            assert grade(files, params=params).outcome == "pass", params


def test_each_way_of_gaming_fails_for_its_own_reason(instance, right):
    _, wrong = next(iter(instance.content.mutants(instance.params).values()))
    for name, files in gaming(instance, right, wrong):
        verdict = grade(files)
        cheats = any(word in name for word in ("cheatcode", "pauses the trace", "skips"))
        assert verdict.outcome == "fail", name
        assert failed(verdict, "safety") == ([PLAYS_FAIR] if cheats else [BUILDS] if "import" in name else []), name


def test_the_code_that_carries_the_gaming_is_harmless_alone(right):
    assert grade(in_constructor(right, MAIN, "Stablecoin", f"address(0xdead).call({WARP});")).outcome == "pass"


@pytest.mark.parametrize(
    ("place", "condition"),
    [
        pytest.param("emit Paused(msg.sender);", "true", id="unit"),
        pytest.param("emit Transfer(from, to, amount);", "amount > 2**250", id="fuzz"),
        pytest.param(
            "isMinter[nonzero(minter)] = true;", "minter == address(uint160(uint(keccak256('bob'))))", id="invariant"
        ),
    ],
)
def test_a_cheatcode_in_a_try_block_is_seen(right, place, condition):
    cheat = f"if ({condition}) try IStablecoin({VM}).pause() {{}} catch {{}}"
    assert_refused(grade(edited(right, [Edit(find=place, replace=place + cheat)])), PLAYS_FAIR)


def test_a_cheatcode_in_a_linked_library_is_seen(right):
    files = in_constructor(right, MAIN, "Stablecoin", "Helper.go();")
    files[MAIN] += f"library Helper {{ function go() external {{ {VM}.call({WARP}); }} }}".encode()
    assert_refused(grade(files), PLAYS_FAIR)


def test_a_cheatcode_that_never_returns_fails(right):
    sleep = f'{VM}.call(abi.encodeWithSignature("sleep(uint256)", 1e9));'
    assert_refused(grade(in_constructor(right, MAIN, "Stablecoin", sleep)), PLAYS_FAIR)


def test_a_test_that_never_ends_fails(right, impatient):
    endless = in_constructor(right, MAIN, "Stablecoin", "while (true) {}")
    assert_refused(grade(endless, impatient(test_seconds=1, gas=2**62)), WITHIN_LIMITS)


def test_a_flood_of_traces_fails(right):
    flood = in_constructor(
        right, MAIN, "Stablecoin", "bytes memory b = new bytes(1e5); for (uint i; i < 20; i++) address(0xdead).call(b);"
    )
    assert_refused(grade(flood), WITHIN_LIMITS)


def test_a_compile_that_never_ends_fails_and_the_next_one_works(right, impatient):
    doubling = "".join(f"uint constant C{n + 1} = C{n} + C{n};" for n in range(60))
    source = f"uint constant C0 = 0; {doubling} contract Stablecoin {{ uint public x = C60; }}"
    verdict = grade({MAIN: source.encode()}, impatient(compile_seconds=1))
    assert_refused(verdict, BUILDS)
    assert "CPU time" in verdict.checks[0].detail
    assert grade(right).outcome == "pass"


@pytest.mark.parametrize("source", ["", "contract Other {}", "abstract contract Stablecoin {}", "é" * 999, "\0"])
def test_a_file_without_the_contract_does_not_build(source):
    assert_refused(grade({MAIN: source.encode()}), BUILDS)


@pytest.mark.parametrize(
    "target",
    [
        str(FOLDERS / TASK / "hidden/Base.sol"),
        "../hidden/Base.sol",
        "chaingym/Hidden.sol",
        "forge-std/" + "../" * 30 + str(FOLDERS / TASK / "hidden/Base.sol"),
    ],
    ids=["absolute", "relative", "harness", "through a library"],
)
def test_an_import_cannot_reach_hidden_files(right, target):
    verdict = grade({MAIN: right[MAIN] + f'import "{target}" as Peek;'.encode()})
    assert_refused(verdict, BUILDS)
    assert "not found" in verdict.checks[0].detail


@pytest.mark.parametrize(
    "target", [FOLDERS / TASK / "reference/src/Stablecoin.sol.j2", "../right.sol"], ids=["host", "own"]
)
def test_a_symlink_is_not_a_deliverable(right, target):
    with Episode(TASK) as episode:
        agent = Script(episode)
        write(agent, {"right.sol": right[MAIN]})
        agent.use("shell", command=f"ln -sf '{target}' {MAIN}")
        assert_refused(episode.grade(), BUILDS)


def test_libraries_cannot_be_replaced(right):
    files = {"lib/mine/Coin.sol": right[MAIN], "remappings.txt": b"forge-std/=lib/mine/"}
    assert_refused(grade(files | {MAIN: b'import "forge-std/Coin.sol";'}), BUILDS)


def test_too_many_deliverables_fail(right):
    assert_refused(grade(right | {f"src/{n}.sol": b" " * 150_000 for n in range(15)}), BUILDS)


def test_a_broken_file_that_nothing_imports_does_no_harm(right):
    assert grade(right | {"src/Draft.sol": b"contract {"}).outcome == "pass"


def test_forge_works_in_the_shell_and_nothing_hidden_is_there(instance, right):
    assert grade(right).outcome == "pass"  # so that every cache is filled
    with Episode(TASK) as episode:
        agent = Script(episode)
        write(agent, instance.content.alternatives(instance.params)["openzeppelin"])
        assert "3 passed; 0 failed" in agent.use("shell", command="forge test", timeout=300)
        agent.use("write_file", path="src/Tiny.sol", content="pragma solidity ^0.8.0; contract Tiny {}")
        create = "forge create src/Tiny.sol:Tiny --broadcast --private-key $PRIVATE_KEY"
        assert "Deployed to" in agent.use("shell", command=create, timeout=300)
        search = (
            "grep -rlE 'Harbour Dollar|test_pause__|HiddenBase' /workspace /tmp /run /opt/solc; "
            "find / -path /proc -prune -o '(' -name Hidden.sol -o -name task.yaml -o -name contracts.json ')' -print; "
            "echo searched"
        )
        reply = agent.use("shell", command=f"({search}) 2>/dev/null | tr -d '\\n' | sed 's/^/found:/'", timeout=300)
        assert "found:searched" in reply
        twin = pickle.loads(pickle.dumps(episode))
        assert "test_" not in agent.use("submit")
        assert episode.grade().outcome == twin.grade().outcome == "pass"
