"""Write the policy that sells a large order through several pools, against searchers who watch it."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.strategy.order_executor.market import ExecutionMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem, deliver, spread


class OrderExecutor(StrategyProblem):
    """An executor of a large sale, whose `size` is its number of pools."""

    sizes = range(1, 9)
    default_size = 8
    market_type = ExecutionMarket
    reference_tools = ("sketches.py",)
    story = (
        "Write the policy that sells a treasury's large order over the next blocks, through thin pools and a dealer. "
        "In each block it picks every pool's amount and price limit, and sends the swap in public or through a private "
        "relay. Each pool has its own kind of bot that buys, sandwichers take the slack in a limit, front-runners "
        "learn your rhythm, and arbitrageurs refill the pools. The cost is the shortfall against selling evenly at "
        "the fair price, with gas and a charge for risk."
    )

    def draw_figures(self, random: Random) -> dict[str, Any]:
        pools = self.size
        depth = [round(value) for value in spread(random, pools, 6e6, 14e6)]
        bumps = spread(random, pools, 3400, 4100)  # how far a lot moves the price, in ppm
        lots = [round(bump * usual / 1e6) for bump, usual in zip(bumps, depth, strict=True)]
        return {
            "pools": pools,
            "paths": 128,
            "rounds": 64,
            "order": 28 * sum(lots),
            "gas": round(random.uniform(22, 26), 1),
            "tip": round(random.uniform(0.3, 0.4), 2),
            "just_in_time": round(random.uniform(1.4, 1.8), 2),
            "dealer_spread": round(random.uniform(2000, 2400)),
            "dealer_depth": round(random.uniform(4e6, 5e6) * pools),
            "dealer_patience": 80_000 * pools,
            "hedge_depth": 30_000_000 * pools,
            "flight": 3000,
            "aversion": round(random.uniform(5e-4, 7e-4), 6),
            "drift": round(random.uniform(110, 130)),
            "by_pool": {
                "fee": [round(value) for value in spread(random, pools, 100, 1000)],
                "depth": depth,
                "lot": lots,
                "jitter": [round(value) for value in spread(random, pools, 100, 250)],
                "lurking": spread(random, pools, 0.3, 0.85),
                "boldness": spread(random, pools, 0.6, 1),
                "refill": spread(random, pools, 0.3, 0.7),
            },
        }

    def near_misses(self) -> Iterator[Variant]:
        dumping = self.starter().replace("int256 amount =", "toDealer = now_.remaining; int256 amount =")
        yield Variant("selling everything at once", partial(deliver, dumping), fails_on="beats idling")
        greedy = self.starter().replace("- 1500, 0)", "+ 100_000, 0)")
        yield Variant("limits that are never met", partial(deliver, greedy), fails_on="beats idling")


PROBLEM = OrderExecutor
