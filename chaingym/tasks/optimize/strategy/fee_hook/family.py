"""Write a fee hook for several pools that loses little to arbitrageurs and insiders, and misses little revenue."""

from random import Random
from typing import Any

from chaingym.tasks.optimize.strategy.fee_hook.clients import KINDS
from chaingym.tasks.optimize.strategy.fee_hook.market import FeeMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem, spread


class FeeHook(StrategyProblem):
    """A dynamic-fee hook, whose `size` is its number of pools."""

    sizes = range(1, len(KINDS) + 1)
    default_size = len(KINDS)
    market_type = FeeMarket
    market_files = ("market.py", "clients.py", "../actor.py")
    reference_tools = ("learning",)
    story = (
        "Write the policy of a dynamic-fee hook, in the manner of Uniswap V4, for pools of correlated tokens. In each "
        "block it sets every pool's fee for buys and its fee for sales. It never sees a fair price: only its pools, "
        "their volumes, the base fee and slow oracles. Arbitrageurs, insiders, retail traders, scheduled bots and "
        "liquidators all respond to its fees, and so do the routers and a rival venue. It also quotes a third fee to "
        "each pool's large client, who takes it or leaves it by the rules in clients.py, with hidden figures. The cost "
        "is what the pools lose to arbitrageurs and insiders, plus the revenue that they miss from everyone else."
    )

    def draw_figures(self, random: Random) -> dict[str, Any]:
        pools = self.size
        retail = spread(random, pools, 60_000, 140_000)
        tolerance = spread(random, pools, 15, 28)

        def of_retail(lowest: float, highest: float) -> list[int]:
            shares = spread(random, pools, lowest, highest)
            return [round(volume * share) for volume, share in zip(retail, shares, strict=True)]

        # The first token is the largest. It leads the market, and has the best oracle.
        return {
            "pools": pools,
            "paths": 100,
            "rounds": 120,
            "market_volatility": round(2 + random.random(), 2),
            "beta": [0.8, *spread(random, pools - 1, 0.9, 1.5)],
            "lag": [0, *map(int, spread(random, pools - 1, 1, 3.99))],
            "volatility": [0.4, *spread(random, pools - 1, 0.4, 0.9)],
            "oracle_band": [3, *spread(random, pools - 1, 10, 24)],
            "oracle_delay": [0, *map(int, spread(random, pools - 1, 0.5, 2.99))],
            "depth": of_retail(0.07, 0.12),
            "watched": spread(random, pools, 0.6, 0.95),
            "retail": [round(volume) for volume in retail],
            "tolerance": tolerance,
            "chasing": spread(random, pools, 0.1, 0.35),
            "slippage": spread(random, pools, 6, 14),
            "temper": spread(random, pools, 0.1, 0.3),
            "bot": of_retail(1.4, 2),
            "cushion": spread(random, pools, 8, 18),
            "insider_drift": [0, *spread(random, pools - 1, 1.8, 2.6)],
            "insider_volume": of_retail(0.01, 0.02),
            "client_volume": of_retail(0.7, 1.1),
            "client_limit": spread(random, pools, 25, 40),
        }


PROBLEM = FeeHook
