"""The market as the reference trains in it."""

import numpy as np

from chaingym.tasks.optimize.strategy.learning.gradients import plain
from chaingym.tasks.optimize.strategy.range_manager.market import RangeMarket
from chaingym.tasks.optimize.strategy.simulator import Array, Figures

WINDOW = 6  # the rounds through which a gradient is followed


class TrainingMarket(RangeMarket):
    """Copycats stay for longer than a window, so at the end of one it charges what they will still cost."""

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        super().__init__(figures, seed, paths)
        self._harm = np.zeros((paths, self.pools)) + 0.25 * self.pool.fees  # of a unit of copycats, in a usual round

    def provide_liquidity(self, fees: Array, variance: Array) -> None:
        crowding = 1 + plain(self.copycats)
        super().provide_liquidity(fees, variance)
        share = plain(self.liquidity) / (plain(self.liquidity) + plain(self.rivals))
        self._harm = self._harm + 0.07 * (fees * share * (1 - share) / crowding - self._harm)
        if (self.round + 1) % WINDOW == 0:
            stay = 9 * (1 - 0.89 ** (self.rounds - self.round - 1))
            self.charge("copycats to come", self.copycats * (stay * self._harm))
