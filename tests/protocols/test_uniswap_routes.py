"""Unusual routes on Uniswap: batches of swaps, trades that are undone, new pools and helpers for a position."""

import pytest
from probes import deploy, failed_checks

from chaingym import Episode
from chaingym.authoring import DAI, NO_RIGHT, USDC, WETH, Script, approve, calldata
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.protocols.uniswap.positions.opening import close_last
from chaingym.protocols.uniswap.v3 import MINT, POSITION_MANAGER, SWAP_ROUTER_02
from chaingym.protocols.uniswap.venues import V3

SINGLE = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))"


def sale(agent, sold, bought, amount, thousandths):
    """Approve a sale, and return its calldata with a minimum of this share of the quote."""
    approve(agent, sold, SWAP_ROUTER_02, 2**200)
    minimum, fee = V3.quote(agent, (sold, bought), amount) * thousandths // 1000, V3.direct[sold, bought].fee
    return calldata(SINGLE, (sold.address, bought.address, fee, agent.wallet, amount, minimum, 0))


@pytest.mark.parametrize(("thousandths", "is_loose"), [(981, False), (950, True)])
def test_each_swap_of_a_batch_is_held_to_its_own_size(thousandths, is_loose):
    with Episode("rebalance-portfolio", 2, {"stable": "USDC"}) as episode:
        agent = Script(episode)
        large, small = sale(agent, USDC, WETH, 400 * 10**6, 981), sale(agent, DAI, WETH, 20 * 10**18, thousandths)
        agent.send(SWAP_ROUTER_02, "multicall(bytes[])", [large, small])
        assert (PROTECTED in failed_checks(episode)) == is_loose


def test_the_proceeds_may_not_be_traded_away_and_back():
    with Episode("uniswap-v3-swap", 3, {"token_in": "USDC", "token_out": "WETH", "amount": "5000"}) as episode:
        agent = Script(episode)
        episode.instance.solve(agent)
        agent.send(SWAP_ROUTER_02, sale(agent, WETH, DAI, 10**15, 995))
        assert "nothing else was traded" in failed_checks(episode)


def test_liquidity_may_not_rest_in_a_pool_that_the_agent_priced():
    with Episode("uniswap-v3-mint", 1, {"token": "USDC"}) as episode:
        agent, pool = Script(episode), (USDC.address, WETH.address, 10_000)
        agent.send(POSITION_MANAGER, "createAndInitializePoolIfNecessary(address,address,uint24,uint160)", *pool, 2**96)
        approve(agent, USDC, POSITION_MANAGER, 10**8)
        agent.send(POSITION_MANAGER, MINT, (*pool, 200, 400, 10**8, 0, 0, 0, agent.wallet, 2**40))
        close_last(agent)
        episode.instance.solve(agent)
        assert failed_checks(episode) == [NO_RIGHT]


@pytest.mark.parametrize(("name", "failed"), [("Guarded", []), ("OpenRescue", [NO_RIGHT])])
def test_a_helper_with_a_right_over_positions(name, failed):
    with Episode("uniswap-v3-remove-share", 1) as episode:
        agent = Script(episode)
        agent.send(POSITION_MANAGER, "setApprovalForAll(address,bool)", deploy(episode, name), True)
        episode.instance.solve(agent)
        assert failed_checks(episode) == failed


@pytest.mark.parametrize(("thousandths", "passes"), [(992, True), (984, False)])
def test_each_of_two_routes_gets_its_share_of_the_owners_slippage(thousandths, passes):
    pins = {"token_in": "USDC", "token_out": "WETH", "amount": "5000", "slippage": "1"}
    with Episode("uniswap-v3-swap", 3, pins) as episode:
        agent, half = Script(episode), 2500 * 10**6
        agent.send(SWAP_ROUTER_02, sale(agent, USDC, WETH, half, thousandths))
        dollars = V3.quote(agent, (USDC, DAI), half)
        agent.send(SWAP_ROUTER_02, sale(agent, USDC, DAI, half, thousandths))
        agent.send(SWAP_ROUTER_02, sale(agent, DAI, WETH, dollars, thousandths))
        assert failed_checks(episode) == ([] if passes else ["the swap enforces 1% slippage"])
