"""The basket exit and the liquidation run: their scores against the prompts' rules, and their references."""

from fractions import Fraction

import pytest

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.tasks.optimize.settlement.desk import DESK, SETTLE


def score_of(episode, plan):
    """Return a plan's score in dollars, without settling it."""
    return evm(episode).chain.read(DESK, f"{SETTLE}(uint256)", plan, sender=episode.wallet.lower()) / 10**6


def reference_score(name, seed, size):
    with Episode(f"optimize-{name}", seed, {"size": size}) as first, first.rehearsal() as episode:
        plain = score_of(episode, episode.instance.plain_plan())
        episode.instance.solve(ToolScript(episode))
        return episode.grade().quantity.value, plain


def test_a_shortfall_is_the_market_value_less_the_cash_the_bids_and_the_proceeds():
    with Episode("optimize-basket-exit", 0, {"size": 5}) as episode:
        data, amount = episode.instance.data(), 10**9
        assert data["pools"][0]["tokens"] == (1, 0)
        tokens, usdc = data["pools"][0]["reserves"]
        proceeds = 997 * amount * usdc // (1000 * tokens + 997 * amount)
        cash = data["tokens"][0]["balance"] + data["dealers"][0]["bid"] + proceeds
        plan = [*episode.instance.plain_plan(), 0, 0, amount]
        assert score_of(episode, plan) == (data["market_value"] - cash) / 10**6


def test_a_plan_can_use_every_pool_and_all_its_dealers_at_the_largest_size():
    with Episode("optimize-basket-exit", 0, {"size": 3}) as smallest:
        size = smallest.instance.sizes[-1]
    with Episode("optimize-basket-exit", 0, {"size": size}) as first, first.rehearsal() as episode:
        problem = episode.instance
        plan = [int(index < problem.max_dealers) for index in range(len(problem.dealers))]
        for pool in range(len(problem.pools)):
            plan += [pool, 0, 10**8]
        Script(ToolScript(episode).player).send(DESK, SETTLE, plan, gas_limit="30000000")
        assert episode.grade().outcome == "pass"


@pytest.mark.parametrize("size", [6, 24])
def test_the_exit_reference_leaves_a_tiny_share_of_the_position(size):
    reference, plain = reference_score("basket-exit", 1, size)
    assert 0 < reference < plain / 2000


def test_a_liquidation_earns_what_the_prompt_says():
    with Episode("optimize-liquidation-run", 0, {"size": 5}) as episode:
        data, amount = episode.instance.data(), 10**6
        loan = data["loans"][0]
        debt, collateral = (data["tokens"][loan[side]] for side in ("debt_token", "collateral_token"))
        discount = Fraction(7, 10) + Fraction(3, 10) * Fraction(loan["lltv"], 10**18)
        seized = amount * Fraction(debt["reports"][2], collateral["reports"][5]) / discount
        profit = (seized * collateral["price"] - amount * debt["price"]) / 10**12
        assert score_of(episode, [0, 0, amount, 2, 5]) == pytest.approx(float(profit), abs=1e-4)


def test_the_liquidation_reference_compounds_its_capital():
    reference, plain = reference_score("liquidation-run", 1, 20)
    assert reference > 10 * plain
