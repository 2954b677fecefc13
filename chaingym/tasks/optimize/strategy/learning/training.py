"""Trains a policy with Adam, by following the gradient of the cost back through a few rounds of the market."""

import gc
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from chaingym.tasks.optimize.strategy.learning.gradients import Tape, Traced, propagate
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy
from chaingym.tasks.optimize.strategy.simulator import Array, Market

FIRST_SEED = 1000
LONGEST_GRADIENT = 2  # in times the usual length, beyond which one is shortened


class Adam:
    """Finds the steps for one array. A matrix's are taken along the principal axes of its gradients, as in SOAP."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._mean, self._square = np.zeros(shape), np.zeros(shape)
        self._covariances = [np.zeros((size, size)) for size in shape]
        self._axes = [np.eye(size) for size in shape]
        self._steps = 0

    def step(self, gradient: Array) -> Array:
        """Return the way uphill, in which each number is about 1 at most."""
        if gradient.ndim == 2:
            self._turn_axes(gradient)
        self._steps += 1
        self._mean += 0.15 * (gradient - self._mean)
        self._square += 0.03 * (self._along_axes(gradient) ** 2 - self._square)
        step: Array = self._along_axes(self._mean) / (np.sqrt(self._square / (1 - 0.97**self._steps)) + 1e-9)
        if gradient.ndim == 2:
            step = self._axes[0] @ step @ self._axes[1].T
        return np.clip(step, -3, 3)

    def _turn_axes(self, gradient: Array) -> None:
        for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
            covariance += 0.03 * (side @ side.T - covariance)
        if self._steps % 5 == 0:
            axes = [np.linalg.eigh(covariance)[1] for covariance in self._covariances]
            left, right = ((new.T @ old) ** 2 for new, old in zip(axes, self._axes, strict=True))
            self._square, self._axes = left @ self._square @ right.T, axes

    def _along_axes(self, values: Array) -> Array:
        if values.ndim < 2:
            return values
        turned: Array = self._axes[0].T @ values @ self._axes[1]
        return turned


def train(policy: PoolPolicy, market_type: type[Market], steps: int, paths: int, window: int, rate: float) -> None:
    """Change a policy's numbers. Each step plays `window` more rounds of `paths` paths."""
    policy.play(market_type(policy.figures, 0, 1).observe(), policy.blank_memory(1))  # which declares its numbers
    numbers = policy.numbers
    optimizers = {name: Adam(value.shape) for name, value in numbers.items()}
    usual_length = 0.0
    for step, gradients in enumerate(islice(_gradients(policy, market_type, paths, window), steps), 1):
        length = float(np.sqrt(sum((gradient**2).sum() for gradient in gradients.values())))
        kept_length = min(length, LONGEST_GRADIENT * usual_length or length)
        usual_length += (kept_length - usual_length) / min(step, 10)
        size = rate * min(step / 10, 1, 1.3 * (1 - step / steps) + 0.01)
        for name, gradient in gradients.items():
            uphill = optimizers[name].step(np.asarray(gradient * kept_length / length))
            numbers[name] = np.asarray(numbers[name] - size * policy.rates[name] * uphill)


def _gradients(policy: PoolPolicy, market_type: type[Market], paths: int, window: int) -> Iterator[dict[str, Array]]:
    """Yield the gradient of each window's cost, for the numbers that the policy has by then."""
    costs: list[Any] = []
    tape: Tape = []
    recording = type("Recording", (market_type,), {"charge": lambda market, name, amount: costs.append(amount)})
    for seed in count(FIRST_SEED):
        market = recording(policy.figures, seed, paths)
        memory = policy.blank_memory(paths)
        while market.round < market.rounds:
            gc.disable()  # It would search the growing tape again and again, for half of the time.
            numbers = policy.numbers
            policy.numbers = traced = {name: Traced(value, tape) for name, value in numbers.items()}
            for _ in range(min(window, market.rounds - market.round)):
                market.step(policy.play(market.observe(), memory))
                market.round += 1
            policy.numbers = numbers
            propagate(costs)
            costs.clear()
            gc.enable()
            yield {name: value.gradient for name, value in traced.items() if value.gradient is not None}
