"""A limit order made of the narrowest position, on one side of the price."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from chaingym.authoring import ETH, WETH, Draw, Stage, UsageError, Variant, changed
from chaingym.protocols.uniswap.positions.opening import Depositing
from chaingym.protocols.uniswap.positions.pair import Ticks, draw_level


class UniswapV3RangeOrder(Depositing):
    """A new position in the range must hold the amount, in the one token that is to be sold."""

    near_copy_of = "uniswap-v3-mint"
    difficulty = "medium"
    enforced = ("token",)  # a range on that side of the price takes none of the other one
    width = 1  # in tick spacings

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", (ETH, WETH, self.stable))
        self.amount = self.draw_amount(draw, self.token)
        self.side = -1 if self.token == self.stable else 1  # of the price
        self.limit = draw_level(draw, "limit", self.side * draw.random.randrange(6, 30))

    def bounds(self) -> Sequence[Decimal]:
        return [self.limit.at(self.price)] * 2

    @property
    def ticks(self) -> Ticks:
        lower, _ = super().ticks
        return lower, lower + self.width * self.pair.spacing

    def fits(self, ticks: Ticks) -> bool:
        return super().fits(ticks) and ticks[1] - ticks[0] == self.pair.spacing

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        if self.side * (self.bounds()[0] / self.price - 1) * 100 < 2:
            side = "over" if self.side > 0 else "under"
            raise UsageError(f"To sell {self.token.symbol}, the limit must be 2% {side} the price, {self.price:.0f}.")
        self.fund(stage)

    def wordings(self) -> Sequence[str]:
        amount, limit = self.token.show(self.amount), self.pair.show(self.bounds()[0])
        other = self.pair.other(self.token).symbol.removeprefix("W")
        return [
            f"Place a limit order to sell {amount} for {other} at {limit}, as a range order in the {self.pair}.",
            f"At {limit}, I want {amount} turned into {other}. Leave a range order in the {self.pair}.",
        ]

    def terms(self) -> Iterator[str]:
        yield "Make the range as narrow as the pool allows."

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the range is twice as wide", changed(self, width=2))
