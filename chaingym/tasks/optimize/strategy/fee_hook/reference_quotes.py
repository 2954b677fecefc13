"""A rule for each kind of client, which learns its limit from whether it traded and quotes the next fee.

A refusal costs a whole order, so each rule is bold with small orders and careful with large ones. Its dials, in
reference.json, were found by an evolution strategy on the client alone, whose units are the same for every seed.
"""

import json
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations_with_replacement, pairwise
from operator import add
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.fee_hook.clients import CHEAP_GAS, TIERS, WEEK
from chaingym.tasks.optimize.strategy.learning.kalman import dot
from chaingym.tasks.optimize.strategy.learning.policy import Notes, Value, apply_network, root

Dials = SimpleNamespace
TURN = 2 * np.pi / WEEK
TINY = 0.001  # a difference between fees that is too small to count
FINE = 8  # A normal belief is kept in units this much smaller, or rounding would swamp its covariances.


class Order(NamedTuple):
    """What a rule sees. `first` is 1 in the first block, and then 0. `traded` is of the last order, as 1 or 0."""

    first: Value
    left: Value  # the share of the path that is still to come
    size: Value
    base_fee: Value
    traded: Value


def fund(order: Order, notes: Notes, dials: Dials) -> Value:
    """Narrow an interval, and probe above it when a higher mandate has become likely enough."""
    limit, fee = _Interval(notes, "limit", 5, 15), np.where(order.first, 15, notes.fee)
    was_probe = fee > limit.high
    limit.narrow(fee, order.traded, 1, 10)
    notes.refusals = np.where(order.traded, 0, notes.refusals + 1 - order.first)
    room, width = 15 - limit.high, limit.high - limit.low
    kept = np.where(order.traded, np.where(was_probe, 0, 1), np.where(was_probe, dials.kept, 0))
    notes.risen = notes.risen * kept + room * 0.01
    prize = _saturated(notes.risen * room * (order.left / (order.left + dials.horizon)), order.size * limit.low / 4)
    worth = _worth(width, limit.low, order, dials)
    out = _advice([worth, prize, _saturated(width, 2), limit.low / 5 - 2, np.minimum(notes.refusals, 3)], order, dials)
    probe = limit.high + room * np.clip(0.25 + out[2], 0.01, 0.6)
    notes.fee = np.where(prize + out[1] > 0.75, probe, limit.quote(0.5 * worth - 0.1 + out[0]))
    return notes.fee


def aggregator(order: Order, notes: Notes, dials: Dials) -> Value:
    """Estimate the other route's fee, price impact and gas."""
    belief = _Normal(order, notes, dials, [2.08, 1.33, 3])
    features = [1, root(order.size, 0.8, 2), order.base_fee / 20]
    return belief.quote(dot(features, [4.5, 2, 3]), features, [1, 0.9, 1])


def payroll(order: Order, notes: Notes, dials: Dials) -> Value:
    """Estimate the level, its creep over a path, and the weights of the week's sine and cosine."""
    belief = _Normal(order, notes, dials, [2.08, 3, 3.5, 3.5])
    sine, cosine = notes.sine, notes.cosine
    notes.sine = sine * np.cos(TURN) + cosine * np.sin(TURN)
    notes.cosine = cosine * np.cos(TURN) - sine * np.sin(TURN) + order.first
    return belief.quote(10.5, [1, 1 - order.left, notes.sine, notes.cosine], [1, 1 - order.left / 2, 0, 0])


