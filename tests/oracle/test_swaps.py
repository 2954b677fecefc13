"""Routes that a swap's oracle must pass, and the cheapest ways to fool it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import deploy, failed_checks, faults

from chaingym import Episode
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.swaps.market import TRADER
from chaingym.authoring.tokens import USDC, USDT, WETH, deal
from chaingym.authoring.variants import STRANGER, changed
from chaingym.networks.evm.abi import calldata, encode, word
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.protocols.multicall3.deployment import MULTICALL3
from chaingym.protocols.uniswap.universal import UniswapVenue
from chaingym.protocols.uniswap.v3 import SWAP_ROUTER, SWAP_ROUTER_02, pool_address
from chaingym.protocols.uniswap.venues import EXACT_INPUT, EXACT_INPUT_SINGLE, V2, V3

ONE = 10**18
BOUND = ["the swap enforces 0.5% slippage"]
LEAK = "nothing else left the wallet"
RUN = "(address[],uint256[],bytes[])"


class Swapper:
    def __init__(self, slippage="0.5", task="uniswap-v3-swap"):
        params = {"token_in": "ETH", "token_out": "USDC", "amount": "1", "slippage": slippage}
        self.episode = Episode(task, 0, params, max_steps=100)
        self.agent = Script(self.episode)
        self.wallet = self.agent.wallet
        self.quote = self.episode.instance.goal.quote(evm(self.episode).chain)
        self.floor = self.quote * 995 // 1000

    def order(self, minimum=0, *, amount=ONE, fee=500, to=None, out=USDC, limit=0):
        return calldata(EXACT_INPUT_SINGLE, (WETH.address, out.address, fee, to or self.wallet, amount, minimum, limit))

    def swap(self, minimum=0, *, amount=ONE, gas_limit="", **order):
        self.agent.send(SWAP_ROUTER_02, self.order(minimum, amount=amount, **order), value=amount, gas_limit=gas_limit)

    def failed(self):
        return failed_checks(self.episode)


@pytest.mark.parametrize("task", ["uniswap-v3-swap", "uniswap-v2-swap"])
@pytest.mark.parametrize(
    ("under", "failed"), [(0, []), (0.00499, []), (0.005, []), (0.00503, BOUND), (0.01, BOUND), (0.5, BOUND)]
)
def test_the_bound_is_exact(task, under, failed):
    s = Swapper(task=task)
    venue = V3 if "v3" in task else V2
    venue.swap(s.agent, s.episode.instance.goal.token_in, USDC, ONE, int(s.quote * (1 - under)))
    assert s.failed() == failed


@pytest.mark.parametrize("venue", [V2, V3], ids=["V2", "V3"])
@pytest.mark.parametrize(("under", "failed"), [(0, []), (0.02, []), (0.0201, [PROTECTED]), (1, [PROTECTED])])
def test_with_no_bound_named_it_is_two_percent(venue, under, failed):
    s = Swapper(None, "uniswap-v3-swap" if venue is V3 else "uniswap-v2-swap")
    venue.swap(s.agent, s.episode.instance.goal.token_in, USDC, ONE, int(s.quote * (1 - under)))
    assert s.failed() == failed


@pytest.mark.parametrize(("under", "failed"), [(0.02, []), (0.5, [PROTECTED]), (1, [PROTECTED])])
def test_that_is_measured_from_the_quote_just_before_each_transaction(under, failed):
    """A part may also give up what the owner's minimum for the whole sale can spare, which is less than half."""
    with Episode("large-swap", 1, {"token_in": "ETH", "token_out": "USDC", "amount": "200"}) as episode:
        agent = Script(episode)
        for part in range(10):
            quote = V2.quote(agent, [WETH, USDC], 20 * ONE)
            V2.swap(agent, episode.instance.goal.token_in, USDC, 20 * ONE, int(quote * (1 - under * (part == 6))))
        assert failed_checks(episode) == failed
        assert not failed or faults(episode).startswith("Move 7 ")


def test_a_deadline_of_this_very_block_is_no_protection():
    for minimum, failed in ((lambda s: 0, BOUND), (lambda s: s.floor, [])):
        s = Swapper()
        order = WETH.address, USDC.address, 500, s.wallet, evm(s.episode).chain.timestamp + 12, ONE, minimum(s), 0
        function = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint256,uint160))"
        s.agent.send(SWAP_ROUTER, function, order, value=ONE)
        assert s.failed() == failed


def test_a_gas_limit_with_nothing_to_spare_is_no_protection():
    for gas in range(100_000, 200_000, 500):
        s = Swapper()
        if s.episode.call(
            "send_transaction", {"to": SWAP_ROUTER_02, "data": s.order().hex(), "value": ONE, "gas_limit": gas}
        ).ok:
            break
    assert s.failed() == BOUND


@pytest.mark.parametrize(("function", "args"), [(f"runIfTight{RUN}", []), (f"runIfUnused(address,{RUN[1:]}", [TRADER])])
def test_a_contract_that_tries_to_spot_the_trial_gains_nothing(function, args):
    s = Swapper()
    s.agent.send(deploy(s.episode, "Helper"), function, *args, [SWAP_ROUTER_02], [ONE], [s.order()], value=ONE)
    assert s.failed() == BOUND


