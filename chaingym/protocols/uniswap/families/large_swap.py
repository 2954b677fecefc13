"""Sell more than a pool can take at once, in a market where arbitrage brings its price back after each step."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Check, Ledger, Script, Stage, Variant, changed
from chaingym.authoring.draw import rounded
from chaingym.authoring.swaps.moving import MovingSwap
from chaingym.protocols.uniswap.venues import V2


class LargeSwap(MovingSwap):
    """The whole amount must be sold for the owner's minimum, which takes several swaps."""

    near_copy_of = "uniswap-v3-swap"
    difficulty = "hard"
    venue = V2
    usd = (400_000, 1_000_000)
    parts = 1  # that the reference takes

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        self.parts = stage.random.randint(4, 7)
        in_parts = self.parts * V2.quote(self.market, self.path, self.amount // self.parts)
        self.minimum = rounded(in_parts * 998 // 1000, 5)

    def level(self, stage: Stage) -> float:
        return 1 + stage.random.uniform(-0.001, 0.001)

    def wordings(self) -> Sequence[str]:
        sold, least = self.token_in.show(self.amount), self.token_out.show(self.minimum)
        return [
            f"Sell {sold} on Uniswap V2, for at least {least} in all.",
            f"I need at least {least} out of {sold}. Get it on Uniswap V2.",
        ]

    def terms(self) -> Iterator[str]:
        yield "Arbitrage bots bring the pool back to the market price after every trade."

    def filled(self, ledger: Ledger, sold: int, bought: int) -> Iterator[Check]:
        ledger.spare[self.path[-1]] = max(0, bought - self.minimum)
        return super().filled(ledger, sold, bought)

    def solve(self, agent: Script) -> None:
        for index in range(self.parts):
            part = (self.amount + index) // self.parts
            self.place(agent, part, self.minimum * part // self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from self.common_variants()
        yield Variant("it is sold at once", lambda agent: self.place(agent, self.amount, 0))
        yield Variant("it is sold in halves", changed(self, parts=2, minimum=0))
        yield Variant("it is sold in more parts", changed(self, parts=self.parts + 2), passes=True)
