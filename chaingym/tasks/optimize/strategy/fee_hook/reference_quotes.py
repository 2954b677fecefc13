"""A rule for each kind of client, which learns its limit from whether it traded and quotes the next fee.

A refusal costs a whole order, so each rule is bold with small orders and careful with large ones. Its `dials` were
tuned on the client alone, whose units are the same for every seed.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.fee_hook.clients import CHEAP_GAS, TIERS, WEEK
from chaingym.tasks.optimize.strategy.learning.kalman import Kalman, dot
from chaingym.tasks.optimize.strategy.learning.policy import Notes, Value, root

Dials = Sequence[float]
TURN = 2 * np.pi / WEEK


class Order(NamedTuple):
    """What a rule sees. `first` is 1 in the first block, and then 0. `traded` is of the last order, as 1 or 0."""

    first: Value
    progress: Value  # from 0 to 1 over a path
    size: Value
    base_fee: Value
    traded: Value


def fund(order: Order, notes: Notes, dials: Dials) -> Value:
    """Narrow an interval, and at times probe above it for a new mandate."""
    low, high, fee = 5 + notes.low, 15 - notes.high, np.where(order.first, 15, notes.fee)
    refused = order.traded < 0.5
    is_higher = (order.traded > 0.5) & (fee > high)
    is_lower = refused & (fee < low + dials[0] / 10)
    notes.refusals = np.where(refused & (fee < high), notes.refusals + 1 - order.first, 0)
    sagged = low - (low - 5) * np.clip((notes.refusals - 1) * dials[1], 0, 1)
    low = np.where(order.traded, np.maximum(fee, low), np.where(is_lower, 5, sagged))
    high = np.where(is_higher, 15, np.where(refused, np.minimum(fee, high), high))
    notes.unchecked = np.where(fee > 15 - notes.high, 0, notes.unchecked + 1)
    notes.low, notes.high = low - 5, 15 - high

    room = np.maximum(15 - high - dials[2], 0)
    probes = notes.unchecked * room * room * (1 - order.progress) > order.size * low * (10 * dials[3])
    share = np.clip(_boldness(high - low, order, dials[5:]), 0, 0.6)
    notes.fee = np.where(probes, high + dials[4] * (15 - high), low + share * (high - low))
    return notes.fee


def aggregator(order: Order, notes: Notes, dials: Dials) -> Value:
    """Estimate the limit at a usual size and base fee, and its slopes by them."""
    belief = Kalman(notes, [5.9 * order.first, 1.33 * order.first, 0.75 * order.first])
    features = [1, root(order.size, 0.8, 2) - 0.9, order.base_fee / 10 - 2]
    earlier = [1, notes.size, notes.base_fee]
    _learn(belief, earlier, order, notes, dials)
    belief.advance(belief.means, np.eye(3, dtype=int).tolist(), [0.0001] * 3)
    notes.size, notes.base_fee = features[1:]
    shared = [belief.means[0], 2 + belief.means[1], 1.5 + belief.means[2]]
    return _quote(9.3 + dot(features, shared), belief.variance(features), order, notes, dials)


def shopper(order: Order, notes: Notes, dials: Dials) -> Value:
    """Keep the chance of each tier, and quote the one with the best revenue and worth as a test."""
    weights = []
    for tier in TIERS:
        agrees = (notes.fee < tier + 1) == order.traded
        weights.append(np.where(agrees, getattr(notes, f"chance {tier}"), 0) + order.first + 0.0001)
    total = reduce(add, weights)
    rising = np.where(order.base_fee > CHEAP_GAS, 0.05, 0)
    falling = 0.05 - rising
    chances = [weight / total for weight in weights]
    rises = [low * rising - high * falling for low, high in pairwise(chances)]
    chances = [chance + came - went for chance, came, went in zip(chances, [0, *rises], [*rises, 0], strict=True)]

    curiosity = np.minimum(dials[0] * (1 - order.progress), dials[1]) * 10 / order.size
    accepted, best, notes.fee = 1 - chances[0], TIERS[0], TIERS[0]
    setattr(notes, f"chance {TIERS[0]}", chances[0])
    for tier, chance in zip(TIERS[1:], chances[1:], strict=True):
        setattr(notes, f"chance {tier}", chance)
        worth = accepted * (tier + curiosity * (1 - accepted) * (1 + dials[2] * accepted))
        notes.fee, best = np.where(worth > best, tier, notes.fee), np.maximum(worth, best)
        accepted = accepted - chance
    return notes.fee


def broker(order: Order, notes: Notes, dials: Dials) -> Value:
    """Tell the desk from the sizes and from what it accepted."""
    limits = [_Interval(notes, "small", 4, 16), _Interval(notes, "large", 4, 16)]
    prior = np.where(order.first, 0.5, 0.1 + 0.8 * _learn_either(limits, order, notes, dials))
    odds = np.clip(order.size / 0.75, 0.4, 2.5)
    for _ in range(3):
        odds = odds * odds
    notes.chance = prior * odds / (prior * odds + 1 - prior)
    return _quote_either(limits, order, notes, dials[4:])


def dao(order: Order, notes: Notes, dials: Dials) -> Value:
    """Narrow an interval for the threshold, as far as an answer shows who gave it."""
    limits = [_Interval(notes, "small", 10, 17), _Interval(notes, "large", 4, 9)]
    surprise = _learn_either(limits, order, notes, dials) - notes.chance
    is_small = surprise < 0
    certainty = abs(surprise) / (np.where(is_small, notes.chance, 1 - notes.chance) + 0.003)
    threshold = _Interval(notes, "threshold", 0.5, 2)
    threshold.narrow(notes.size, is_small, np.clip((certainty - dials[12]) * dials[13], 0, 1), 0.05)
    notes.size = order.size
    notes.chance = np.clip(1 - threshold.share_above(order.size), 0, 1)
    return _quote_either(limits, order, notes, dials[4:])


def payroll(order: Order, notes: Notes, dials: Dials) -> Value:
    """Estimate the level, its creep over a path, and the weights of the week's sine and cosine."""
    belief = Kalman(notes, [2.1 * order.first, 3 * order.first, 3.5 * order.first, 3.5 * order.first])
    sine, cosine = notes.sine, notes.cosine
    _learn(belief, [1, order.progress, sine, cosine], order, notes, dials)
    belief.advance(belief.means, np.eye(4, dtype=int).tolist(), [0.0001] * 4)
    notes.sine = sine * np.cos(TURN) + cosine * np.sin(TURN)
    notes.cosine = cosine * np.cos(TURN) - sine * np.sin(TURN) + order.first
    features = [1, order.progress, notes.sine, notes.cosine]
    return _quote(10.5 + dot(features, belief.means), belief.variance(features), order, notes, dials)


