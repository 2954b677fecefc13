"""The strategy families whose references are trained through their markets."""

import numpy as np
import pytest

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.env.script import ToolScript
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.strategy import problem
from chaingym.tasks.optimize.strategy.contract import ContractPolicy
from chaingym.tasks.optimize.strategy.simulator import simulate

FAMILIES = ["optimize-fee-hook", "optimize-range-manager"]
SMALLEST = {"size": 1}


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_strategies_apart(name):
    assert check_task(load_task(name), params=SMALLEST).problems == []


@pytest.mark.parametrize("name", FAMILIES)
def test_no_action_changes_the_luck_or_makes_a_cost_negative(name):
    instance = load_task(name).instance(0, {})
    random = np.random.default_rng(0)
    next_draws = set()
    for scale in (1, 1e3, 1e5, 1e19):
        market = instance.market_type(instance.figures, 0, 20)
        actions = (scale * random.standard_normal(market.idle().shape) for _ in range(market.rounds))
        simulate(market, lambda _, actions=actions: next(actions))
        assert all((part >= -1e-6).all() and np.isfinite(part).all() for part in market.costs.values())
        next_draws.add(market.random.random())
    assert len(next_draws) == 1


def test_the_workspace_scores_a_contract_as_the_grader_does():
    with Episode("optimize-fee-hook", 0, {"size": 2}) as episode:
        instance, agent = episode.instance, ToolScript(episode)
        shown = agent.use("shell", command="cp starter/Strategy.sol src/ && node -v && python score.py --seed 3")
        market = instance.market_type(instance.figures, 3, instance.figures["paths"])
        cost = simulate(market, ContractPolicy(problem.build(episode), problem.eth_call, market)).mean()
    assert f"{cost:.2f}" in shown
    assert "insiders" in shown and "It is valid." in shown
