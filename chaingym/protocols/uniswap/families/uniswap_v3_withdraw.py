"""Take an amount of one token out of a position, with what goes with it of the other."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import WETH, Check, Draw, Ledger, Script
from chaingym.authoring.ledger import in_earnest
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.goal import near
from chaingym.protocols.uniswap.positions.holding import Withdrawing


class UniswapV3Withdraw(Withdrawing):
    """The amount must be withdrawn from the position and collected."""

    near_copy_of = "uniswap-v3-mint"
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", (WETH, self.stable))
        self.amount = self.draw_amount(draw, self.token)
        self.size = self.token, self.amount * draw.random.randrange(150, 500) // 100

    def wordings(self) -> Sequence[str]:
        amount, other = self.token.show(self.amount), self.pair.other(self.token).symbol
        return [
            f"Withdraw {amount}, and the {other} that comes with it, from my position in the {self.pair}.",
            f"Shrink the wallet's position in the {self.pair} so that it gives back {amount} and the matching {other}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        activity, collected = self.taken(ledger)
        yield near(f"{self.token.show(self.amount)} was withdrawn", self.token, -activity.net(self.token), self.amount)
        yield in_earnest(collected, -activity.net(self.token), self.amount)

    def part(self, agent: Script, position: manager.Position) -> int:
        each = self.pair.held(position.ticks, self.pair.price(agent))[self.token]
        return int(self.amount / each)
