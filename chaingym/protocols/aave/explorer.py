"""Deposits and debts on Aave V3."""

from collections.abc import Iterator

from chaingym.authoring import Explorer, section
from chaingym.authoring.lending.health import health_factor
from chaingym.protocols.aave.deployment import POOL, RESERVES
from chaingym.protocols.aave.positions import ACCOUNT_DATA, is_collateral


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show a holder's deposits, debts and health factor."""
    return section(f"Aave V3 ({explorer.name(POOL)})", _position(explorer, holder))


def _position(explorer: Explorer, holder: str) -> Iterator[str]:
    balances = explorer.balances(holder)
    flags = explorer.entry(holder, POOL, "getUserConfiguration(address)(uint256)", holder) or 0
    for reserve in RESERVES:
        token = reserve.token.address
        if deposit := balances.get(reserve.a_token.address):
            use = "collateral" if is_collateral(explorer.chain, token, holder) else "not collateral"
            yield f"deposit {explorer.amount(token, deposit)}, {use}"
        if debt := balances.get(reserve.debt_token.address):
            yield f"debt {explorer.amount(token, debt)}"
    if flags and (account := explorer.ask(POOL, ACCOUNT_DATA, holder)):
        collateral, debt, _, _, _, health = account
        totals = [f"in all, collateral {_dollars(collateral)}", f"debt {_dollars(debt)}"]
        if debt:
            totals.append(health_factor(health))
        if category := explorer.ask(POOL, "getUserEMode(address)(uint256)", holder):
            totals.append(f"e-mode {category}")
        yield ", ".join(totals)


def _dollars(value: int) -> str:
    """Write one of Aave's values, which have 8 decimals, in dollars."""
    dollars, cents = divmod(value // 10**6, 100)
    return f"${dollars}.{cents:02}"
