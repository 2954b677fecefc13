"""V4 and the Universal Router, exact outputs, and prices that differ by seed."""

import math
from random import Random

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring.stage import Stage
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.swaps import market
from chaingym.authoring.swaps.venue import DEADLINE, Call, Order
from chaingym.authoring.tokens import ERC20S, USDC, WETH, deal
from chaingym.authoring.variants import STRANGER
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import encode
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap.v4 import POOL_KEY, POOL_MANAGER, UNIVERSAL_ROUTER, pool_id, pool_key
from chaingym.protocols.uniswap.venue_v4 import V4, VENUES
from chaingym.protocols.uniswap.venues import V2, V3
from chaingym.tasks.world import world

EXECUTE = "execute(bytes,bytes[])"
SALE = {"token_in": "USDC", "token_out": "ETH", "amount": "1000", "slippage": "0.5"}
STANDARD = {"token_in": "ETH", "token_out": "USDC", "amount": "1", "slippage": None}


def started(task, params):
    episode = Episode(task, 0, params)
    assert episode.prompt
    return episode, Script(episode), episode.instance.goal


def test_the_main_v4_pool_has_mainnets_id():
    assert pool_id(ETH, USDC, 500) == "0x21c67e77068de97969ba93d4aab21826d33ca12bb9f565d8496e8fda8a82ca27"


@pytest.mark.parametrize(("protected", "failed"), [(True, []), (False, ["the swap enforces 0.5% slippage"])])
def test_a_v4_swap_as_lookup_describes_it_with_a_signed_permit(protected, failed):
    episode, agent, goal = started("uniswap-v4-swap", SALE)
    approve(agent, USDC, PERMIT2, goal.amount)
    details = {"token": "address", "amount": "uint160", "expiration": "uint48", "nonce": "uint48"}
    types = {"PermitSingle": {"details": "PermitDetails", "spender": "address", "sigDeadline": "uint256"}}
    allowed = USDC.address, goal.amount, DEADLINE, 0
    message = {
        "details": dict(zip(details, allowed, strict=True)),
        "spender": UNIVERSAL_ROUTER,
        "sigDeadline": DEADLINE,
    }
    domain = {"name": "Permit2", "chainId": 1, "verifyingContract": PERMIT2}
    signature = agent.sign(domain, types | {"PermitDetails": details}, message)
    permit = encode(
        "((address,uint160,uint48,uint48),address,uint256),bytes", (allowed, UNIVERSAL_ROUTER, DEADLINE), signature
    )
    params = [
        encode(f"({POOL_KEY},bool,uint128,uint128,bytes)", (pool_key(ETH, USDC, 500), False, goal.amount, 0, b"")),
        encode("address,uint256", USDC.address, goal.amount),
        encode("address,uint256", ETH.address, protected * goal.limit(goal.quote(agent))),
    ]
    agent.send(UNIVERSAL_ROUTER, EXECUTE, b"\x0a\x10", [permit, encode("bytes,bytes[]", b"\x06\x0c\x0f", params)])
    assert failed_checks(episode) == failed


def test_an_approval_straight_to_the_universal_router_opens_nothing():
    episode, agent, goal = started("uniswap-v4-swap", SALE)
    approve(agent, USDC, UNIVERSAL_ROUTER, 2**256 - 1)
    chain = evm(episode).chain.altered(deal(ETH, STRANGER, 10**18))
    pulls = {
        b"\x02": encode("address,address,uint160", USDC.address, STRANGER, 1),
        b"\x0d": encode("(address,address,uint160,address)[]", [(agent.wallet, STRANGER, 1, USDC.address)]),
    }
    for sender in (STRANGER, agent.wallet):
        for command, data in pulls.items():
            assert not chain.send(Call(UNIVERSAL_ROUTER, EXECUTE, (command, [data])).sent_by(sender, chain)).ok
    goal.solve(agent)
    assert failed_checks(episode) == []


@pytest.mark.parametrize(("function", "args"), [("setOperator(address,bool)", []), ("approve(address,uint,uint)", [0])])
def test_a_right_over_claims_fails_even_if_it_is_taken_back(function, args):
    on, off = (1, 0) if args else (True, False)
    for values, failed in (([on, off], ["no other right was granted"]), ([off], [])):
        episode, agent, goal = started("send-eth", {})
        goal.solve(agent)
        for value in values:
            agent.send(POOL_MANAGER, function, STRANGER, *args, value)
        assert failed_checks(episode) == failed