def shopper(order: Order, notes: Notes, dials: Dials) -> Value:
    """Keep the chance of each tier, and quote the one with the best revenue and worth as a test."""
    weights = []
    for tier in TIERS:
        agrees = (notes.fee < tier + 1) == order.traded
        weights.append(np.where(agrees, getattr(notes, f"chance {tier}"), 0) + order.first + 0.00003)
    total = reduce(add, weights)
    rising = np.where(order.base_fee > CHEAP_GAS, 0.05, 0)
    falling = 0.05 - rising
    chances = [weight / total for weight in weights]
    rises = [low * rising - high * falling for low, high in pairwise(chances)]
    chances = [chance + came - went for chance, came, went in zip(chances, [0, *rises], [*rises, 0], strict=True)]

    curiosity = np.minimum(dials.haste * order.left, dials.curiosity) * 10 / (order.size + dials.least_size)
    accepted, best, notes.fee = 1 - chances[0], TIERS[0], TIERS[0]
    setattr(notes, f"chance {TIERS[0]}", chances[0])
    for tier, chance in zip(TIERS[1:], chances[1:], strict=True):
        setattr(notes, f"chance {tier}", chance)
        worth = accepted * (tier + curiosity * (1 - accepted) * (1 + dials.skew * accepted))
        notes.fee, best = np.where(worth > best, tier, notes.fee), np.maximum(worth, best)
        accepted = accepted - chance
    return notes.fee


def broker(order: Order, notes: Notes, dials: Dials) -> Value:
    """Tell the desk from the sizes and from what it accepted. `notes.chance` is that of the one with large orders."""
    limits = [_Interval(notes, "small", 4, 16), _Interval(notes, "large", 4, 16)]
    odds = np.clip(order.size / 0.75, 0.4, 2.5)
    for _ in range(3):
        odds = odds * odds
    fits = []
    for limit, chance in zip(limits, (1 - notes.chance, notes.chance), strict=True):
        accepts = limit.share_above(notes.fee)
        fits.append(chance * np.clip(np.where(order.traded, accepts, 1 - accepts), abs(dials.slip) + 0.0005, 1))
    was_large = np.where(order.first, 0.5, fits[1] / (fits[0] + fits[1]))

    # The desks seldom change, so the new order's size also tells who gave the last answer.
    in_hindsight = _revised(was_large, (9 * odds + 1) / (odds + 9))
    least = np.where(order.traded, dials.sure_of_trade, dials.sure_of_refusal)
    for limit, chance in zip(limits, (1 - in_hindsight, in_hindsight), strict=True):
        limit.narrow(notes.fee, order.traded, np.clip((chance - least) * dials.trust, 0, 1 - order.first), dials.slack)
    notes.chance = _revised(0.1 + 0.8 * was_large, odds)

    # The desk with the higher limit is quoted for only if it is likely enough.
    is_large = limits[1].low > limits[0].low
    chance = np.where(is_large, notes.chance, 1 - notes.chance)
    bold, safe = limits[1].either(is_large, limits[0]), limits[0].either(is_large, limits[1])
    worths = [_worth(high - low, low, order, dials) for low, high in (bold, safe)]
    gain = chance * bold[0] / safe[0] - 1
    overlap = np.clip((safe[1] - bold[0]) / 4, -1, 1)
    out = _advice([*worths, 2 * chance - 1, np.clip(3 * gain, -1, 1), overlap, notes.chance], order, dials)
    is_bold = gain + out[2] > 0
    low, high = (np.where(is_bold, *ends) for ends in zip(bold, safe, strict=True))
    share = np.where(is_bold, worths[0] * chance * chance + 2 * out[0], worths[1] * (1 - chance) + 2 * out[1])
    notes.fee = low + (high - low) * np.clip(share / 2 - 0.1, 0, 0.6)
    return notes.fee


