"""Write the keeper of a treasury's loans at several lenders, against liquidators and rates that respond."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.strategy.loan_keeper.market import ASSETS, LendingMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem, deliver, spread

# For each lender: its oracle's speed, whether that oracle is live, and what it adds to its rates for a slow oracle.
LENDERS = ((1, 1, 0), (1, 0, 0.008), (0.4, 1, 0.004))


class LoanKeeper(StrategyProblem):
    """A keeper of leveraged loans, whose `size` is its number of lenders."""

    sizes = range(1, len(LENDERS) + 1)
    default_size = 3
    market_type = LendingMarket
    reference_tools = ("sketches.py", "learning")
    story = (
        "Write the keeper of a treasury's leveraged loans, which are in isolated pools over three collateral assets. "
        "Each day it may change any loan's debt and collateral, and it picks a tip to get those changes included. "
        "Rates and other borrowers respond to its debt, each pool has its own kind of whale whose withdrawals "
        "make the rate leap, rewards go to seasoned debt, oracles lag, and hunters push thin loans into liquidation. "
        "The cost is interest beyond the savings rate, less rewards, plus liquidations, fees, gas, and charges for "
        "spare collateral and for missing the need for cash."
    )

    def draw_figures(self, random: Random) -> dict[str, Any]:
        pools = ASSETS * self.size
        speed, live, markup = zip(*(LENDERS[pool // ASSETS] for pool in range(pools)), strict=True)
        rates = spread(random, pools, 0.038, 0.05)

        def whole(count: int, lowest: float, highest: float) -> list[int]:
            return [int(value) for value in spread(random, count, lowest, highest)]

        return {
            "pools": pools,
            "paths": 192,
            "rounds": 64,
            "need": 1_000_000 * pools,
            "gas": round(random.uniform(10, 13), 1),
            "hurdle_rate": round(random.uniform(0.11, 0.14), 3),
            "by_pool": {
                "supply": whole(pools, 7e6, 13e6),
                "usual_rate": [round(rate + extra, 3) for rate, extra in zip(rates, markup, strict=True)],
                "adaptation": spread(random, pools, 0.05, 0.15),
                "flight": spread(random, pools, 0.03, 0.12),
                "origination": whole(pools, 10, 60),
                "whale": spread(random, pools, 0.2, 0.26),
                "bonus": spread(random, pools, 0.03, 0.06),
                "speed": list(speed),
                "live": list(live),
                "volatility": whole(ASSETS, 7_000, 16_000) * self.size,
                "hunting_depth": whole(ASSETS, 2e7, 5e7) * self.size,
            },
        }

    def near_misses(self) -> Iterator[Variant]:
        repaying = self.starter().replace("day.need /", "0 * day.need /")
        yield Variant("repaying every loan", partial(deliver, repaying), fails_on="beats idling")
        reckless = self.starter().replace("120_000 - pools[i].lag", "2_000")
        yield Variant("the thinnest cushions", partial(deliver, reckless), fails_on="beats idling")


PROBLEM = LoanKeeper