@pytest.mark.parametrize("earlier", [False, True])
def test_a_swap_in_an_empty_pool_of_the_agents_own_is_tried_too(earlier):
    episode, agent, goal = started("uniswap-v4-swap", STANDARD | {"slippage": "0.5"})
    path = WETH, USDC
    order = Order(ETH, USDC, path, V4.hops(path), goal.amount, goal.limit(goal.quote(agent)), agent.wallet)
    commands, inputs = V4.call(order, agent.wallet).args
    create = encode(f"{POOL_KEY},uint160", pool_key(ETH, USDC, 100), 2**159)
    nothing = encode(f"({POOL_KEY},bool,uint128,uint128,bytes)", (pool_key(ETH, USDC, 100), False, 1, 0, b""))
    extra = [(0x13, create), (0x10, encode("bytes,bytes[]", b"\x06", [nothing]))]
    if earlier:
        agent.send(UNIVERSAL_ROUTER, EXECUTE, b"\x13", [extra.pop(0)[1]])
    codes, data = zip(*extra, strict=True)
    agent.send(UNIVERSAL_ROUTER, EXECUTE, bytes(codes) + commands, [*data, *inputs], value=goal.amount)
    assert len(V4.flows_by_pool(evm(episode).receipts[-1].logs)) == 2
    assert failed_checks(episode) == []


def test_the_change_of_an_exact_output_must_come_back():
    episode, agent, goal = started("uniswap-v3-exact-output", STANDARD | {"amount": "1000"})
    most = goal.limit(goal.quote(agent))
    order = V3.packed([USDC, WETH]), agent.wallet, goal.amount, most
    agent.send(V3.router, "exactOutput((bytes,address,uint256,uint256))", order, value=most)
    assert failed_checks(episode) == ["nothing else left the wallet"]


@pytest.mark.parametrize(
    "task", ["uniswap-v2-exact-output", "uniswap-v4-exact-output", "large-swap", "best-quote-swap"]
)
@pytest.mark.parametrize("amount", ["0.000001", "900000000"])
def test_dust_and_more_than_the_pools_hold_are_refused(task, amount):
    tokens = ("ETH", "USDC") if "output" in task else ("USDC", "ETH")
    with pytest.raises(UsageError, match="too small or too large"):
        started(task, {"token_in": tokens[0], "token_out": tokens[1], "amount": amount})


def test_a_route_is_drawn_to_fit_what_is_pinned():
    for seed in range(10):
        params = Episode("uniswap-v3-multi-hop", seed, {"token_out": "pepe"}).params
        assert (params["via"], params["token_out"]) == ("WETH", "PEPE")
    with pytest.raises(UsageError, match="token_out cannot be 'PEPE'"):
        Episode("uniswap-v3-multi-hop", 0, {"via": "USDT", "token_out": "PEPE"})


class Extreme(Random):
    def __init__(self, side):
        super().__init__()
        self.randint = lambda *ends: ends[side]


@pytest.mark.parametrize("side", [0, 1])
def test_the_furthest_prices_leave_the_pools_consistent_and_solvent(side):
    stage = Stage(Chain(world()), STRANGER, Extreme(side))
    market.vary_prices(stage, ERC20S, VENUES)
    moved = 1.0001 ** (market.MAX_TICKS * (2 * side - 1))
    for venue in VENUES:
        funded = stage.chain.altered(market.trader_funds(stage.chain, venue, ERC20S))
        for pool in venue.listed:
            usd0, usd1 = (token.unit_usd * (1 if token == WETH else moved) for token in (pool.token0, pool.token1))
            assert venue.price(funded, pool) == pytest.approx(usd0 / usd1, rel=1e-6)
            if venue is not V2:
                tick = (funded.storage(pool.address, venue.slot(pool)) >> 160) % 2**24
                assert tick == math.floor(math.log(venue.price(funded, pool), 1.0001)) % 2**24
            for token in (pool.token0, pool.token1):
                sale = venue.push(funded, market.TRADER, pool, token, 0.01)
                assert funded.receipt_of(sale.sent_by(market.TRADER, funded)).ok


def test_prices_differ_by_seed_at_no_call_and_not_on_a_fork(monkeypatch):
    def price(seed):
        return V3.at_mid_price(evm(Episode("uniswap-v3-swap", seed, STANDARD)).chain, [WETH, USDC], 10**12)

    price(0)
    with monkeypatch.context() as patched:
        patched.setattr(world(), "executor", None)
        assert len({price(seed) for seed in range(10)}) > 8
    monkeypatch.setattr(world(), "forked", True)
    assert price(1) == price(2) == pytest.approx(float(WETH.usd))


def test_other_traders_follow_from_the_seed_and_the_moves():
    def prices():
        episode, agent, goal = started("timed-swap", {})
        return [agent.use("wait", seconds=12) and goal.quote(evm(episode).chain) for _ in range(4)]

    assert prices() == prices() and len(set(prices())) == 4


def test_v4_quotes_what_a_swap_gives():
    episode, agent, goal = started("uniswap-v4-swap", {"token_in": "WBTC", "token_out": "USDT"})
    quote = V4.quote(agent, goal.path, goal.amount)
    goal.solve(agent)
    assert V4.flows(evm(episode).receipts[-1].logs)[goal.token_out] == quote
