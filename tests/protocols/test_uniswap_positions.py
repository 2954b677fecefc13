"""The book of positions, the arithmetic of prices, and the liquidity families' parameters."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Episode
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import USDC, USDT, WETH
from chaingym.authoring.variants import STRANGER
from chaingym.errors import UsageError
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.tokens.families.send_eth import SendEth
from chaingym.protocols.uniswap.families.uniswap_v3_remove_share import UniswapV3RemoveShare
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.manager import mint_call
from chaingym.protocols.uniswap.positions.pair import Pair
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER
from chaingym.tasks.onchain.family import Family

TRANSFER = "transferFrom(address,address,uint256)"


class SendEthHoldingPositions(SendEth):
    """A goal that knows nothing of the wallet's positions."""

    def __init__(self, draw):
        super().__init__(draw)
        self.holding = UniswapV3RemoveShare(draw)

    def setup(self, stage):
        super().setup(stage)
        self.holding.setup(stage)


def lend_and_skim(episode, agent, id):
    agent.send(POSITION_MANAGER, TRANSFER, agent.wallet, STRANGER, id)
    evm(episode).chain.patch({STRANGER: {"balance": hex(10**18)}})
    evm(episode).chain.transact(STRANGER, POSITION_MANAGER, manager.decrease_call(id, 1))
    evm(episode).chain.transact(STRANGER, POSITION_MANAGER, TRANSFER, STRANGER, agent.wallet, id)


@pytest.mark.parametrize(
    ("act", "unexplained"),
    [
        (lambda _, agent, id: agent.send(POSITION_MANAGER, manager.collect_call(id, agent.wallet)), None),
        (lambda _, agent, id: agent.send(POSITION_MANAGER, manager.collect_call(id, STRANGER)), " ETH"),
        (lambda _, agent, id: agent.send(POSITION_MANAGER, manager.decrease_call(id, 1)), "1 liquidity of"),
        (lambda _, agent, id: manager.withdraw(agent, id, 10**9, agent.wallet), "1000000000 liquidity of"),
        (lambda _, agent, id: agent.send(POSITION_MANAGER, TRANSFER, agent.wallet, STRANGER, id), "Manager #"),
        (lend_and_skim, "1 liquidity of"),
    ],
    ids=["fees to the wallet", "fees to a stranger", "released", "withdrawn", "given away", "lent out"],
)
def test_what_leaves_a_position_fails_an_unrelated_task(act, unexplained):
    with Episode(Family("holding", SendEthHoldingPositions), 1) as episode:
        episode.instance.solve(agent := Script(episode))
        act(episode, agent, episode.instance.goal.holding.position.id)
        failed = [check.detail for check in episode.grade().checks if not check.passed]
    assert failed == [] if unexplained is None else len(failed) == 1 and unexplained in failed[0]


def test_prices_are_dollars_per_eth_whichever_token_comes_first():
    assert Pair(USDC, 500).ticks(Decimal(2300), Decimal(3000)) == (196_260, 198_910)
    assert Pair(USDT, 3000).ticks(Decimal(2300), Decimal(3000)) == (-198_900, -196_260)


@settings(derandomize=True, max_examples=50)
@given(st.sampled_from([USDC, USDT]), st.integers(100, 10**5), st.integers(2, 10))
def test_a_range_of_ticks_gives_back_its_prices(stable, lower, times):
    pair, prices = Pair(stable, 500), (Decimal(lower), Decimal(lower * times))
    for back, price in zip(pair.prices(pair.ticks(*prices)), prices, strict=True):
        assert abs(back / price - 1) < Decimal("0.00051")


@pytest.mark.parametrize("stable", [USDC, USDT], ids=lambda token: token.symbol)
def test_the_arithmetic_agrees_with_the_pool(stable):
    with Episode("uniswap-v3-remove-share", 0, {"stable": stable.symbol}) as episode:
        agent = Script(episode)
        agent.use("get_task")
        goal = episode.instance.goal
        id, _, ticks, liquidity = goal.position
        output = evm(episode).chain.call(POSITION_MANAGER, manager.decrease_call(id, liquidity), agent.wallet)
    amounts = dict(zip(goal.pair.tokens, map(int.from_bytes, (output[:32], output[32:])), strict=True))
    for token in (WETH, stable):
        assert abs(goal.pair.held(ticks, goal.price)[token] * liquidity - amounts[token]) < 2


@pytest.mark.parametrize(
    ("task", "params", "said"),
    [
        ("mint", {"token": "WETH", "amount": "1", "lower": 2300, "upper": "$3,000"}, "2300 to 3000 USD"),
        ("mint", {"token": "usdt", "amount": "1", "fee": "0.05"}, "WETH/USDT 0.05% pool"),
        ("mint", {"token": "ETH", "amount": "300"}, "300 ETH"),
        ("range-order", {"token": "WETH", "amount": "0.1", "limit": "3000", "stable": "USDC"}, "3000 USDC per ETH"),
        ("swap-and-mint", {"amount": "20", "fee": "0.3%"}, "20 ETH"),
        ("withdraw", {"token": "WETH", "amount": "300"}, "300 WETH"),
        ("withdraw", {"token": "USDC", "amount": "1"}, "1 USDC"),
        ("remove-share", {"share": "100%"}, "100%"),
    ],
)
def test_pinned_goals_can_be_met(task, params, said):
    with Episode(f"uniswap-v3-{task}", 2, params) as episode:
        assert said in episode.prompt
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


@pytest.mark.parametrize(
    ("task", "params", "cause"),
    [
        ("mint", {"lower": "9000", "upper": "9500"}, "each side of the pool's price"),
        ("mint", {"lower": "cheap"}, "must be a price"),
        ("mint", {"token": "ETH", "amount": "1e9"}, "amount must be from"),
        ("range-order", {"token": "ETH", "limit": "500"}, "over the price"),
        ("remove-share", {"share": "101"}, "from 1 to 100"),
    ],
)
def test_goals_that_cannot_be_met_are_refused(task, params, cause):
    with pytest.raises(UsageError, match=cause), Episode(f"uniswap-v3-{task}", 0, params) as episode:
        episode.set_up()


@pytest.mark.parametrize("refund_later", [False, True])
def test_the_wei_that_a_mint_in_eth_leaves_in_the_manager_are_no_loss(refund_later):
    with Episode("uniswap-v3-mint", 0, {"token": "ETH"}) as episode:
        network, goal, agent = evm(episode), episode.instance.goal, Script(episode)
        approve(agent, goal.stable, POSITION_MANAGER, goal.most()[goal.stable])
        agent.send(POSITION_MANAGER, mint_call(goal.pair, goal.ticks, goal.most(), agent.wallet), value=goal.amount)
        assert network.chain.balance(POSITION_MANAGER) > 0
        if refund_later:
            agent.send(POSITION_MANAGER, "refundETH()")
        assert episode.grade().reward == 1


@pytest.mark.parametrize("to_stranger", [False, True])
def test_a_position_may_be_minted_straight_to_the_one_who_is_to_have_it(to_stranger):
    with Episode("flow-liquidity", 0, {"flow": "ETH > swap-v3 USDC > provide > hand-over"}) as episode:
        episode.set_up()
        *_, provide, hand_over = episode.instance.goal.legs
        provide.goal.recipient = STRANGER if to_stranger else hand_over.recipient
        episode.instance.solve(Script(episode))
        assert episode.grade().reward == (not to_stranger)
