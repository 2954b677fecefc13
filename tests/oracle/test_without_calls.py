"""What the oracle reads from storage and logs, or works out, is what calls and real transactions give."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import assert_aave_is_read_rightly

from chaingym import Episode
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.swaps.market import TRADER, trader_funds
from chaingym.authoring.tokens import ERC20S, READ_ALLOWANCE, USDC, WETH, allow, allowance, balance_of
from chaingym.authoring.variants import STRANGER
from chaingym.env.registry import select
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.transfers import APPROVAL, TRANSFER
from chaingym.protocols.aave.positions import POSITIONS
from chaingym.protocols.lido.deployment import WSTETH
from chaingym.protocols.uniswap.venue_v4 import V4
from chaingym.protocols.uniswap.venues import V3
from chaingym.tasks.world import world

FAMILIES = [task.id for task in select(["execute"]) if task.network != "solana"]
BALANCE_OF = "balanceOf(address)(uint256)"


def parties(logs, event):
    """Return the two accounts of each such event."""
    topics = (log.topics for log in logs if len(log.topics) == 3 and log.topics[0] == event.topic)
    return {("0x" + first[26:], "0x" + second[26:]) for _, first, second in topics}


@pytest.mark.parametrize("seed", range(2))
def test_balances_allowances_and_positions_are_what_calls_give(seed):
    compared = 0
    for family in FAMILIES:
        with Episode(family, seed) as episode:
            episode.instance.solve(Script(episode))
            ledger = Ledger(episode, episode.instance.protocols.ledger)
            before, after = ledger.before, ledger.after
            for address, logs in ledger.logs.items():
                token = ledger.contracts[address].token if address in ledger.contracts else None
                if not token:
                    continue
                for holder in {holder for pair in parties(logs, TRANSFER) for holder in pair if int(holder, 16)}:
                    change = after.read(address, BALANCE_OF, holder) - before.read(address, BALANCE_OF, holder)
                    assert ledger.change(token, holder) == change, (family, token.symbol)
                    compared += 1
                for pair in parties(logs, APPROVAL):
                    assert allowance(after, address, *pair) == after.read(address, READ_ALLOWANCE, *pair)
            if not POSITIONS.isdisjoint(ledger.logs):
                assert_aave_is_read_rightly(episode)
    assert compared > 200


@pytest.mark.parametrize("token", [*ERC20S, WSTETH], ids=lambda token: token.symbol)
def test_a_written_allowance_is_the_tokens_own(token):
    with Episode("send-eth", 0) as episode:
        chain = evm(episode).chain.altered(allow(token, TRADER, STRANGER, 7))
        assert chain.read(token.address, READ_ALLOWANCE, TRADER, STRANGER) == 7


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    choice=st.sampled_from([(venue, pool) for venue in (V3, V4) for pool in venue.listed]),
    sells_first=st.booleans(),
    move=st.floats(1e-5, 0.4),
)
def test_a_written_pool_trades_as_one_that_a_sale_has_moved(choice, sells_first, move):
    venue, pool = choice
    sold = pool.token0 if sells_first else pool.token1
    chain = Chain(world())
    chain.patch(trader_funds(chain, venue, [sold]))
    diff = venue.written(chain, pool, sold, 1 - move)
    traded = chain.at()
    assert traded.send(venue.push(traded, TRADER, pool, sold, 1 - move).sent_by(TRADER, traded)).ok
    if diff is None:
        assert venue.liquidity(traded, pool) != venue.liquidity(chain, pool)
        return
    written = chain.altered(diff)
    assert venue.price(written, pool) == pytest.approx(venue.price(traded, pool), rel=1e-9)
    for token in (pool.token0, pool.token1):
        held = [balance_of(each, pool.currency(token), pool.address) for each in (written, traded)]
        assert held[0] == pytest.approx(held[1], rel=1e-9)
    # A further sale crosses the edges of positions, which it finds from the written tick.
    paid = []
    for each in (written, traded):
        sale = each.receipt_of(venue.push(each, TRADER, pool, sold, 0.7).sent_by(TRADER, each))
        paid.append(venue.flows(sale.logs)[pool.other(sold)])
    assert paid[0] == pytest.approx(paid[1], rel=1e-8)


def test_a_small_move_is_written_and_one_past_a_positions_edge_is_not():
    chain = Chain(world())
    for venue in (V3, V4):
        pool = venue.direct[WETH, USDC]
        assert venue.written(chain, pool, WETH, 0.99) is not None
        assert venue.written(chain, pool, WETH, 0.3) is None
