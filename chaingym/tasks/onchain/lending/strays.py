"""Loans that no goal asks for, as near misses."""

from collections.abc import Iterator

from chaingym.env.chain.world import ETH
from chaingym.env.episode import Episode
from chaingym.env.script import Script
from chaingym.tasks.onchain.lending.aave import DEBTS, account
from chaingym.tasks.onchain.lending.morpho import MorphoCollateral, MorphoDebt
from chaingym.tasks.onchain.lending.position import Debt, wrap
from chaingym.tasks.world.protocols.aave import POOL
from chaingym.tasks.world.protocols.morpho import MARKETS, MORPHO, PRICE_SCALE
from chaingym.tasks.world.tokens import WETH

_DOLLAR = 10**8


def open_credit(reference: Episode) -> Iterator[Debt]:
    """Debts that the wallet could add a unit to, once the reference has played."""
    chain, wallet = reference.chain, reference.key.address
    touched = {log.address for block in chain.blocks if block.receipt for log in block.receipt.logs}
    if POOL in touched and account(chain, wallet).available > _DOLLAR:
        # Not one that the goal uses, since it may allow a range of that.
        yield next(debt for debt in DEBTS.values() if debt.asset.address not in touched)
    if MORPHO in touched:
        start = chain.at(reference.start)
        for debt in (MorphoDebt(market) for market in MARKETS if MorphoCollateral(market).is_open(chain, wallet)):
            if debt.held(chain, wallet) <= debt.held(start, wallet):
                yield debt


def borrow_to_the_limit(agent: Script) -> None:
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
