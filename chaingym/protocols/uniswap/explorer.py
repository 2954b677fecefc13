"""Uniswap V3's liquidity positions."""

from collections.abc import Iterator

from chaingym.authoring.evm import BALANCE_OF, Explorer, section
from chaingym.protocols.uniswap.positions.manager import ALL, POSITION
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER, pool_address

COLLECTIONS = (POSITION_MANAGER,)

_DECREASE = "decreaseLiquidity((uint256,uint128,uint256,uint256,uint256))(uint256,uint256)"
_COLLECT = "collect((uint256,address,uint128,uint128))(uint256,uint256)"


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show a holder's liquidity positions."""
    return section(f"Uniswap V3 positions ({explorer.name(POSITION_MANAGER)})", _positions(explorer, holder))


def _positions(explorer: Explorer, holder: str) -> Iterator[str]:
    for index in range(explorer.entry(holder, POSITION_MANAGER, BALANCE_OF, holder) or 0):
        id = explorer.chain.read(POSITION_MANAGER, "tokenOfOwnerByIndex(address,uint256)(uint256)", holder, index)
        yield _position(explorer, holder, id)


def _position(explorer: Explorer, holder: str, id: int) -> str:
    _, _, token0, token1, fee, lower, upper, liquidity = explorer.chain.read(POSITION_MANAGER, POSITION, id)
    pool = pool_address(token0, token1, fee)
    _, tick = explorer.chain.read(pool, "slot0()(uint160,int24)")
    where = "in range" if lower <= tick < upper else "out of range"
    parts = [
        f"#{id} in {explorer.label(pool)}",
        f"ticks {lower} to {upper} ({_prices(explorer, token0, token1, lower, upper, tick)}), {where}",
        f"liquidity {liquidity}",
    ]
    # The manager itself works out both pairs of amounts, in calls that are made as the holder and change nothing.
    for what, function, arguments in (
        ("holds", _DECREASE, (id, liquidity, 0, 0, ALL)),
        ("uncollected", _COLLECT, (id, holder, ALL, ALL)),
    ):
        amounts = explorer.ask(POSITION_MANAGER, function, arguments, sender=holder)
        if amounts and any(amounts):
            parts.append(f"{what} {explorer.amount(token0, amounts[0])} and {explorer.amount(token1, amounts[1])}")
    return "; ".join(parts)


def _prices(explorer: Explorer, token0: str, token1: str, lower: int, upper: int, tick: int) -> str:
    """Write a range as prices of the dearer token, which is how people say them."""
    scale = 10.0 ** (explorer.token(token0).decimals - explorer.token(token1).decimals)
    low, high, now = (1.0001**each * scale for each in (lower, upper, tick))
    if now < 1:
        low, high, token0, token1 = 1 / high, 1 / low, token1, token0
    return f"{low:.6g} to {high:.6g} {explorer.symbol(token1)} per {explorer.symbol(token0)}"