def _boldness(doubt: Value, order: Order, dials: Dials) -> Value:
    """Return how far to risk a refusal, which pays if the doubt is large, the order small and much time left."""
    stake = doubt * (1.02 - order.progress)
    worth = stake / (stake + order.size * abs(dials[0]))
    return dials[1] + worth * (dials[2] + dials[3] * worth) + dials[4] * doubt / (doubt + 1)


def _quote(mean: Value, variance: Value, order: Order, notes: Notes, dials: Dials) -> Value:
    """Return a fee for a normal belief, and note its distance below the mean in standard deviations."""
    notes.deviation = root(abs(variance) + 0.002, 0.4, 3)
    notes.margin = -_boldness(notes.deviation, order, dials[2:])
    return mean - notes.margin * notes.deviation


def _learn(belief: Kalman, features: Sequence[Value], order: Order, notes: Notes, dials: Dials) -> None:
    """Replace a belief with the normal one that is nearest to the part of it that the answer leaves."""
    shift, shrink = _truncation(notes.margin, order.traded)
    per_deviation = (1 - order.first) / (notes.deviation + order.first)
    belief.revise(features, dials[0] * shift * per_deviation, dials[1] * shrink * per_deviation * per_deviation)


def _truncation(margin: Value, traded: Value) -> tuple[Value, Value]:
    """Approximate how an answer moves the mean of a standard normal limit, and what share of its variance goes."""
    side = 2 * traded - 1
    expected = np.clip(side * margin, -3, 3)
    tail = 3 - expected
    shift = tail * tail * tail / (22 + 1.25 * tail * tail)
    return side * shift, np.clip(shift * (shift + expected), 0, 0.85)


