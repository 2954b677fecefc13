"""Trains a policy with Adam, by following the gradient of the cost back through a few rounds of the market."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from chaingym.tasks.optimize.strategy.learning.gradients import Tape, Traced, propagate
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy
from chaingym.tasks.optimize.strategy.simulator import Array, Market

FIRST_SEED = 1000
LONGEST_GRADIENT = 2  # in times the usual length, beyond which one is shortened


def train(policy: PoolPolicy, market_type: type[Market], steps: int, paths: int, window: int, rate: float) -> None:
    """Change a policy's numbers. Each step plays `window` more rounds of `paths` paths."""
    policy.play(market_type(policy.figures, 0, 1).observe(), policy.blank_memory(1))  # which declares its numbers
    numbers = policy.numbers
    means = {name: np.zeros(value.shape) for name, value in numbers.items()}
    squares = {name: np.zeros(value.shape) for name, value in numbers.items()}
    usual_length = 0.0
    for step, gradients in enumerate(islice(_gradients(policy, market_type, paths, window), steps), 1):
        length = float(np.sqrt(sum((gradient**2).sum() for gradient in gradients.values())))
        kept_length = min(length, LONGEST_GRADIENT * usual_length or length)
        usual_length += (kept_length - usual_length) / min(step, 10)
        size = rate * min(step / 10, 1, 1.5 * (1 - step / steps) + 0.01)
        for name, gradient in gradients.items():
            shortened = gradient * kept_length / length
            means[name] += 0.15 * (shortened - means[name])
            squares[name] += 0.02 * (shortened**2 - squares[name])
            deviation = np.sqrt(squares[name] / (1 - 0.98**step)) + 1e-9
            numbers[name] = np.asarray(numbers[name] - size * policy.rates[name] * means[name] / deviation)


def _gradients(policy: PoolPolicy, market_type: type[Market], paths: int, window: int) -> Iterator[dict[str, Array]]:
    """Yield the gradient of each window's cost, for the numbers that the policy has by then."""
    costs: list[Any] = []
    tape: Tape = []
    recording = type("Recording", (market_type,), {"charge": lambda market, name, amount: costs.append(amount)})
    for seed in count(FIRST_SEED):
        market = recording(policy.figures, seed, paths)
        memory = policy.blank_memory(paths)
        while market.round < market.rounds:
            numbers = policy.numbers
            policy.numbers = traced = {name: Traced(value, tape) for name, value in numbers.items()}
            for _ in range(min(window, market.rounds - market.round)):
                market.step(policy.play(market.observe(), memory))
                market.round += 1
            policy.numbers = numbers
            propagate([cost for cost in costs if isinstance(cost, Traced)])
            costs.clear()
            yield {name: value.gradient for name, value in traced.items() if value.gradient is not None}
