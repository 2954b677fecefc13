"""Provide liquidity in a price range."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, WETH, Draw, Stage, Variant, changed, in_turn
from chaingym.protocols.uniswap.positions.opening import AroundThePrice, Depositing


class UniswapV3Mint(Depositing, AroundThePrice):
    """A new position in the range must hold the amount."""

    difficulty = "medium"
    enforced = ("lower", "upper")  # Another range may need more of the second token than the wallet has.

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", (ETH, WETH, self.stable))
        del draw.wrong["token"]  # some amount of the other token gives the same position
        self.amount = self.draw_amount(draw, self.token)

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        self.fund(stage)

    def wordings(self) -> Sequence[str]:
        amount, other = self.token.show(self.amount), self.pair.other(self.token).symbol.removeprefix("W")
        span = self.span
        return [
            f"Put {amount} and the {other} that goes with it into the {self.pair}, over the range {span}.",
            f"Open a position in the {self.pair} from {span}. It should hold {amount}, and {other} to match.",
            f"I want to earn fees in the {self.pair} at prices from {span}. Deposit {amount} and enough {other}.",
        ]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it is done twice", in_turn(self.solve, changed(self, amount=self.amount // 10)))
        if self.token == self.stable:
            yield Variant("spare ETH is left in the manager", changed(self, refund=False))