class _Interval:
    """The bounds on a hidden number, which are noted as distances from those of its prior."""

    def __init__(self, notes: Notes, name: str, lowest: float, highest: float) -> None:
        self._notes, self._name, self._lowest, self._highest = notes, name, lowest, highest
        self.low, self.high = lowest + getattr(notes, f"{name} low"), highest - getattr(notes, f"{name} high")

    def share_above(self, value: Value) -> Value:
        """Return the share of the interval above a value, which goes beyond 0 and 1 outside of it."""
        return (self.high - value) / (self.high - self.low + 0.001)

    def narrow(self, value: Value, is_above: Value, trust: Value, slack: Value) -> None:
        """Learn on which side of a value the number is. If that contradicts the bounds, they move past it."""
        low = np.where(
            is_above, np.maximum(self.low, value), np.where(value < self.low + 0.002, value - slack, self.low)
        )
        high = np.where(is_above, np.where(value > self.high, value + slack, self.high), np.minimum(self.high, value))
        self.low = np.clip(self.low + trust * (low - self.low), self._lowest, self._highest)
        self.high = np.clip(self.high + trust * (high - self.high), self.low, self._highest)
        setattr(self._notes, f"{self._name} low", self.low - self._lowest)
        setattr(self._notes, f"{self._name} high", self._highest - self.high)


def _learn_either(limits: Sequence[_Interval], order: Order, notes: Notes, dials: Dials) -> Value:
    """Revise the limits for small and for large orders, and return the chance that the last was a large one."""
    fits = []
    for limit, chance in zip(limits, (1 - notes.chance, notes.chance), strict=True):
        accepts = limit.share_above(notes.fee)
        fit = np.clip(np.where(order.traded, accepts, 1 - accepts), abs(dials[0]) / 100 + 0.0001, 1)
        fits.append(100 * chance * fit)
    was_large = fits[1] / (fits[0] + fits[1])
    for limit, chance in zip(limits, (1 - was_large, was_large), strict=True):
        trust = np.clip((chance - dials[1]) * dials[2], 0, 1 - order.first)
        limit.narrow(notes.fee, order.traded, trust, dials[3])
    return was_large


def _quote_either(limits: Sequence[_Interval], order: Order, notes: Notes, dials: Dials) -> Value:
    """Quote for the higher limit if it is likely enough, or else for the lower. `notes.chance` is of a large order."""
    fees = []
    for limit, chance in zip(limits, (1 - notes.chance, notes.chance), strict=True):
        width = limit.high - limit.low
        fees.append(limit.low + width * np.clip(_boldness(width * chance * chance, order, dials), 0, 0.6))
    chance = np.where(fees[1] > fees[0], notes.chance, 1 - notes.chance)
    bold, safe = np.maximum(*fees), np.minimum(*fees)
    curiosity = dials[5] * (1 - order.progress) / (order.size + abs(dials[6])) + dials[7]
    notes.fee = np.where(bold * chance * (1 + curiosity * (1 - chance)) > safe, bold, safe)
    return notes.fee


RULES: Sequence[tuple[Callable[[Order, Notes, Dials], Value], Dials]] = (
    (fund, (0.01, 0.01, 0.02, 11.14, 0.05, 0.61, -0.29, 0.98, -0.19, -0.08)),
    (aggregator, (1.04, 1.01, 0.2, -2.48, 2.46, 0.06, -0.15)),
    (shopper, (21.31, 1.36, -0.3)),
    (broker, (0.5, 0.5, 2.2, 2, 0.64, -0.1, 0.4, 0.09, 0.1, 0.5, 0.5, 0)),
    (payroll, (0.96, 0.98, 0.35, -2.28, 2.25, 0.21, -0.22)),
    (dao, (0.45, 0.36, 3.45, 1.37, 0.86, -0.21, 0.5, -0.09, 0.35, 1.11, 0.38, 0.13, 0.53, 3.75)),
)
