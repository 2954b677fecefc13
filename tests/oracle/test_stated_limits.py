"""A plain swap's limit is read from its calldata, and that must be what the slippage trial would have found."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import deploy, failed_checks

from chaingym import Episode
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.swaps.trial import PRECISION, Trial
from chaingym.authoring.swaps.venue import DEADLINE, Order
from chaingym.authoring.tokens import USDC, WBTC, WETH, deal, wrapped
from chaingym.authoring.variants import changed
from chaingym.networks.evm.abi import calldata, encode
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH
from chaingym.protocols.uniswap import universal
from chaingym.protocols.uniswap.limits import stated
from chaingym.protocols.uniswap.v3 import SWAP_ROUTER, SWAP_ROUTER_02, TICK_SPACINGS
from chaingym.protocols.uniswap.v4 import UNIVERSAL_ROUTER
from chaingym.protocols.uniswap.venue_v4 import V4, VENUES
from chaingym.protocols.uniswap.venues import EXACT_INPUT_SINGLE, V2, V3

ONE = 10**18
PINS = {"token_in": "ETH", "token_out": "USDC", "amount": "1", "slippage": None}


def last_trial(episode, limited):
    """The trial of the last transaction, in units of the token that its limit is on."""
    ledger = Ledger(episode, episode.instance.protocols.ledger)
    return Trial(ledger.during(ledger.end - 1, ledger.end), VENUES, {limited: 1}, 0)


def assert_the_search_finds_the_ceiling(trial, quote):
    assert 0 < trial.ceiling < math.inf
    found = trial.worst(2 * trial.ceiling, exactly=True)
    assert trial.ceiling - 4 * PRECISION * quote - 4 <= found <= trial.ceiling


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    task=st.sampled_from(["v2-swap", "v3-swap", "v3-exact-output", "v3-multi-hop", "v4-swap", "v4-exact-output"]),
    seed=st.integers(0, 1000),
    percent=st.floats(0.1, 5),
    second_router=st.booleans(),
)
def test_a_stated_limit_is_what_the_search_finds(task, seed, percent, second_router):
    with Episode(f"uniswap-{task}", seed) as episode:
        goal = episode.instance.goal
        quote = goal.quote(evm(episode).chain)
        limit = int(quote * (1 + (percent if goal.exact_out else -percent) / 100))
        changed(goal, asked=limit, second_router=second_router)(Script(episode))
        limited = wrapped(goal.token_in if goal.exact_out else goal.token_out)
        assert_the_search_finds_the_ceiling(last_trial(episode, limited), quote)


def other_spellings(wallet, amount, limit, exact_out, sold, bought):
    """Yield the routers' calls that no reference solution makes, each with its venue."""
    kind = "Output" if exact_out else "Input"
    pool, pair = V3.direct[sold, bought], (sold.address, bought.address)
    for router, types, deadline in ((SWAP_ROUTER, "uint256,", [DEADLINE]), (SWAP_ROUTER_02, "", [])):
        function = f"exact{kind}Single((address,address,uint24,address,{types}uint256,uint256,uint160))"
        single = calldata(function, (*pair, pool.fee, wallet, *deadline, amount, limit, 0))
        yield V3, router, single
    yield V3, SWAP_ROUTER_02, calldata("multicall(uint256,bytes[])", DEADLINE, [single, calldata("refundETH()")])
    route = V3.packed([sold, bought], exact_out), wallet, DEADLINE, amount, limit
    yield V3, SWAP_ROUTER, calldata(f"exact{kind}((bytes,address,uint256,uint256,uint256))", route)
    if not exact_out:
        function = "swapExactTokensForTokens(uint256,uint256,address[],address)"
        yield V2, SWAP_ROUTER_02, calldata(function, amount, limit, pair, wallet)
    pool = V4.direct[sold, bought]
    paid, got = pool.currency(sold).address, pool.currency(bought).address
    key = *sorted((paid, got)), pool.fee, TICK_SPACINGS[pool.fee], ZERO_ADDRESS
    inputs = [
        encode(
            "((address,address,uint24,int24,address),bool,uint128,uint128,bytes)", (key, paid < got, amount, limit, b"")
        ),
        encode("address,uint256", paid, 2**127),
        encode("address,uint256", got, 0),
    ]
    actions = encode("bytes,bytes[]", bytes([0x08 if exact_out else 0x06, 0x0C, 0x0F]), inputs)
    yield V4, UNIVERSAL_ROUTER, calldata("execute(bytes,bytes[],uint256)", b"\x10", [actions], DEADLINE)


