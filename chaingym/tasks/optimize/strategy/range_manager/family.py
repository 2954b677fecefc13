"""Write a manager of concentrated liquidity, against arbitrageurs and just-in-time searchers."""

from chaingym.tasks.optimize.strategy.problem import StrategyProblem
from chaingym.tasks.optimize.strategy.range_manager.market import RangeMarket


class RangeManager(StrategyProblem):
    """The policy of a manager of concentrated liquidity."""

    market_type = RangeMarket
    story = (
        "Write the manager of a concentrated liquidity position. In each round it may stay, withdraw, or move to a "
        "narrow or a wide range in either of two pools. It sees a pool's retail flow only while it is in range there. "
        "Arbitrageurs take value when the price moves, and searchers learn to snipe the fees of narrow ranges."
    )


PROBLEM = RangeManager
