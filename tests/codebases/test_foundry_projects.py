"""Tasks that are cut from a user's Foundry project."""

import shutil
from pathlib import Path

import pytest

from chaingym import Episode
from chaingym.errors import UsageError
from chaingym.tasks.check import check_task
from chaingym.tasks.code.evm.gaming import VM
from chaingym.tasks.codebases.foundry.project_runs import compile_tests, run_tests, suites_in
from chaingym.tasks.codebases.own import generate, load_own

ESCROW = Path(__file__).with_name("escrow")
COIN = "function test_Coin() public { require(vm.randomUint() % 2 == 0); }\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, counts = generate(tmp_path_factory.mktemp("tasks") / "escrow", ESCROW)
    assert counts["restore-escrow"] >= 2 and counts["repair-escrow"] >= 2
    return folder


def test_its_oracle_holds_against_every_cheat(folder):
    report = check_task(load_own("repair", folder), seeds=1)
    assert report.problems == [] and report.near_misses >= 7


def test_the_workspace_passes_the_tests_that_are_left(folder):
    with Episode(load_own("repair", folder), 0) as episode:
        episode.set_up()
        hidden = [test.partition(".")[2] for test in episode.instance.case.broken]
        assert not any(name.encode() in episode.workspace.read("test/Escrow.t.sol") for name in hidden)
        result, _ = episode.workspace.run("forge test", timeout=300)
        assert result.ok and b"[PASS]" in result.stdout and b"Fuzz" not in result.stdout


def test_a_body_that_no_test_tells_from_a_hollow_or_unguarded_one_is_not_removed(folder):
    removed = {function.name for case in load_own("restore", folder).cases for function in case.functions}
    assert removed == {"Fees.feeOn(uint256)", "Escrow.hold(uint256)"}


def test_grading_gives_a_test_the_same_random_numbers_every_time():
    source = f"""
        interface Vm {{
            function randomUint() external returns (uint);
            function toString(uint) external returns (string memory);
        }}
        contract Dice {{ function testRoll() public {{ Vm vm = Vm({VM}); revert(vm.toString(vm.randomUint())); }} }}
    """
    suites = suites_in(compile_tests({"test/Dice.sol": source.encode()}, ["test/Dice.sol"], []))
    assert run_tests(suites) == run_tests(suites) != run_tests(suites, seed=2)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("src/Fees.sol", "+ 99", "+ missing", "(?s)does not build.*Undeclared identifier"),
        ("src/Fees.sol", "+ 99", "+ 0", "EscrowTest.test_RoundsUp fails on the project as it is"),
        ("test/Escrow.t.sol", "function testFuzz", f"{COIN} function testFuzz", "test_Coin is flaky"),
        ("test/Escrow.t.sol", "function test_", "function skip_", "has no tests without parameters"),
        ("foundry.toml", '"src"', '"src', "Forge cannot read the settings"),
    ],
)
def test_an_unfit_project_is_refused_with_the_cause(tmp_path, file, old, new, message):
    project = shutil.copytree(ESCROW, tmp_path / "project")
    (project / file).write_text((project / file).read_text().replace(old, new))
    with pytest.raises(UsageError, match=message):
        generate(tmp_path / "unfit", project)
    assert not (tmp_path / "unfit").exists()
