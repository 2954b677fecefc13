"""Write a keeper that earns the most carry on a leveraged loan, while liquidators hunt thin margins."""

from chaingym.tasks.optimize.strategy.loan_keeper.market import LoanMarket
from chaingym.tasks.optimize.strategy.problem import StrategyProblem


class LoanKeeper(StrategyProblem):
    """The policy of a leveraged loan's keeper."""

    market_type = LoanMarket
    story = (
        "Write the keeper of a leveraged loan. In each round it may borrow or repay, with a low or a high tip, or pay "
        "for a report on the market. Debt earns a hidden carry, which may be negative. Liquidators learn to watch a "
        "loan whose margin is often thin: they push the price against it, and outbid its transactions."
    )


PROBLEM = LoanKeeper
