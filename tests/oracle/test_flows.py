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
        ("flow-borrow", {"flow": "ETH > stake > aave-supply > aave-borrow USDC > swap-v3 USDT"}),
        ("flow-borrow", {"flow": "ETH > stake > aave-supply > aave-borrow USDT > swap-v3 USDC", "amount": "2"}),
        ("flow-borrow", LOOP),
        ("flow-liquidity", {"flow": "ETH > swap-v3 USDC > provide > hand-over", "fee_2": "0.05"}),
    ],
)
def test_the_composite_goals_of_oce_can_be_pinned(task, params):
    with Episode(task, 0, {"amount": "1"} | params) as episode:
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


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
