"""The strategy families whose references fill a Solidity sketch: the loan keeper and the order executor."""

import numpy as np
import pytest

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.env.script import ToolScript
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.strategy import problem
from chaingym.tasks.optimize.strategy.contract import ContractPolicy
from chaingym.tasks.optimize.strategy.simulator import simulate

KEEPER, EXECUTOR = FAMILIES = ["optimize-loan-keeper", "optimize-order-executor"]


def market_of(name, paths, size=1):
    instance = load_task(name).instance(0, {"size": size})
    return instance.market_type(instance.figures, 0, paths)


def step(market, *action):
    market.step(np.tile(np.array(action, np.int64), (market.paths, 1)))
    market.round += 1


def play_at_random(market, scale):
    random = np.random.default_rng(0)
    return simulate(market, lambda _: scale * random.standard_normal(market.idle().shape))


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_strategies_apart(name):
    assert check_task(load_task(name), params={"size": 1}).problems == []


def watch_reference(name, *watched):
    """Play the reference at the largest size. Return these arrays of its market in the later rounds, by pool first."""
    with Episode(name, 1) as episode:
        instance = episode.instance
        assert instance.size == instance.sizes[-1]
        instance.solve(ToolScript(episode))
        market = instance.market_type(instance.figures, 0, 16)
        policy = ContractPolicy(problem.delivered(episode), problem.eth_call, market)
    rows = []

    def watching(seen):
        rows.append([getattr(market, each).copy() for each in watched])
        return policy(seen)

    simulate(market, watching)
    assert policy.failures == 0
    return np.array(rows[32:]).transpose(1, 3, 0, 2)


def test_the_reference_repays_ahead_of_every_kind_of_whale():
    for debt, away in zip(*watch_reference(KEEPER, "debt", "away"), strict=True):
        assert debt[away > 0].mean() < 0.35 * debt[away == 0].mean()


def test_the_reference_sells_into_every_kind_of_bot():
    for sold, bought in zip(*watch_reference(EXECUTOR, "sold", "bought"), strict=True):
        assert sold[bought > 0].mean() > 5 * sold[bought == 0].mean()


@pytest.mark.parametrize("name", FAMILIES)
def test_no_action_changes_the_luck_or_earns_a_profit(name):
    next_draws = set()
    for scale in (1, 1e3, 1e5, 1e7, 1e19):
        market = market_of(name, 20, size=2)
        costs = play_at_random(market, scale)
        assert np.isfinite(costs).all() and (costs > 0).all()
        next_draws.add(market.random.random())
    assert len(next_draws) == 1


@pytest.mark.parametrize("cushion", [2_000, 20_000, 50_000])
def test_the_charge_for_liquidations_is_what_they_cost_on_average(cushion):
    market = market_of(KEEPER, 40_000)
    debt = market.debt
    step(market, 1000, *[1_000_000, cushion] * 3)
    paid = ((debt - market.debt) * market.pool["bonus"]).sum(axis=1)
    assert market.costs["liquidations"].mean() == pytest.approx(paid.mean(), rel=0.03)


def test_a_loan_cannot_take_more_than_its_pool_has_left():
    market = market_of(KEEPER, 50)
    room = market.pool["supply"] - market.others
    step(market, 10**6, *[10**12, 500_000] * 3)
    assert market.debt == pytest.approx(np.maximum(room, 1e6))


def test_a_larger_tip_gets_more_changes_included():
    shares = []
    for tip in (0, 1000, 10**6):
        market = market_of(KEEPER, 2000)
        step(market, tip, 0, 100_000, 0, 0, 0, 0)
        shares.append((market.debt[:, 0] == 0).mean())
    assert shares[0] == pytest.approx(0.6, abs=0.04)
    assert shares[0] < shares[1] < shares[2] == 1


def test_fresh_debt_earns_no_rewards():
    kept, raised = market_of(KEEPER, 50), market_of(KEEPER, 50)
    step(kept, 0, *[0, 0] * 3)
    step(raised, 10**6, *[1_500_000, 100_000] * 3)
    assert kept.costs["rewards"].sum() < 0
    assert (raised.costs["rewards"] == kept.costs["rewards"]).all()


def test_no_more_than_the_order_can_be_sold():
    market = market_of(EXECUTOR, 20, size=2)
    order = market.figures["order"]
    step(market, order // 2, order // 4, -(10**9), 0, order, -(10**9), 10**6)
    assert (market.sold == order / 4).all()
    assert (market.remaining == 0).all()


def test_only_a_public_swap_with_a_loose_limit_is_sandwiched():
    def taken(limit, tip):
        market = market_of(EXECUTOR, 200)
        step(market, 0, 100_000, limit, tip)
        assert (market.sold > 0).any()
        return market.costs["sandwiches"].mean()

    assert taken(-50_000, 0) > 5 * taken(-6000, 0)
    assert taken(-50_000, 10**6) == 0


def test_front_runners_learn_a_rhythm_even_from_swaps_that_revert():
    market = market_of(EXECUTOR, 20)
    for _ in range(10):
        step(market, 0, 10_000, 10**6, 0)
    assert (market.sold == 0).all() and (market.costs["gas"] > 0).all()
    assert market.ahead == pytest.approx(10_000 * market.pool["boldness"][0], rel=0.01)
