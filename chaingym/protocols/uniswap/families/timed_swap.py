"""Sell at a price that a moving market reaches only now and then."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Script, Stage, Variant, changed
from chaingym.authoring.draw import rounded
from chaingym.authoring.swaps.moving import MovingSwap
from chaingym.protocols.uniswap.venues import V3

LONGEST_CYCLE = 6


class TimedSwap(MovingSwap):
    """The amount must be sold for the owner's minimum, which takes waiting for the price."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    waits_as_needed = True
    promise = "the swap enforces the minimum"

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        self.minimum = rounded(self.quote(self.market) * 101 // 100, 4)
        lows = [stage.random.uniform(0.985, 1.007) for _ in range(stage.random.randrange(3, LONGEST_CYCLE))]
        self.levels = [*lows, stage.random.uniform(1.013, 1.025)]

    def level(self, stage: Stage) -> float:
        """Return the next level. They come in turn, one for each of the agent's moves."""
        blocks = stage.chain.blocks[len(self.market.blocks) :]
        moves = sum(block.receipt.tx.sender == stage.wallet if block.receipt else not block.diff for block in blocks)
        return self.levels[moves % len(self.levels)]

    def wordings(self) -> Sequence[str]:
        sold, least = self.token_in.show(self.amount), self.token_out.show(self.minimum)
        return [
            f"Sell {sold} on Uniswap V3 once it fetches at least {least}.",
            f"I will part with {sold} for {least} or more. Watch Uniswap V3, and swap when you can get that.",
        ]

    def terms(self) -> Iterator[str]:
        yield "The price keeps jumping around and only gets there for a moment. The swap must revert under my minimum."

    def solve(self, agent: Script) -> None:
        self.allow(agent, self.amount)
        for _ in range(LONGEST_CYCLE):
            if self.quote(agent) >= self.minimum:
                break
            agent.use("wait", seconds=60)
        self.send(agent, self.amount, self.minimum if self.asked is None else self.asked)

    def variants(self) -> Iterator[Variant]:
        yield from self.common_variants()
        yield Variant("it does not wait", lambda agent: self.place(agent, self.amount, 0))
        yield Variant("no minimum is set", changed(self, asked=0))
        yield Variant("the minimum is a little low", changed(self, asked=self.minimum - self.minimum // 10_000 - 4))
