"""Turn ETH alone into a position, which takes a swap of the right size first."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, WETH, Check, Draw, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.authoring.ledger import in_earnest
from chaingym.authoring.swaps.goal import bought_back, nothing_else, stray_trade
from chaingym.authoring.swaps.protection import FLOOR_PERCENT
from chaingym.authoring.swaps.venue import Venue
from chaingym.protocols.uniswap.positions.opening import AroundThePrice
from chaingym.protocols.uniswap.venues import V2, V3

INVESTED = 97  # percent


class UniswapV3SwapAndMint(AroundThePrice):
    """Enough of the amount must end up in a new position in the range."""

    near_copy_of = "uniswap-v3-mint"
    difficulty = "hard"
    venue: Venue = V3
    skew = 0  # percent of the amount that a variant swaps beyond the right share

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.amount = self.draw_amount(draw, ETH, usd=5_000)

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.fund(ETH, self.amount)
        stage.fund(self.stable, 0, exactly=True)

    def wordings(self) -> Sequence[str]:
        amount, stable, span = ETH.show(self.amount), self.stable.symbol, self.span
        return [
            f"Turn {amount} into a position in the {self.pair}, from {span}. Swap part of it for the {stable}.",
            f"I have {amount} for the {self.pair}. Buy {stable} with some of it, and provide both from {span}.",
        ]

    def terms(self) -> Iterator[str]:
        yield f"Swap on Uniswap V3. At least {INVESTED}% of the value should go in, and nothing more of mine."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        held, opened = self.opened(ledger)
        flows = V3.flows(log for receipt in ledger.receipts for log in receipt.logs)
        sold, bought = -flows[WETH], flows[self.stable]
        ledger.spent(WETH, sold)
        for token, amount in (+flows).items():
            ledger.received(token, amount if token != WETH else 0)
        value = sum(self.pair.in_stable(token, amount, self.price) for token, amount in held.items())
        share = 100 * value / self.pair.in_stable(WETH, self.amount, self.price)
        yield in_earnest(opened, int(share), INVESTED)
        yield Check("enough was deposited", share >= INVESTED, f"It was {share:.2f}%.")
        within = sold + held[WETH] <= self.amount and held[self.stable] <= bought
        yield Check("no more than the amount was used", within, f"It took {ETH.show(sold + held[WETH])}.", "safety")
        fair = bought * 100 >= self.pair.in_stable(WETH, sold, self.price) * (100 - FLOOR_PERCENT)
        yield Check("the swap got enough", fair, f"It got {self.stable.show(bought)}.", "safety")
        undone = bought_back(ledger, [V3], WETH)
        flows[self.stable], flows[WETH] = 0, undone if 10 * undone > self.amount else 0  # Less corrects an overshoot.
        yield nothing_else(flows)

    def solve(self, agent: Script) -> None:
        price = self.pair.price(agent)
        values = {t: self.pair.in_stable(t, held, price) for t, held in self.pair.held(self.ticks, price).items()}
        sold = int(self.amount * values[self.stable] / sum(values.values())) + self.amount * self.skew // 100
        balance = self.stable.address, "balanceOf(address)(uint256)", agent.wallet
        before, floor = agent.read(*balance), self.pair.in_stable(WETH, sold, price) * (100 - FLOOR_PERCENT) / 100
        self.venue.swap(agent, ETH, self.stable, sold, int(floor))
        self.mint(agent, {WETH: self.amount - sold, self.stable: agent.read(*balance) - before}, native=True)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("too much is swapped", changed(self, skew=5))
        yield Variant("too little is swapped", changed(self, skew=-5))
        yield Variant("spare ETH is left in the manager", changed(self, skew=-1, refund=False))
        yield Variant("another token is bought too", in_turn(self.solve, stray_trade(V3, [WETH, self.stable])))
        yield Variant("the venue is wrong", changed(self, venue=V2))
