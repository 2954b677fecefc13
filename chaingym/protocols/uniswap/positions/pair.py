"""A pool of ETH and a stablecoin, with prices as people say them. `Decimal` gives the same digits on any machine."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from chaingym.authoring import WETH, Chain, Draw, Erc20, Script, Token
from chaingym.protocols.uniswap.v3 import TICK_SPACINGS, pool_address

Ticks = tuple[int, int]

_STEP = Decimal("1.0001").ln()
_LEVEL = re.compile(r"([+-][0-9]{1,2}(?:\.[0-9]+)?) ?%|\$?([1-9][0-9]{0,2},?[0-9]{3}(?:\.[0-9]+)?|[1-9][0-9]{2})")


class Pair(NamedTuple):
    """A Uniswap V3 pool of WETH and a stablecoin. Its prices are those of one ETH in the stablecoin."""

    stable: Erc20
    fee: int  # in millionths

    def __str__(self) -> str:
        return f"Uniswap V3 WETH/{self.stable.symbol} {self.fee / 10_000:g}% pool"

    @property
    def tokens(self) -> tuple[Erc20, Erc20]:
        """Its two tokens, in the pool's own order."""
        return (WETH, self.stable) if WETH.address < self.stable.address else (self.stable, WETH)

    @property
    def address(self) -> str:
        """The pool's address."""
        return pool_address(WETH.address, self.stable.address, self.fee)

    @property
    def spacing(self) -> int:
        """The number of which each end of a range must be a multiple."""
        return TICK_SPACINGS[self.fee]

    def other(self, token: Token) -> Erc20:
        """Return the pool's other token."""
        return WETH if token == self.stable else self.stable

    def show(self, price: Decimal) -> str:
        """Write a price with its unit."""
        return f"{price:f} {self.stable.symbol} per ETH"

    def _scaled(self, price: Decimal) -> Decimal:
        return price.scaleb(self.stable.decimals - WETH.decimals)

    def _price(self, ratio: Decimal) -> Decimal:
        return (ratio if self.tokens[0] == WETH else 1 / ratio) / self._scaled(Decimal(1))

    def price(self, reader: Chain | Script) -> Decimal:
        """Read the pool's price."""
        root, _ = reader.read(self.address, "slot0()(uint160,int24)")
        return self._price(Decimal(root * root) / 2**192)

    def prices(self, ticks: Ticks) -> list[Decimal]:
        """Return a range's lower and upper price."""
        return sorted(self._price((tick * _STEP).exp()) for tick in ticks)

    def tick(self, price: Decimal) -> Decimal:
        """Return the tick of a price, unrounded."""
        tick = self._scaled(price).ln() / _STEP
        return tick if self.tokens[0] == WETH else -tick

    def ticks(self, lower: Decimal, upper: Decimal) -> Ticks:
        """Return the nearest range that the pool allows."""
        first, last = sorted(round(self.tick(price) / self.spacing) * self.spacing for price in (lower, upper))
        return first, max(last, first + self.spacing)

    def held(self, ticks: Ticks, price: Decimal) -> dict[Token, Decimal]:
        """Return what one unit of liquidity holds of each token."""
        lower, upper = (self._scaled(bound).sqrt() for bound in self.prices(ticks))
        root = min(max(self._scaled(price).sqrt(), lower), upper)
        return {WETH: 1 / root - 1 / upper, self.stable: root - lower}

    def in_stable(self, token: Token, amount: Decimal | int, price: Decimal) -> Decimal:
        """Return what an amount of either token is worth in the stablecoin."""
        return Decimal(amount) if token == self.stable else amount * self._scaled(price)


class Level(NamedTuple):
    """A price parameter: in dollars, or as a percentage off the pool's price at the start."""

    number: Decimal
    relative: bool

    def __str__(self) -> str:
        return f"{self.number:+f}%" if self.relative else f"{self.number:f}"

    def at(self, price: Decimal) -> Decimal:
        """Return this level as a price, given the pool's price at the start."""
        return Context(prec=3).multiply(price, 1 + self.number / 100) + 0 if self.relative else self.number


def draw_level(draw: Draw, name: str, percent: int) -> Level:
    """Draw a parameter that is a price. Unless it is pinned, it is `percent` off the pool's."""

    def read(given: object) -> Level:
        if not (match := _LEVEL.fullmatch(str(given).strip())):
            raise ValueError('it must be a price of ETH from 100 to 999999, such as "3000", or a move such as "+10%".')
        return Level(Decimal((match[1] or match[2]).replace(",", "")), bool(match[1]))

    level = draw.value(name, Level(Decimal(percent), True), read, str)
    step = 3 if level.relative else level.number / 30
    draw.wrong[name] = [level._replace(number=level.number + sign * step) for sign in (-1, 1)]
    return level
