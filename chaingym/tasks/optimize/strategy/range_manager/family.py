"""Write a vault that places and hedges concentrated liquidity in several pools, on one credit line."""

from random import Random
from typing import Any

from chaingym.tasks.optimize.strategy.problem import StrategyProblem, spread
from chaingym.tasks.optimize.strategy.range_manager.market import RangeMarket
from chaingym.tasks.optimize.strategy.range_manager.tokens import KINDS


class RangeManager(StrategyProblem):
    """A manager of concentrated liquidity, whose `size` is its number of pools."""

    sizes = range(1, len(KINDS) + 1)
    default_size = len(KINDS)
    market_type = RangeMarket
    market_files = ("market.py", "tokens.py", "../actor.py")
    reference_tools = ("learning",)
    story = (
        "Write the manager of a vault that provides concentrated liquidity to pools of related tokens, with borrowed "
        "capital. In each round it sets every pool's range, its liquidity, and a short on a perpetual as a hedge. "
        "Each pool has another kind of token, whose traders follow the rules in tokens.py with hidden figures. So "
        "prices, fees and the losses to arbitrageurs can largely be foreseen. Searchers sandwich its swaps, and "
        "copycats crowd it when it takes much of a pool. The cost is the income that it misses against the best "
        "possible range in each round, plus what it pays for gas, trades, interest, funding and risk."
    )

    def draw_figures(self, random: Random) -> dict[str, Any]:
        pools = self.size
        rivals = spread(random, pools, 4000, 9000)

        def of_rivals(lowest: float, highest: float) -> list[int]:
            shares = spread(random, pools, lowest, highest)
            return [round(liquidity * share) for liquidity, share in zip(rivals, shares, strict=True)]

        return {
            "pools": pools,
            "paths": 80,
            "rounds": 120,
            "interest": round(1.3 + 0.4 * random.random(), 2),
            "credit_line": round(50 * sum(rivals)),
            "index_risk": round(1.5 / pools, 2),
            "beta": spread(random, pools, 0.7, 1.3),
            "rivals": [round(liquidity) for liquidity in rivals],
            "fees": of_rivals(0.055, 0.085),
            "time_zone": spread(random, pools, 0, 1),
            "variance": spread(random, pools, 170, 260),
            "nerves": spread(random, pools, 2, 7),
            "reward": of_rivals(0.08, 0.16),
            "reward_period": [int(period) for period in spread(random, pools, 7, 15)],
            "envy": spread(random, pools, 0.1, 0.3),
            "swap_fee": spread(random, pools, 0.03, 0.1),
            "swap_depth": of_rivals(250, 500),
            "perp_fee": spread(random, pools, 0.02, 0.1),
            "perp_depth": of_rivals(200, 700),
            "risk": spread(random, pools, 0.5, 2),
        }


PROBLEM = RangeManager
