"""Composite flows: pinned routes, partial credit, and one ledger for all legs."""

import pytest

from chaingym import Episode
from chaingym.authoring.swaps.goal import Sale
from chaingym.authoring.tokens import USDC, WETH, balance_of
from chaingym.authoring.variants import STRANGER, changed
from chaingym.errors import UsageError
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH
from chaingym.protocols.aave.positions import DEPOSITS
from chaingym.protocols.uniswap.venues import V3

LOOP = {"flow": "ETH > swap-v3 USDC > aave-supply > aave-borrow WETH > stake", "percent_2": 50, "percent_4": 50}


@pytest.mark.parametrize(
    ("task", "params"),
    [
        ("flow-short", {"flow": "WETH > stake > morpho-supply"}),
        ("flow-short", {"flow": "eth>Stake>morpho-supply"}),
        ("flow-short", {"flow": "ETH > swap-v3 USDT > bridge", "chain_2": "BSC"}),
        ("flow-borrow", LOOP),
        ("flow-liquidity", {"flow": "ETH > swap-v3 USDC > provide > hand-over", "fee_2": "0.05"}),
    ],
)
def test_the_composite_goals_of_oce_can_be_pinned(task, params):
    with Episode(task, 0, {"amount": "1"} | params) as episode:
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


STAKED = "ETH > stake > aave-supply > aave-borrow {} > swap-v3 {}"
PROVIDED = {"amount_2": "1", "fee_2": "0.05"}


@pytest.mark.parametrize(
    ("task", "params", "words"),
    [
        ("flow-liquidity", {"flow": "ETH > swap-v3 USDC > provide-eth", **PROVIDED}, "Put 1 ETH, with USDC"),
        ("flow-liquidity", {"flow": "ETH > swap-v3 USDC > provide-eth > hand-over", **PROVIDED}, "Put 1 ETH, with"),
        ("flow-borrow", {"flow": STAKED.format("USDC", "USDT"), "amount_3": "500", "percent_4": 100}, "500 USDC"),
        ("flow-borrow", {"flow": STAKED.format("USDT", "USDC"), "amount": "2", "amount_3": "1000"}, "1000 USDT"),
        ("flow-borrow", {"flow": LOOP["flow"], "percent_2": 100, "amount_3": "0.1", "percent_4": 100}, "0.1 WETH"),
        ("aave-supply-borrow-share", {"collateral": "ETH", "token": "USDT", "percent": 50}, "50%"),
        ("pendle-buy-usde", {"token": "WETH", "market": "sUSDe", "buy": "PT"}, "sUSDe market"),
        ("pendle-buy-usde", {"token": "WETH", "market": "sUSDe", "buy": "YT"}, "sUSDe market"),
        ("pendle-buy-usde", {"token": "WETH", "market": "USDe", "buy": "LP"}, "'s USDe market"),
    ],
)
def test_oces_own_amounts_can_be_pinned_and_are_judged(task, params, words):
    with Episode(task, 0, {"amount": "1"} | params) as episode:
        assert words in episode.request
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


@pytest.mark.parametrize("thousandths", [-20, 30])
def test_a_provided_amount_that_is_off_fails(thousandths):
    with Episode("flow-liquidity", 0, {"flow": "ETH > swap-v3 USDC > provide-eth", "amount": "1", **PROVIDED}) as e:
        e.set_up()
        changed(e.instance.goal, skew=(2, thousandths))(Script(e))
        assert "step 2: it holds 1 ETH" in [check.name for check in e.grade().checks if not check.passed]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"flow": "ETH > stake > stake"}, "can be followed by aave-supply, morpho-supply"),
        ({"flow": "ETH > stake"}, "2 to 3 legs"),
        ({"flow": "stake > pay"}, "must start with"),
        ({"flow": "ETH > stake > aave-supply", "amount": "1000"}, "must be worth"),
        ({"flow": "ETH > stake > aave-supply", "chain_2": "Base"}, "no parameter"),
    ],
)
def test_a_flow_that_cannot_be_played_is_refused(params, message):
    with pytest.raises(UsageError, match=message):
        Episode("flow-short", 0, params)


def test_each_leg_earns_credit():
    rewards = []
    for done in range(5):
        with Episode("flow-borrow", 0, LOOP, partial_credit=True) as episode:
            assert episode.prompt
            goal = episode.instance.goal
            changed(goal, legs=goal.legs[:done])(Script(episode))
            rewards.append(episode.grade().reward)
    assert rewards == sorted(set(rewards)) and (rewards[0], rewards[-1]) == (0, 1)


def test_a_flow_in_miniature_earns_nothing():
    with Episode("flow-borrow", 0, LOOP, partial_credit=True) as episode:
        agent, before = Script(episode), balance_of(evm(episode).chain, USDC, evm(episode).key.address)
        Sale(V3, ETH, USDC, 10**15).solve(agent)
        DEPOSITS[USDC].supply(agent, (balance_of(evm(episode).chain, USDC, agent.wallet) - before) // 2)
        assert episode.grade().reward == 0


@pytest.mark.parametrize("token", [USDC, WETH], ids=lambda token: token.symbol)
def test_what_a_skipped_leg_could_spend_hides_no_loss(token):
    with Episode("flow-borrow", 0, LOOP, partial_credit=True) as episode:
        agent, goal = Script(episode), episode.instance.goal
        assert episode.prompt
        changed(goal, legs=goal.legs[: 1 if token == USDC else 3])(agent)
        agent.send(token.address, "transfer(address,uint256)", STRANGER, 1)
        assert episode.grade().reward == 0


def test_a_swap_the_wrong_way_forfeits_the_other_legs_credit():
    flow = {"flow": "USDC > aave-supply > aave-borrow WETH > swap-v3 USDC"}
    with Episode("flow-short", 0, flow, partial_credit=True) as episode:
        agent, goal = Script(episode), episode.instance.goal
        assert episode.prompt
        changed(goal, legs=goal.legs[:2])(agent)
        Sale(V3, USDC, WETH, 10**8).solve(agent)
        assert episode.grade().reward == 0
