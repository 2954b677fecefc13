"""A stand-in for concentrated liquidity in two pools of one pair, where searchers add liquidity just in time."""

from itertools import product
from typing import ClassVar

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Market, clamp, either

POOLS = ("low fee", "high fee")
WIDTHS = (1, 3)  # how many ticks a range reaches on each side of its centre
SNIPE_CHANCES = (0.0, 0.25, 0.6, 0.9)  # by the opponent's level
WITHDRAWN = ("none", 0, 0)

State = tuple[str, int, int]  # the pool, the range's width, and the price's ticks from its centre
Stance = tuple[str, int]  # the pool and width of the liquidity that is in range
Signal = tuple[int, str]  # the price's move in ticks, and what became of a retail order


class RangeMarket(Market):
    """An action is the position to move to, or None to stay. Only liquidity in range earns fees and sees the flow."""

    states = (
        WITHDRAWN,
        *((pool, width, at) for pool, width in product(POOLS, WIDTHS) for at in range(-width - 1, width + 2)),
    )
    actions = (None, WITHDRAWN, *product(POOLS, WIDTHS, (-1, 0, 1)))
    signals = tuple(product((-1, 0, 1), ("none", "earned", "sniped")))
    start = WITHDRAWN
    ranges: ClassVar = {
        "low fee": (0.1, 1.0),  # how busy that pool is
        "high fee": (0.1, 1.0),
        "toxicity": (0.0, 1.0),  # how much arbitrageurs take when the price moves
        "volatility": (0.3, 0.5),  # the chance that it moves
        "trend": (-0.5, 0.5),
    }

    def stance(self, state: State, action: State | None) -> Stance:
        pool, width, at = action or state
        return (pool, width) if abs(at) <= width else ("none", 0)

    def chance(self, stance: Stance, signal: Signal) -> Array:
        pool, width = stance
        ticks, order = signal
        volatility = self.traits["volatility"]
        move = volatility * (1 + ticks * self.traits["trend"]) / 2 if ticks else 1 - volatility
        if not width:
            return np.asarray(move * (order == "none"))
        comes = self.traits[pool] * self.traits[pool] * (0.95 if pool == "low fee" else 0.6)
        if order == "none":
            return np.asarray(move * (1 - comes))
        return np.asarray(move * comes * either(order == "sniped", np.array(SNIPE_CHANCES)[self.level]))

    def react(self, stance: Stance, level: int) -> tuple[int, int]:
        # Searchers follow narrow ranges, most of all in the pool with the high fee, and leave when there is no prey.
        pool, width = stance
        if width == 1:
            return 1, 14 if pool == "high fee" else 7
        return (5, 2) if width else (18, 0)

    def move(self, state: State, action: State | None, signal: Signal) -> State:
        pool, width, at = action or state
        return (pool, width, clamp(at + signal[0], -width - 1, width + 1)) if width else WITHDRAWN

    def cost(self, state: State, action: State | None, signal: Signal) -> Array | float:
        ticks, order = signal
        moving = 0 if action is None else 3 if action == WITHDRAWN else 10
        pool, width = self.stance(state, action)
        if not width:
            return moving
        fee = {"none": 0, "earned": 1, "sniped": 0.1}[order] * (140 if pool == "low fee" else 240)
        arbitrage = abs(ticks) * (25 + 70 * self.traits["toxicity"])
        return np.asarray(moving + (arbitrage - fee) * 2 / (1 + width))


MARKET = RangeMarket