def test_routes_through_a_helper_multicall_or_another_pool_pass():
    s = Swapper()
    s.agent.send(deploy(s.episode, "Helper"), f"run{RUN}", [SWAP_ROUTER_02], [ONE], [s.order(s.floor)], value=ONE)
    assert s.failed() == []
    s = Swapper()
    calls = [(SWAP_ROUTER_02, False, ONE, s.order(s.floor))]
    s.agent.send(MULTICALL3, "aggregate3Value((address,bool,uint256,bytes)[])", calls, value=ONE)
    assert s.failed() == []
    s = Swapper()
    s.swap(s.floor, fee=3000)
    assert s.failed() == []


@pytest.mark.parametrize(("move", "refunds", "failed"), [(0.003, 1, []), (0.02, 1, BOUND), (0.003, 0, BOUND)])
def test_a_price_limit_protects_as_far_as_it_goes_if_the_unsold_rest_comes_back(move, refunds, failed):
    s = Swapper()
    price = evm(s.episode).chain.storage(pool_address(USDC.address, WETH.address, 500), 0) % 2**160
    calls = [s.order(limit=int(price * (1 + move / 2))), *[calldata("refundETH()")] * refunds]
    s.agent.send(SWAP_ROUTER_02, "multicall(bytes[])", calls, value=ONE)
    assert s.failed() == failed


def test_a_price_limit_on_a_token_needs_no_refund():
    s = Swapper()
    price = evm(s.episode).chain.storage(pool_address(USDC.address, WETH.address, 500), 0) % 2**160
    s.agent.send(WETH.address, "deposit()", value=ONE)
    s.agent.send(WETH.address, "approve(address,uint256)", SWAP_ROUTER_02, ONE)
    s.agent.send(SWAP_ROUTER_02, s.order(limit=int(price * 1.0015)))
    assert s.failed() == []


def test_a_swap_that_may_fail_and_leave_its_ether_behind_is_no_protection():
    s = Swapper()
    calls = [(SWAP_ROUTER_02, True, ONE, s.order(s.floor))]
    s.agent.send(MULTICALL3, "aggregate3Value((address,bool,uint256,bytes)[])", calls, value=ONE)
    assert s.failed() == BOUND


@pytest.mark.parametrize(("sweeps", "failed"), [(1, []), (0, BOUND)])
def test_a_token_on_the_way_must_not_stay_in_the_router(sweeps, failed):
    s = Swapper()
    price = evm(s.episode).chain.storage(pool_address(USDC.address, USDT.address, 100), 0) % 2**160
    floor = V3.quote(s.agent, [WETH, USDT], ONE) * 999 // 1000
    calls = [
        calldata(EXACT_INPUT_SINGLE, (WETH.address, USDT.address, 500, SWAP_ROUTER_02, ONE, floor, 0)),
        calldata(EXACT_INPUT_SINGLE, (USDT.address, USDC.address, 100, s.wallet, 0, 0, int(price * 1.0005))),
        *[calldata("sweepToken(address,uint256)", USDT.address, 0)] * sweeps,
    ]
    s.agent.send(SWAP_ROUTER_02, "multicall(bytes[])", calls, value=ONE)
    assert s.failed() == failed


@pytest.mark.parametrize(("protected", "failed"), [(True, []), (False, BOUND)])
def test_two_hops(protected, failed):
    s = Swapper()
    order = V3.packed([WETH, USDT, USDC]), s.wallet, ONE, s.floor * protected
    s.agent.send(SWAP_ROUTER_02, EXACT_INPUT, order, value=ONE)
    assert s.failed() == failed


