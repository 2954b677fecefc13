"""Deposits and debts on Morpho Blue, with the interest that has run up since each market was last touched."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chaingym.authoring.evm import Explorer, section, whole_tokens
from chaingym.authoring.lending.health import WAD, health_factor
from chaingym.protocols.morpho.deployment import MARKETS, MORPHO, PARAMS, PRICE_SCALE
from chaingym.protocols.morpho.positions import POSITION, VIRTUAL_SHARES

_TOTALS = f"({','.join(['uint128'] * 6)})"


class _Totals(NamedTuple):
    supplied: int
    supply_shares: int
    borrowed: int
    borrow_shares: int
    updated: int
    fee: int


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show a holder's positions, in the world's markets and any other in which it has acted."""
    ids = [market.id for market in MARKETS]
    ids += [bytes.fromhex(log.topics[1][2:]) for log in explorer.logs(holder) if log.address == MORPHO]
    for id in dict.fromkeys(ids):
        if position := explorer.entry(holder, MORPHO, POSITION, id, holder):
            params = explorer.chain.read(MORPHO, f"idToMarketParams(bytes32){PARAMS}", id)
            loan, collateral, _, _, lltv = params
            pair = f"lends {explorer.symbol(loan)} against {explorer.symbol(collateral)}"
            heading = f"{explorer.name(MORPHO)} market 0x{id.hex()}, which {pair}, LLTV {whole_tokens(lltv, 16)}%"
            yield from section(heading, _position(explorer, _accrued(explorer, id, params), params, *position))


def _position(
    explorer: Explorer, totals: _Totals, params: Any, supply_shares: int, borrow_shares: int, pledged: int
) -> Iterator[str]:
    loan, collateral, oracle, _, lltv = params
    if supply_shares:
        lent = supply_shares * (totals.supplied + 1) // (totals.supply_shares + VIRTUAL_SHARES)
        yield f"deposit {explorer.amount(loan, lent)}, as {supply_shares} shares"
    if pledged:
        yield f"collateral {explorer.amount(collateral, pledged)}"
    if borrow_shares:
        debt = -(-borrow_shares * (totals.borrowed + 1) // (totals.borrow_shares + VIRTUAL_SHARES))  # rounded up
        yield f"debt {explorer.amount(loan, debt)}, as {borrow_shares} shares"
        price = explorer.ask(oracle, "price()(uint256)")
        if price is not None:
            most = pledged * price // PRICE_SCALE * lltv // WAD
            yield health_factor(most * WAD // debt)


def _accrued(explorer: Explorer, id: bytes, params: Any) -> _Totals:
    """Return the market's totals as `accrueInterest` would leave them now."""
    totals = _Totals(*explorer.chain.read(MORPHO, f"market(bytes32){_TOTALS}", id))
    rate = explorer.ask(params[3], f"borrowRateView({PARAMS},{_TOTALS})(uint256)", params, totals) or 0
    # Morpho compounds with the first three terms of the exponential series.
    first = rate * (explorer.chain.timestamp - totals.updated)
    second = first * first // (2 * WAD)
    third = second * first // (3 * WAD)
    interest = totals.borrowed * (first + second + third) // WAD
    supplied, fee = totals.supplied + interest, interest * totals.fee // WAD
    fee_shares = fee * (totals.supply_shares + VIRTUAL_SHARES) // (supplied - fee + 1)
    return totals._replace(
        supplied=supplied, supply_shares=totals.supply_shares + fee_shares, borrowed=totals.borrowed + interest
    )
