"""Write a fee hook that earns the most from retail flow, against arbitrageurs and a rival pool that reprices."""

from chaingym.tasks.optimize.strategy.fee_hook.market import FeeMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem


class FeeHook(StrategyProblem):
    """The policy of a dynamic-fee hook."""

    market_type = FeeMarket
    story = (
        "Write the policy of a dynamic-fee hook, in the manner of Uniswap V4. In each round it sets one fee for buys "
        "and one for sales. Low fees win retail orders and a better rank with the routers, but let arbitrageurs in and "
        "start a price war with a rival pool. You see only the trades that reach your pool."
    )


PROBLEM = FeeHook
