"""A stand-in for a pool whose hook sets a fee for each direction, beside a rival pool that reprices against it."""

from itertools import product
from typing import ClassVar

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Market, clamp, either

FEES = (110, 12, 30, 60)  # in basis points
RIVAL_FEES = (25, 50, 90, 160)  # by the opponent's level
ORDER_SIZES = (1.0, 1.2, 1.4, 1.6)  # in units of 10,000 USD, by the pool's rank with the routers
MAX_SKEW = 3

State = tuple[int, int]  # the pool's surplus of ether in lots, and its rank
Fees = tuple[int, int]  # for traders who buy ether, and for those who sell it
Signal = tuple[int, int, int]  # whether a retail buy came, whether a retail sale did, and an arbitrageur's lots bought


class FeeMarket(Market):
    """Retail orders pay fees, and arbitrage costs. With high fees the pool sees few trades, and learns little."""

    states = tuple(product(range(-MAX_SKEW, MAX_SKEW + 1), range(len(ORDER_SIZES))))
    actions = tuple(product(FEES, FEES))
    signals = tuple(product((0, 1), (0, 1), (-1, 0, 1)))
    start = (0, 1)
    ranges: ClassVar = {
        "buyers": (3, 13),  # the square root of the fee at which half of them give up
        "sellers": (3, 13),
        "volatility": (8, 45),  # in basis points
        "trend": (-0.8, 0.8),
    }

    def stance(self, state: State, action: Fees) -> Fees:
        return action

    def chance(self, stance: Fees, signal: Signal) -> Array:
        bought, sold, arbitrage = signal
        up = self._arbitrage(stance[0]) * (1 + self.traits["trend"])
        down = self._arbitrage(stance[1]) * (1 - self.traits["trend"])
        buys = either(bought, self._share(stance[0], self.traits["buyers"]))
        sales = either(sold, self._share(stance[1], self.traits["sellers"]))
        return np.asarray(buys * sales * {1: up, -1: down, 0: 1 - up - down}[arbitrage])

    def _share(self, fee: int, tolerance: Array) -> Array:
        """The share of retail orders that come here, in place of going to the rival or giving up."""
        dearer = fee / np.array(RIVAL_FEES)[self.level]
        painful = fee / (tolerance * tolerance)
        return np.asarray(0.95 / (1 + dearer * dearer * dearer * dearer) / (1 + painful * painful * painful * painful))

    def _arbitrage(self, fee: int) -> Array:
        """The chance that the price leaves the band that this fee makes, on one side."""
        width = fee / self.traits["volatility"]
        return np.asarray(0.4 / (1 + width * width))

    def react(self, stance: Fees, level: int) -> tuple[int, int]:
        # The rival answers deep undercutting with a price war, and follows high fees up only slowly.
        undercut = sum(2 * fee < RIVAL_FEES[level] for fee in stance)
        shelter = sum(fee > RIVAL_FEES[level] for fee in stance)
        return 2 + 9 * undercut, 2 + 3 * shelter

    def move(self, state: State, action: Fees, signal: Signal) -> State:
        skew, rank = state
        bought, sold, arbitrage = signal
        skew = clamp(skew + sold - bought - arbitrage, -MAX_SKEW, MAX_SKEW)
        return skew, clamp(rank + bought + sold - 1, 0, len(ORDER_SIZES) - 1)

    def cost(self, state: State, action: Fees, signal: Signal) -> Array:
        skew, rank = state
        bought, sold, arbitrage = signal
        volatility = self.traits["volatility"]
        income = ORDER_SIZES[rank] * (bought * action[0] + sold * action[1])
        exposure = volatility * (0.02 * skew * skew - 0.2 * skew * self.traits["trend"])
        return np.asarray(1.2 * volatility * abs(arbitrage) + exposure - income)


MARKET = FeeMarket