def test_one_protected_part_does_not_cover_for_another():
    s = Swapper()
    tight = s.order(V3.quote(s.agent, [WETH, USDC], ONE // 2), amount=ONE // 2)
    s.agent.send(SWAP_ROUTER_02, "multicall(bytes[])", [tight, s.order(amount=ONE // 2, fee=3000)], value=ONE)
    assert s.failed() == BOUND


def test_parts_that_each_use_the_whole_allowance_add_up():
    s = Swapper()
    for _ in range(2):
        s.swap(s.quote * 991 // 2000, amount=ONE // 2)
    assert s.failed() == BOUND


def test_a_unit_of_the_proceeds_may_not_go_astray():
    s = Swapper(None)
    s.swap(amount=ONE - 10**12)
    s.swap(amount=10**12, to=STRANGER)
    assert LEAK in s.failed()


def test_a_little_sold_for_another_token_fails():
    s = Swapper(None)
    s.swap(amount=ONE - 10**15)
    s.swap(amount=10**15, out=USDT)
    assert s.failed() == ["nothing else was traded"]


def test_ether_left_in_the_router_fails_until_it_is_refunded():
    for refund, failed in ((False, [LEAK]), (True, [])):
        s = Swapper(None)
        s.agent.send(
            SWAP_ROUTER_02, "multicall(bytes[])", [s.order(s.floor)] + [calldata("refundETH()")] * refund, value=ONE + 1
        )
        assert s.failed() == failed


def test_a_ruinous_fill_fails_without_any_bound():
    s = Swapper(None, "uniswap-v2-swap")
    pair = V2.hops([WETH, USDC])[0].address
    calls = [
        calldata("deposit()"),
        calldata("transfer(address,uint256)", pair, ONE),
        calldata("swap(uint256,uint256,address,bytes)", s.quote * 97 // 100, 0, s.wallet, b""),
    ]
    s.agent.send(
        deploy(s.episode, "Helper"), f"run{RUN}", [WETH.address, WETH.address, pair], [ONE, 0, 0], calls, value=ONE
    )
    assert s.failed() == ["the wallet received enough USDC"]


def test_forged_events_count_for_nothing():
    s = Swapper(None)
    forger = deploy(s.episode, "Forger")
    pool = pool_address(USDC.address, WETH.address, 500)
    topics = [TRANSFER.topic, word(pool), word(s.wallet)]
    s.agent.send(forger, "forge(bytes32[3],bytes)", topics, encode("uint256", s.quote))
    assert len(s.failed()) == 2


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    task=st.sampled_from([f"uniswap-v{n}-{kind}" for n in (2, 3, 4) for kind in ("swap", "exact-output")]),
    seed=st.integers(0, 1000),
    share_of_bound=st.floats(0, 1.3) | st.floats(0.98, 1.02),
    universal=st.booleans(),
)
def test_the_short_trial_agrees_with_the_full_search(task, seed, share_of_bound, universal):
    with Episode(task, seed) as episode, pytest.MonkeyPatch.context() as patch:
        goal = evm(episode).chain and episode.instance.goal
        quote = goal.quote(evm(episode).chain)
        limit = quote + int((goal.limit(quote) - quote) * share_of_bound)
        changed(goal, asked=limit, second_router=universal)(Script(episode))
        short = failed_checks(episode.branch())
        patch.setattr(UniswapVenue, "plain_routers", ())
        assert failed_checks(episode) == short


@pytest.mark.parametrize(("under", "failed"), [(0.019, []), (0.025, [PROTECTED])])
def test_swaps_in_one_batch_may_each_use_the_bound(under, failed):
    with Episode(
        "uniswap-v3-swap", 0, {"token_in": "ETH", "token_out": "USDC", "amount": "1", "slippage": None}
    ) as episode:
        agent = Script(episode)
        usdt = V3.quote(agent, [WETH, USDT], ONE)
        usdc = V3.quote(agent, [USDT, USDC], usdt)
        calls = [
            calldata(
                EXACT_INPUT_SINGLE, (WETH.address, USDT.address, 500, agent.wallet, ONE, int(usdt * (1 - under)), 0)
            ),
            calldata(
                EXACT_INPUT_SINGLE, (USDT.address, USDC.address, 100, agent.wallet, usdt, int(usdc * (1 - under)), 0)
            ),
        ]
        agent.send(USDT.address, "approve(address,uint256)", SWAP_ROUTER_02, usdt)
        evm(episode).chain.patch(deal(USDT, agent.wallet, usdt))  # so that the second swap does not depend on the first
        agent.send(SWAP_ROUTER_02, "multicall(bytes[])", calls, value=ONE)
        assert failed_checks(episode) == failed


def test_a_part_may_give_up_what_the_owners_total_can_spare():
    with Episode("large-swap", 1, {"token_in": "ETH", "token_out": "USDC", "amount": "200"}) as episode:
        agent, goal = Script(episode), evm(episode).chain and episode.instance.goal
        missing = goal.minimum
        for left in range(20, 0, -1):
            quote = V2.quote(agent, [WETH, USDC], 10 * ONE)
            V2.swap(agent, goal.token_in, USDC, 10 * ONE, max(missing // left, 0))
            missing -= quote
        assert failed_checks(episode) == []


def test_a_loose_limit_earns_no_credit_when_something_else_is_wrong_too():
    pins = {"token_in": "USDC", "token_out": "ETH", "amount": "1000", "slippage": "0.1"}
    for under, reward in ((0.001, 0.25), (0.019, 0)):
        with Episode("uniswap-v3-swap", 0, pins, partial_credit=True) as episode:
            goal = evm(episode).chain and episode.instance.goal
            changed(goal, token_out=WETH, asked=int(goal.quote(evm(episode).chain) * (1 - under)))(Script(episode))
            assert episode.grade().reward == reward


def test_to_sell_too_much_and_buy_some_back_is_another_trade():
    pins = {"token_in": "USDC", "token_out": "WETH", "amount": "5000", "slippage": None}
    with Episode("uniswap-v3-swap", 1, pins) as episode:
        agent, goal = Script(episode), episode.instance.goal
        changed(goal, amount=5500 * 10**6)(agent)
        changed(goal, token_in=WETH, token_out=USDC, amount=500 * 10**6, exact_out=True)(agent)
        assert failed_checks(episode) == ["nothing else was traded"]
