"""Published Solidity packages, which are graded against their originals. PRBMath is the small one that is played."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from chaingym import Episode
from chaingym.env.registry import load_task
from chaingym.env.workspace import Workspace
from chaingym.networks.evm.sequences import Outcome
from chaingym.tasks.check import check_task
from chaingym.tasks.codebases.foundry.examples import visible_tests
from chaingym.tasks.codebases.foundry.published import CODEBASES
from chaingym.tasks.codebases.foundry.syntax import definitions
from chaingym.tasks.codebases.interface import Edit, edited

# Written from the docs, and unlike the original.
MSB = "{ while (x > 1) { x >>= 1; result++; } }"


def restoring(task, name):
    cases = enumerate(task.cases)
    number = next(number for number, case in cases if [function.name for function in case.functions] == [name])
    episode = Episode(task, 0, {"instance": number})
    episode.set_up()
    return episode


def test_the_oracle_holds_against_every_cheat():
    report = check_task(load_task("repair-prb-math"), seeds=1)
    assert report.problems == [] and report.near_misses >= 8


@pytest.mark.parametrize(("body", "reward"), [(MSB, 1), (MSB.replace("x > 1", "x > 1 && result < 254"), 0)])
def test_another_body_passes_only_if_it_is_right(body, reward):
    with restoring(load_task("restore-prb-math"), "msb(uint256)") as episode:
        files = episode.workspace.files()
        msb = next(it for it in definitions(files, ["src/Common.sol"]) if it.name == "msb")
        episode.workspace.write(msb.path, edited(files, [Edit(msb.path, *msb.body, body)])[msb.path])
        assert episode.grade().reward == reward


def test_the_examples_run_offline_and_fail_only_where_the_body_is_gone():
    with restoring(load_task("restore-prb-math"), "msb(uint256)") as episode:
        output = episode.workspace.run("forge test", timeout=300)[0].stdout.decode()
        assert re.search(r"\[PASS\] test_mulDiv\(", output) and re.search(r"\[FAIL: It reverted.* test_msb\(", output)


@pytest.mark.parametrize("name", CODEBASES)
def test_no_second_copy_is_within_reach(name):
    task = load_task(f"restore-{name}")
    layout = CODEBASES[name].layout(task.pristine, ())
    assert not task.networks  # whose world would hold OpenZeppelin's bytecode
    assert [mount.target for mount in layout.toolchain.mounts if "/opt/" not in mount.target] == ["lib/forge-std/src"]
    sources = [path for path in layout.files if path.startswith("src/")]
    assert all(b"SPDX-License-Identifier: MIT\n" in layout.files[path] for path in sources)
    assert all(path.endswith(".sol") for path in sources)
    names = [path.rpartition("/")[2] for path in sources]
    assert name == "prb-math" or all(names.count(f.path.rpartition("/")[2]) == 1 for f in task.index.reach)


def test_any_of_a_functions_own_errors_counts_but_no_other():
    oracle = CODEBASES["prb-math"].oracle("SD59x18")
    step = next(step for step in oracle.tests["SD59x18/sqrt"].steps if step.expected.status == "reverted")
    errors = oracle.errors[step.call.data[:10]]
    assert len(errors) == 2
    assert all(oracle.agrees(step, Outcome("reverted", error, (), 0)) for error in errors)
    assert not oracle.agrees(step, Outcome("reverted", "0x", (), 0))
    assert not oracle.agrees(step, step.expected._replace(status="ran out of gas"))


def test_all_of_openzeppelin_builds_and_its_examples_count_blocks_as_grading_does():
    package = CODEBASES["openzeppelin"]
    layout = package.layout(package.files(), ())
    workspace = Workspace(replace(layout, files=layout.files | visible_tests(package.oracle("ERC20Votes"))))
    with closing(workspace):
        result, _ = workspace.run("forge test", timeout=600)
    assert result.ok and b"[PASS] test_sequence" in result.stdout


@pytest.mark.parametrize(
    ("id", "function"),
    [("restore-solady", "Ownable.onlyOwner()"), ("repair-solady", "LibSort.isSorted(int256[])")],
    ids=["a modifier", "a function that the harness calls"],
)
def test_an_instance_builds_and_breaks_just_the_tests_that_its_index_names(id, function):
    task = load_task(id)
    number = next(number for number, case in enumerate(task.cases) if function in [it.name for it in case.functions])
    assert check_task(task, 1, params={"instance": number}).problems == []
