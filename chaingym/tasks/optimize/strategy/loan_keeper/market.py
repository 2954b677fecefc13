"""A stand-in for a leveraged loan whose keeper races liquidators for block space."""

from itertools import product
from typing import ClassVar

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Market, clamp, either

MAX_MARGIN = 11
RESET_MARGIN = 8  # where a liquidation leaves the loan
THIN_MARGIN = 4  # at or under which liquidators take an interest
HUNT_CHANCES = (0.0, 0.1, 0.3, 0.6)  # by the opponent's level
PENALTY = 260  # USD

State = int  # how many ticks the price may fall before the loan is liquidated
Action = tuple[str, int]  # what is sent, and the ticks of margin that it adds. Borrowing takes margin away.
Stance = tuple[str, bool]  # what is sent, and whether the margin is thin
Signal = tuple[int, int]  # the price's move in ticks, and the answer to what was sent


class LoanMarket(Market):
    """Leverage earns a carry that the keeper cannot see unless it pays for a report.

    - A `cheap` transaction lands, before the price moves, unless blocks are full. The answer is whether it did.
    - An `urgent` one pays a high tip, and lands unless a liquidator outbids it.
    - The answer to `rates` is likelier to be 1 when the carry is high, and to `risk` when a crash is likely.
    - The answer to `mempool` is likelier to be 1 when liquidators are watching.
    """

    states = tuple(range(1, MAX_MARGIN + 1))
    actions = (
        *product(("hold", "rates", "risk", "mempool"), (0,)),
        *product(("cheap",), (-5, -2, 2, 5)),
        *product(("urgent",), (-5, 3, 6)),
    )
    signals = tuple(product((-4, -1, 0, 1), (0, 1)))
    start = RESET_MARGIN
    ranges: ClassVar = {
        "carry": (-1.0, 1.0),
        "danger": (0.0, 1.0),
        "trend": (-0.4, 0.6),
        "congestion": (0.0, 0.9),
    }

    def stance(self, state: State, action: Action) -> Stance:
        return action[0], state <= THIN_MARGIN

    def chance(self, stance: Stance, signal: Signal) -> Array:
        sent, thin = stance
        ticks, answer = signal
        hunt = np.array(HUNT_CHANCES)[self.level]
        danger, trend = self.traits["danger"], self.traits["trend"]
        crash = 0.22 * danger * danger * danger + 0.3 * hunt * thin  # Liquidators push the price at a thin margin.
        rest = 1 - crash
        moves = {-4: crash, -1: rest * 0.25 * (1 - trend), 0: rest * 0.5, 1: rest * 0.25 * (1 + trend)}
        answers = {
            "hold": 0,
            "rates": _sharpened((1 + self.traits["carry"]) / 2),
            "risk": _sharpened(danger),
            "mempool": 0.05 + 1.5 * hunt,
            "cheap": 1 - self.traits["congestion"],
            "urgent": 1 - hunt * thin,
        }
        return np.asarray(moves[ticks] * either(answer, answers[sent]))

    def react(self, stance: Stance, level: int) -> tuple[int, int]:
        sent, thin = stance
        noticed = 15 if sent == "urgent" else 0
        return (2, 5 + noticed) if thin else (10, 1 + noticed)

    def _margin(self, state: State, action: Action, signal: Signal) -> int:
        return clamp(state + action[1] * signal[1], 1, MAX_MARGIN) + signal[0]

    def move(self, state: State, action: Action, signal: Signal) -> State:
        margin = self._margin(state, action, signal)
        return min(margin, MAX_MARGIN) if margin > 0 else RESET_MARGIN

    def cost(self, state: State, action: Action, signal: Signal) -> Array:
        sent, ticks = action
        fee = {"hold": 0, "rates": 5, "risk": 4, "mempool": 2, "cheap": 2, "urgent": 14}[sent]
        swap = 2 * abs(ticks) * signal[1]
        debt = MAX_MARGIN - self.move(state, action, signal)
        liquidated = self._margin(state, action, signal) <= 0
        return np.asarray(fee + swap + PENALTY * liquidated - debt * (1 + 9 * self.traits["carry"]))


def _sharpened(share: Array) -> Array:
    """Push a share towards 0 or 1."""
    return np.asarray(share * share / (share * share + (1 - share) * (1 - share)))


MARKET = LoanMarket
