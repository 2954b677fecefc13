"""Pendle's market as an agent meets it."""

import pickle

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring import changed
from chaingym.authoring.tokens import balance_of
from chaingym.errors import UsageError
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.lido.deployment import STETH
from chaingym.protocols.pendle.deployment import DAY

TASKS = ["pendle-buy-pt", "pendle-buy-yt", "pendle-add-liquidity"]


def test_lookup_shows_the_whole_router_and_labels_the_stand_in():
    with Episode("pendle-buy-pt") as episode:
        router = episode.call("lookup", {"query": "PendleRouter abi"})
        assert len(router) < episode.options.max_observation_chars - 500
        assert all(name in router for name in ("swapExactTokenForPt", "swapExactTokenForYt", "addLiquiditySingleToken"))
        lines = episode.call("lookup", {"query": "pendle"}).splitlines()
    assert [line.split(":")[0] for line in lines if "stand-in" in line] == ["SY-stETH"]


def test_a_pt_is_worth_one_steth_at_maturity():
    with Episode("pendle-buy-pt", 0, {"token": "ETH", "amount": "1"}) as episode:
        episode.instance.solve(agent := Script(episode))
        market = episode.instance.goal.market
        bought = balance_of(evm(episode).chain, market.pt, agent.wallet)
        evm(episode).chain.wait(market.expiry - evm(episode).chain.timestamp + DAY)
        agent.send(market.pt.address, "transfer(address,uint256)", market.yt.address, bought)
        agent.send(market.yt.address, "redeemPY(address)", market.sy.address)
        shares = balance_of(evm(episode).chain, market.sy, market.sy.address)
        redeem = "redeem(address,uint256,address,uint256,bool)"
        agent.send(market.sy.address, redeem, agent.wallet, shares, STETH.address, 0, True)
        assert bought > 101 * 10**16 and abs(balance_of(evm(episode).chain, STETH, agent.wallet) - bought) < 10


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("amount", ["0.001", "20"])
def test_the_limits_of_the_amount_can_be_met_and_survive_pickling(task, amount):
    with Episode(task, 1, {"token": "wstETH", "amount": amount}) as episode:
        episode.instance.solve(Script(episode))
        with pickle.loads(pickle.dumps(episode)) as moved:
            assert moved.grade().outcome == "pass"


def test_an_amount_that_the_market_cannot_take_is_refused():
    with pytest.raises(UsageError, match=r"from 0\.001 ETH to 20 ETH"):
        Episode("pendle-buy-yt", 0, {"token": "ETH", "amount": "21"})


@pytest.mark.parametrize("task", ["pendle-buy-yt", "pendle-add-liquidity"])
def test_the_wrong_product_earns_no_credit(task):
    with Episode(task, 0, {"token": "WETH"}, partial_credit=True) as episode:
        episode.set_up()
        goal = episode.instance.goal
        changed(goal, function="swapExactTokenForPt", minimum=goal.amount)(Script(episode))
        assert "nothing else was traded" in failed_checks(episode) and episode.grade().reward == 0