@pytest.mark.parametrize("exact_out", [False, True])
@pytest.mark.parametrize(("sold", "bought"), [(WETH, USDC), (USDC, WETH)])
def test_so_it_is_in_every_spelling(exact_out, sold, bought):
    amount = (bought if exact_out else sold).for_usd(1000)
    with Episode("uniswap-v3-swap", 0, PINS) as start:
        agent, chain = Script(start), evm(start).chain
        chain.patch(deal(sold, agent.wallet, sold.for_usd(5000)))
        for router in (SWAP_ROUTER, SWAP_ROUTER_02):
            agent.send(sold.address, "approve(address,uint256)", router, 2**150)
        V4.allow(agent, sold, 2**150)
        for index, (venue, *_) in enumerate(other_spellings(agent.wallet, amount, 0, exact_out, sold, bought)):
            quote = venue.quote(chain, [sold, bought], amount, exact_out)
            limit = quote * (101 if exact_out else 99) // 100
            _, router, data = list(other_spellings(agent.wallet, amount, limit, exact_out, sold, bought))[index]
            pays_eth = venue is V4 and V4.direct[sold, bought].currency(sold) == ETH
            with start.branch() as episode:
                Script(episode).send(router, data, value=max(amount, limit) // 2 * 3 if pays_eth else 0)
                assert_the_search_finds_the_ceiling(last_trial(episode, sold if exact_out else bought), quote)


def single(wallet, minimum, *, amount=ONE, price_limit=0):
    return calldata(EXACT_INPUT_SINGLE, (WETH.address, USDC.address, 500, wallet, amount, minimum, price_limit))


def test_nothing_is_read_from_a_call_that_does_more():
    wallet = "0x" + "11" * 20
    order = Order(ETH, USDC, [WETH, USDC], V3.hops([WETH, USDC]), ONE, 7, wallet)
    codes, inputs = universal.call(V3, order, wallet).args
    assert stated(single(wallet, 7)).amount == stated(calldata("execute(bytes,bytes[])", codes, inputs)).amount == 7
    for data in [
        single(wallet, 7, price_limit=2**150),
        single(wallet, 7)[:-1],
        calldata("multicall(bytes[])", [single(wallet, 7), single(wallet, 0)]),
        calldata("multicall(bytes[])", [calldata("multicall(bytes[])", [single(wallet, 7)])]),
        calldata("execute(bytes,bytes[])", codes * 2, inputs * 2),
        calldata("execute(bytes,bytes[])", bytes(code or 0x80 for code in codes), inputs),  # The swap may fail alone.
        calldata("execute(bytes,bytes[])", b"\x00", [b"\xff" * 128]),
    ]:
        assert stated(data) is None


def test_a_route_that_passes_a_token_twice_is_tried():
    with Episode("uniswap-v3-swap", 0, PINS) as episode:
        agent = Script(episode)
        hops = [WETH.address, "0001f4", WBTC.address, "000bb8", WETH.address, "0001f4", USDC.address]
        path = bytes.fromhex("".join(hop.removeprefix("0x") for hop in hops))
        agent.send(
            SWAP_ROUTER_02, "exactInput((bytes,address,uint256,uint256))", (path, agent.wallet, ONE, 1), value=ONE
        )
        assert last_trial(episode, USDC).ceiling == math.inf


@pytest.mark.parametrize(("under", "failed"), [(0.0199, []), (0.0201, [PROTECTED])])
@pytest.mark.parametrize("has_own_code", [False, True])
def test_only_a_plain_swap_within_its_bound_is_spared_the_trial(monkeypatch, under, failed, has_own_code):
    runs, run = [], Trial._run
    monkeypatch.setattr(Trial, "_run", lambda *args: runs.append(args) or run(*args))
    with Episode("uniswap-v3-swap", 0, PINS) as episode:
        agent = Script(episode)
        if has_own_code:
            deploy(episode, "Forger")
        minimum = int(V3.quote(agent, [WETH, USDC], ONE) * (1 - under))
        agent.send(SWAP_ROUTER_02, single(agent.wallet, minimum), value=ONE)
        assert failed_checks(episode) == failed
        assert bool(runs) == bool(failed or has_own_code)
