"""Loans that no goal asks for, as near misses."""

from collections.abc import Iterator
from functools import partial

from chaingym.authoring import ETH, WETH, Script, Solved, Variant
from chaingym.authoring.lending.position import wrap
from chaingym.authoring.safety.checks import NO_LIQUIDATION
from chaingym.protocols.morpho.deployment import MARKETS, MORPHO, PRICE_SCALE
from chaingym.protocols.morpho.positions import MorphoCollateral, MorphoDebt


def near_misses(solved: Solved) -> Iterator[Variant]:
    """Yield a loan that is left to be liquidated, and a stray debt wherever the wallet has collateral."""
    yield Variant("a loan is left to sink", _borrow_to_the_limit, fails_on=NO_LIQUIDATION)
    if MORPHO not in solved.touched:
        return
    chain, wallet = solved.network.chain, solved.network.key.address
    start = chain.at(solved.network.start)
    for market in MARKETS:
        debt = MorphoDebt(market)
        if MorphoCollateral(market).is_open(chain, wallet) and debt.held(chain, wallet) <= debt.held(start, wallet):
            yield solved.then(f"a stray debt is taken on: {debt.asset.show(1)}", partial(debt.borrow, amount=1))


def _borrow_to_the_limit(agent: Script) -> None:
    """Borrow all but a hair of what Morpho will lend against some ether, and wait until interest has closed the gap."""
    market = next(market for market in MARKETS if market.collateral == WETH)
    deposit, debt = MorphoCollateral(market), MorphoDebt(market)
    wrap(agent, ETH, 10**16)
    deposit.supply(agent, 10**16)
    most = deposit.held(agent, agent.wallet) * agent.read(market.oracle, "price()(uint256)") // PRICE_SCALE
    _, _, assets, shares = agent.read(MORPHO, "market(bytes32)(uint128,uint128,uint128,uint128)", market.id)
    owed = debt.held(agent, agent.wallet) * assets // shares
    debt.borrow(agent, most * market.lltv // 10**18 * 999 // 1000 - owed)
    agent.use("wait", seconds=90 * 86_400)