def dao(order: Order, notes: Notes, dials: Dials) -> Value:
    """Test either a limit or the threshold, and never both at once, so that each answer has one meaning."""
    threshold = _Interval(notes, "threshold", 0.5, 2)
    small, large = _Interval(notes, "small", 10, 17), _Interval(notes, "large", 4, 9)
    was_bold, refused = notes.fee > 9.5, order.traded < 0.5
    was_small, was_large = notes.size < threshold.low + TINY, notes.size > threshold.high - TINY
    small.cut(notes.fee, was_bold & (refused < 0.5), was_bold & refused & was_small)
    is_committee = refused & (notes.fee > 1) & (notes.fee < small.low + TINY) & (was_small < 0.5)
    large.cut(notes.fee, was_large & (refused < 0.5), is_committee)
    threshold.cut(notes.size, was_bold & (refused < 0.5), is_committee)
    notes.size = order.size

    chance = np.clip(threshold.share_above(order.size), 0, 1)
    is_small, is_sure = chance > 0.5, abs(chance - 0.5) > 0.5 - TINY
    low, high = small.either(is_small, large)
    doubt, worth = threshold.high - threshold.low, _worth(high - low, low, order, dials)
    out = _advice([worth, 2 * chance - 1, doubt, threshold.low - 1, low / 5 - 2], order, dials)
    curiosity = chance * (1 - chance) * doubt * order.left * dials.curiosity / order.size
    test = np.where(chance * small.low + curiosity + 5 * out[1] > large.low, small.low, large.low)
    notes.fee = np.where(is_sure, low + (high - low) * np.clip(0.5 * worth - 0.1 + out[0], 0, 0.6), test)
    return notes.fee


def _saturated(value: Value, half: Value) -> Value:
    """Squash a positive value into the range from 0 to 1, whose middle it reaches at `half`."""
    return value / (value + half)


def _by_answer(order: Order, if_traded: Value, if_refused: Value) -> Value:
    return np.where(order.traded, if_traded, if_refused)


def _revised(chance: Value, odds: Value) -> Value:
    """Apply Bayes' rule."""
    return _saturated(chance * odds, 1 - chance)


def _worth(doubt: Value, fee: Value, order: Order, dials: Dials) -> Value:
    """Rate a test from 0 to 1. It pays if the doubt is large, the order cheap to lose and much time left."""
    return _saturated(doubt * order.left, order.size * fee * abs(dials.caution))


def _advice(inputs: Sequence[Value], order: Order, dials: Dials) -> list[Value]:
    """Return a small network's corrections to a rule."""
    rows = [*inputs, 4 * _saturated(order.size, 0.7) - 2, 2 * order.left - 1]
    return apply_network(rows, np.array(dials.first_layer), np.array(dials.second_layer))


class _Normal:
    """A normal belief in the weights of some features, which is the nearest to what the answers so far leave."""

    def __init__(self, order: Order, notes: Notes, dials: Dials, prior: Sequence[float]) -> None:
        self._order, self._notes, self._dials = order, notes, dials
        self._states = range(len(prior))
        shift, shrink = self._truncation()
        gains = [getattr(notes, f"gain {state}") for state in self._states]
        shrunk = [gain * shrink for gain in gains]
        for state in self._states:
            setattr(notes, f"mean {state}", getattr(notes, f"mean {state}") + gains[state] * shift)
        for row, column in combinations_with_replacement(self._states, 2):
            covariance = self._covariance(row, column) - shrunk[row] * gains[column]
            if row == column:
                covariance = covariance + order.first * (prior[row] * FINE**2 * dials.prior)
            setattr(notes, f"covariance {row} {column}", covariance)

    def quote(self, usual: Value, features: Sequence[Value], later: Sequence[Value]) -> Value:
        """Return a fee some standard deviations below the mean. `later` are the mean features of the later orders."""
        order, notes, dials, states = self._order, self._notes, self._dials, self._states
        mean = usual + dot(features, [getattr(notes, f"mean {state}") for state in states]) / FINE
        shared = [dot(features, [self._covariance(row, column) for column in states]) for row in states]
        fine_deviation = root(abs(dot(features, shared)) + 0.01, 3, 4)
        gains = [each / fine_deviation for each in shared]
        for state, gain in enumerate(gains):
            setattr(notes, f"gain {state}", gain)
        deviation, lesson = fine_deviation / FINE, abs(dot(later, gains))
        worth = _worth(deviation, mean, order, dials)
        inputs = [4 * worth - 2, 4 * _saturated(deviation, 0.4) - 2, 4 * _saturated(lesson, fine_deviation) - 1.5]
        out = _advice([*inputs, notes.surprise, mean / 4 - 2.5], order, dials)
        notes.margin = np.clip(dials.margin - dials.daring * worth + 2 * out[0], -1, 3.4)
        return mean - notes.margin * deviation

    def _truncation(self) -> tuple[Value, Value]:
        """Return how far the answer moves the mean, in standard deviations, and what share of the variance goes."""
        order, notes, dials = self._order, self._notes, self._dials
        side = 2 * order.traded - 1
        expected = side * notes.margin
        tail = 3.6 - expected
        cube = tail * tail * tail
        shift = cube * tail / (125 + 1.68 * cube)

        # The true belief has hard edges, so its tails are thinner than normal ones. The dials make up for that.
        causes = [1, notes.margin - 1.5, notes.surprise, order.left]
        moved, narrowed = (
            1 + _by_answer(order, *(dot(causes, row) for row in weights)) for weights in (dials.shift, dials.shrink)
        )
        notes.surprise = np.clip(dials.memory * notes.surprise + side * shift * (1 - order.first), -2, 2)
        return side * shift * moved, np.clip(shift * (shift + expected) * narrowed, 0, 0.98)

    def _covariance(self, row: int, column: int) -> Value:
        return getattr(self._notes, f"covariance {min(row, column)} {max(row, column)}")


