"""Write a contract that sells a large order at the least cost, across venues that searchers watch."""

from chaingym.tasks.optimize.strategy.order_executor.market import OrderMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem


class OrderExecutor(StrategyProblem):
    """The policy of an executor of large orders."""

    market_type = OrderMarket
    story = (
        "Write a contract that sells a large order, lot by lot, at the least cost. In each round it may swap in a "
        "public pool, with or without a tight slippage limit, rest a limit order, or ask a dealer. Searchers learn "
        "from your public flow and sandwich it, and each lot that you still hold is exposed to the price."
    )


PROBLEM = OrderExecutor
