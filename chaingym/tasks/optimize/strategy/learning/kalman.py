"""A Kalman filter whose state is kept in a policy's notes."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations_with_replacement
from operator import add

from chaingym.tasks.optimize.strategy.learning.policy import Notes, Value


class Kalman:
    """The means and covariances of some hidden numbers. `prior` is added to their variances, and is 0 after a start."""

    def __init__(self, notes: Notes, prior: Sequence[Value]) -> None:
        self._notes = notes
        self._states = range(len(prior))
        self._pairs = list(combinations_with_replacement(self._states, 2))
        self.means = [getattr(notes, f"mean {state}") for state in self._states]
        self._covariances = {pair: getattr(notes, f"covariance {pair}") for pair in self._pairs}
        self._widen(prior)

    def variance(self, weights: Sequence[Value]) -> Value:
        """Return the variance of a weighted sum of the hidden numbers."""
        return dot(weights, self._with(weights))

    def observe(self, weights: Sequence[Value], error: Value, noise: Value) -> None:
        """Learn that a weighted sum, read with noise of this variance, was higher than expected by `error`."""
        shared = self._with(weights)
        total = abs(dot(weights, shared)) + noise
        gains = [each / total for each in shared]
        self.means = [mean + gain * error for mean, gain in zip(self.means, gains, strict=True)]
        self._correct(gains, shared)

    def advance(self, means: Sequence[Value], slopes: Sequence[Sequence[Value]], noise: Sequence[float]) -> None:
        """Go to the next round's means, given their slopes by the present ones, and note the state."""
        shared = [self._with(row) for row in slopes]
        self._covariances = {(row, column): dot(slopes[column], shared[row]) for row, column in self._pairs}
        self._widen(noise)
        self.means = list(means)
        for state, mean in enumerate(means):
            setattr(self._notes, f"mean {state}", mean)
        for pair, covariance in self._covariances.items():
            setattr(self._notes, f"covariance {pair}", covariance)

    def _correct(self, gains: Sequence[Value], shared: Sequence[Value]) -> None:
        for row, column in self._pairs:
            self._covariances[row, column] = self._covariances[row, column] - gains[row] * shared[column]

    def _with(self, weights: Sequence[Value]) -> list[Value]:
        """Return each hidden number's covariance with a weighted sum."""
        rows = ([self._covariances[min(a, b), max(a, b)] for b in self._states] for a in self._states)
        return [dot(weights, row) for row in rows]

    def _widen(self, variances: Sequence[Value]) -> None:
        for state, variance in enumerate(variances):
            self._covariances[state, state] = self._covariances[state, state] + variance


def dot(weights: Sequence[Value], values: Sequence[Value]) -> Value:
    """Return a weighted sum, in which the whole numbers 0 and 1 cost no gas as weights."""
    terms = []
    for weight, value in zip(weights, values, strict=True):
        if not isinstance(weight, int):
            terms.append(weight * value)
        elif weight:
            terms.append(value if weight == 1 else weight * value)
    return reduce(add, terms)