class _Interval:
    """The bounds on a hidden number, which are noted as distances from those of its prior."""

    def __init__(self, notes: Notes, name: str, lowest: float, highest: float) -> None:
        self._notes, self._name, self._lowest, self._highest = notes, name, lowest, highest
        self.low, self.high = lowest + getattr(notes, f"{name} low"), highest - getattr(notes, f"{name} high")

    def share_above(self, value: Value) -> Value:
        """Return the share of the interval above a value, which goes beyond 0 and 1 outside of it."""
        return (self.high - value + TINY) / (self.high - self.low + TINY)

    def quote(self, share: Value) -> Value:
        """Return the value that is some share of the way up."""
        return self.low + (self.high - self.low) * np.clip(share, 0, 0.6)

    def either(self, is_this: Value, other: "_Interval") -> tuple[Value, Value]:
        """Return the bounds of this interval or of another."""
        return np.where(is_this, self.low, other.low), np.where(is_this, self.high, other.high)

    def cut(self, value: Value, is_above: Value, is_below: Value) -> None:
        """Learn on which side of a value the number is, if on either."""
        low = np.maximum(self.low, np.where(is_above, value, 0))
        self._note(low, np.where(is_below, np.minimum(self.high, value), self.high))

    def narrow(self, value: Value, is_above: Value, trust: Value, slack: Value) -> None:
        """Learn on which side of a value the number is. If that contradicts the bounds, they move past it."""
        low = np.where(
            is_above, np.maximum(self.low, value), np.where(value < self.low + TINY, value - slack, self.low)
        )
        high = np.where(is_above, np.where(value > self.high, value + slack, self.high), np.minimum(self.high, value))
        low = np.maximum(self.low + trust * (low - self.low), self._lowest)
        self._note(low, np.clip(self.high + trust * (high - self.high), low, self._highest))

    def _note(self, low: Value, high: Value) -> None:
        self.low, self.high = low, high
        setattr(self._notes, f"{self._name} low", low - self._lowest)
        setattr(self._notes, f"{self._name} high", self._highest - high)


RULES: Sequence[Callable[[Order, Notes, Dials], Value]] = (fund, aggregator, shopper, broker, payroll, dao)


def load_dials() -> list[Dials]:
    """Return each rule's dials."""
    dials = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))
    return [Dials(**dials[rule.__name__]) for rule in RULES]
