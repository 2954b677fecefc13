from pathlib import Path

import numpy as np
import pytest

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.env.script import ToolScript
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.strategy import contract, problem
from chaingym.tasks.optimize.strategy.near_misses import SKELETON
from chaingym.tasks.optimize.strategy.simulator import simulate
from chaingym.toolchain.solc_resident import borrow_compiler

FAMILIES = ["fee-hook", "loan-keeper", "order-executor", "range-manager"]
SMALLEST = {"size": 3}


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_strategies_apart(name):
    assert check_task(load_task(f"optimize-{name}"), params=SMALLEST).problems == []


@pytest.mark.parametrize("name", FAMILIES)
def test_a_markets_chances_are_distributions(name):
    for seed in range(5):
        market = load_task(f"optimize-{name}").instance(seed, {"size": 10}).market
        for table, axis in ((market.chance_table, 1), (market.reaction_table, 2), (market.switches, 1)):
            assert table.min() >= 0
            assert np.allclose(table.sum(axis=axis), 1)


def test_a_contract_scores_as_its_python_twin_in_the_grader_and_in_the_workspace():
    body = "action = state > 12 ? 4 : 7 + (memo & 1); newMemo = memo + signal / 2;"
    memos = np.zeros(100, int)

    def twin(live, seen):
        actions = np.where(seen[:, 0] > 12, 4, 7 + memos[live] % 2)
        memos[live] += seen[:, 1] // 2
        return actions

    with Episode("optimize-order-executor", 0, SMALLEST) as episode:
        market, agent = episode.instance.market, ToolScript(episode)
        agent.use("write_file", path=contract.SOURCE, content=SKELETON.replace('revert("not implemented");', body))
        expected = simulate(market, twin, 0, 100)
        assert (contract.measure(market, problem._build(episode), problem._eth_call, 0, 100) == expected).all()
        assert f"{expected.mean():.2f} USD" in agent.use("shell", command="python score.py --paths 100")


def test_the_drivers_code_is_its_source_compiled():
    source = Path(contract.__file__).with_name("Driver.yul").read_text()
    settings = {"evmVersion": "prague", "optimizer": {"enabled": True}, "outputSelection": {"*": {"*": ["evm"]}}}
    with borrow_compiler() as compiler:
        request = {"language": "Yul", "sources": {"Driver": {"content": source}}, "settings": settings}
        (built,) = compiler.compile(request, {}, {}, 60)["contracts"]["Driver"].values()
    assert "0x" + built["evm"]["bytecode"]["object"] == contract._DRIVER_CODE
    assert f"staticcall({contract.CALL_GAS}," in source
