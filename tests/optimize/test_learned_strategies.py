"""The strategy families whose references are trained through their markets."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.env.script import ToolScript
from chaingym.tasks.check import check_task
from chaingym.tasks.code.evm.compiler import compile_with
from chaingym.tasks.optimize.strategy import build, problem
from chaingym.tasks.optimize.strategy.contract import SOURCE, ContractPolicy
from chaingym.tasks.optimize.strategy.fee_hook.reference import Hook
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.gradients import Traced, propagate
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.range_manager.market import PIPS, RangeMarket
from chaingym.tasks.optimize.strategy.range_manager.reference import Manager
from chaingym.tasks.optimize.strategy.range_manager.reference_market import WINDOW, TrainingMarket
from chaingym.tasks.optimize.strategy.range_manager.tokens import NOISE
from chaingym.tasks.optimize.strategy.simulator import simulate

FAMILIES = {"optimize-fee-hook": Hook, "optimize-range-manager": Manager}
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
        cost = simulate(market, ContractPolicy(problem.delivered(episode), problem.eth_call, market)).mean()
    assert f"{cost:.2f}" in shown
    assert "insiders" in shown and "It is valid." in shown


def test_the_workspace_says_how_much_gas_a_failed_call_needs():
    with Episode("optimize-fee-hook", 0, SMALLEST) as episode:
        starter = episode.instance.starter()
        opening = starter.index("{", starter.index("function act(")) + 1
        waste = "for (uint256 stop_ = gasleft() - 100_000; gasleft() > stop_;) {}"
        source = (starter[:opening] + waste + starter[opening:]).replace(" pure", " view")
        episode.call("write_file", {"path": SOURCE, "content": source})
        shown = episode.call("shell", {"command": "python score.py"})
    assert "It fails the check 'answers'" in shown
    assert 100_000 < int(re.search(r"a call uses (\d+) on average", shown)[1]) < 110_000


def trained(name):
    instance = load_task(name).instance(1, {})
    policy = FAMILIES[name](instance.figures)
    train(policy, instance.market_type, steps=20, paths=8, window=5, rate=0.02)
    return policy, lambda paths=10: instance.market_type(instance.figures, 0, paths)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_compiled_policy_costs_what_it_does_in_python(name):
    policy, new_market = trained(name)
    paths = 80  # Rounding can turn a client's trade into a refusal, which changes the rest of that path.
    memory = policy.blank_memory(paths)
    expected = simulate(new_market(paths), lambda seen: policy.play(seen, memory)).mean()

    output = compile_with({SOURCE: compile_policy(policy).encode()}, [SOURCE], build.SETTINGS, 60)
    market = new_market(paths)
    compiled = ContractPolicy(build.program_of(output), problem.eth_call, market)
    assert simulate(market, compiled).mean() == pytest.approx(expected, rel=0.01)
    assert compiled.failures == 0
    assert np.max(compiled.gas) < 0.97 * market.call_gas


@pytest.mark.parametrize("name", FAMILIES)
def test_gradients_through_a_market_match_finite_differences(name):
    policy, new_market = trained(name)
    random, start, tape = np.random.default_rng(0), policy.numbers, []
    direction = {key: 1e-8 * random.standard_normal(value.shape) for key, value in start.items()}

    def costs_with(numbers):
        policy.numbers, memory, market, costs = numbers, policy.blank_memory(10), new_market(), []
        market.charge = lambda _, amount: costs.append(amount)
        for _ in range(8):
            market.step(policy.play(market.observe(), memory))
            market.round += 1
        return costs

    def total(sign):
        return sum(cost.sum() for cost in costs_with({key: start[key] + sign * direction[key] for key in start}))

    traced = {key: Traced(value, tape) for key, value in start.items()}
    propagate(costs_with(traced))
    change = sum((traced[key].gradient * direction[key]).sum() for key in start)
    assert change == pytest.approx((total(1) - total(-1)) / 2, rel=1e-3)


def test_each_kind_of_token_is_forecast_almost_down_to_its_noise():
    instance = load_task("optimize-range-manager").instance(2, {})
    manager, market = Manager(instance.figures), instance.market_type(instance.figures, 0, 50)
    memory, errors = manager.blank_memory(50), []
    for _ in range(market.rounds):
        seen = SimpleNamespace(price=market.price * PIPS, index_move=market.index_move * PIPS)
        forecast = manager.forecast_moves(seen, memory)
        memory.price, memory.common.round = market.price, memory.common.round + 1
        market.move_prices()
        errors.append(abs(market.move - forecast.move))
    assert np.mean(errors, axis=(0, 1)).max() < 2.5 * NOISE


def test_training_charges_about_what_copycats_go_on_to_cost():
    figures = load_task("optimize-range-manager").instance(2, {}).figures

    def play(market, copycats):
        def policy(_):
            if market.round == WINDOW - 1:
                market.copycats = market.copycats + copycats
            around = market.price * PIPS
            liquidity = np.broadcast_to(1.5 * market.pool.rivals, around.shape)
            return np.stack([around - 5000, around + 5000, liquidity, 0 * around], axis=2).reshape(50, -1)

        return simulate(market, policy).mean()

    harm = play(RangeMarket(figures, 0, 50), 0.1) - play(RangeMarket(figures, 0, 50), 0)
    training = TrainingMarket(figures, 0, 50)
    training.copycats = training.copycats + 0.1 / 0.9 ** (WINDOW - 1)
    for _ in range(WINDOW):
        training.step(training.idle())
        training.round += 1
    assert 0.4 * harm < training.costs["copycats to come"].mean() < 1.5 * harm


def test_the_hook_gets_most_of_what_the_clients_would_pay():
    hook, new_market = trained("optimize-fee-hook")
    memory, quoted, refused = hook.blank_memory(10), new_market(), new_market()
    simulate(quoted, lambda seen: hook.play(seen, memory))
    simulate(refused, lambda _: np.full(refused.idle().shape, 30_000))
    missed = sum(part.sum() for name, part in quoted.costs.items() if "clients" in name)
    assert missed < 0.09 * refused.costs["missed revenue, from clients who refused"].sum()


def test_the_hook_foresees_a_bot_once_it_has_seen_its_period():
    hook = Hook(load_task("optimize-fee-hook").instance(0, SMALLEST).figures)
    memory, due = hook.blank_memory(1), []
    for block in range(30):
        if memory.bot.item() == -1:
            due.append(block)
        hook.follow_bot(np.array([[-1 if block in (2, 7, 12, 15, 21, 27) else 0]]), memory)
    assert due == [12, 27]  # The order in block 15 is a new bot's, whose period only block 21 shows.
