"""A stand-in for selling a large order through a public pool that searchers watch, a resting order, and a dealer."""

from itertools import product
from typing import ClassVar

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import SURVIVAL, Array, Market, clamp, either

LOTS = 24
SANDWICH_CHANCES = (0.03, 0.2, 0.55, 0.9)  # by the opponent's level
GAS = 3  # USD for a swap, whether or not it goes through
DUMP_COST = 90  # USD for each lot that is left when the path ends

State = int  # the lots that are left
Order = tuple[str, int]  # the venue, and the lots offered
Signal = tuple[int, int]  # whether the order filled, and whether it met trouble


class OrderMarket(Market):
    """Each venue is cheap in other regimes, and only trying one tells much about it.

    - A `swap` always fills. Its trouble is a sandwich.
    - A `guarded` swap has a tight slippage limit, so it reverts in a thin pool. Its trouble is a front-run, which makes
      it revert too.
    - A `rest`ing order earns the spread if it is lifted. Its trouble is a price that falls.
    - A `dealer` fills privately if it has the appetite. Its trouble is a wide quote, which only a fill reveals.
    """

    states = tuple(range(LOTS + 1))
    actions = (("wait", 0), *product(("swap", "guarded", "rest", "dealer"), (1, 3)))
    signals = tuple(product((0, 1), (0, 1)))
    start = LOTS
    finished = (0,)
    ranges: ClassVar = {
        "impact": (4, 60),  # USD that one lot loses in the pool
        "buyers": (0.0, 1.0),
        "appetite": (0.0, 1.0),
        "greed": (0.0, 1.0),
        "falling": (0.0, 1.0),
    }

    def stance(self, state: State, action: Order) -> Order:
        return action

    def chance(self, stance: Order, signal: Signal) -> Array:
        venue, lots = stance
        filled, trouble = signal
        watched = np.array(SANDWICH_CHANCES)[self.level]
        if venue == "swap":
            return either(filled, 1) * either(trouble, watched * (0.7 + 0.1 * lots))
        if venue == "guarded":
            strain = self.traits["impact"] * (1 + 0.2 * lots) / 36
            fits = 1 / (1 + strain * strain * strain * strain)
            return either(trouble, watched / 2) * either(filled, 0 if trouble else fits)
        if venue == "rest":
            lifted = self.traits["buyers"] * self.traits["buyers"] / (0.8 + 0.3 * lots)
            return either(filled, lifted) * either(trouble, self.traits["falling"])
        if venue == "dealer":
            keen = self.traits["appetite"] * (1.05 - 0.08 * lots)
            return either(filled, keen) * either(trouble, self.traits["greed"] if filled else 0)
        return either(filled, 0) * either(trouble, 0.3 + 0.4 * self.traits["falling"])

    def react(self, stance: Order, level: int) -> tuple[int, int]:
        # Searchers notice public flow, and dealers leak large requests.
        venue, lots = stance
        return {
            "wait": (16, 0),
            "swap": (0, 12 * lots),
            "guarded": (2, 5 * lots),
            "rest": (6, lots),
            "dealer": (6, 2 * lots * lots),
        }[venue]

    def move(self, state: State, action: Order, signal: Signal) -> State:
        return clamp(state - action[1] * signal[0], 0, LOTS)

    def cost(self, state: State, action: Order, signal: Signal) -> Array:
        venue, lots = action
        trouble = signal[1]
        left = self.move(state, action, signal)
        slippage = self.traits["impact"] * (0.8 + 0.2 * lots)
        per_lot, per_try = {
            "wait": (0, 0),
            "swap": (slippage + 60 * trouble, GAS),
            "guarded": (slippage, 2 * GAS),
            "rest": (90 * trouble - 20, 2 * lots),
            "dealer": (5 + 75 * trouble + 6 * self.level, 2),
        }[venue]
        holding = 0.6 * self.traits["falling"] + (1 - SURVIVAL) * DUMP_COST / 2
        return np.asarray((state - left) * per_lot + per_try + left * holding)


MARKET = OrderMarket
