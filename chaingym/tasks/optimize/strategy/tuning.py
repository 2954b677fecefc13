"""Tunes the numbers of a reference's policy, by trying many candidates on the same paths at once."""

from collections.abc import Callable

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Figures, Market


def repeated(market_type: type[Market], figures: Figures, seed: int, paths: int, copies: int) -> Market:
    """Start a run of `copies` blocks of `paths` paths, in which every block has the same luck."""

    def normal(market: Market, *shape: int) -> Array:
        return np.concatenate([market.random.standard_normal((paths, *shape))] * copies)

    def uniform(market: Market, *shape: int) -> Array:
        return np.concatenate([market.random.random((paths, *shape))] * copies)

    kind = type("Repeated", (market_type,), {"normal": normal, "uniform": uniform})
    market: Market = kind(figures, seed, paths * copies)
    return market


def tune(
    costs: Callable[[Array, int], Array], start: Array, spread: Array, generations: int, population: int, seed: int = 0
) -> Array:
    """Minimise by an evolution strategy that adapts its covariance, with mirrored samples for noisy costs.

    `costs` is given the candidates, one to a row, and the generation's number. `spread` is the first standard deviation
    of each number, and `population` must be even. The result is the mean of the last quarter of the generations.
    """
    random = np.random.Generator(np.random.PCG64(seed))
    count = len(start)
    weights = np.log(population / 2 + 0.5) - np.log(np.arange(1, population // 2 + 1))
    weights /= weights.sum()
    rate = min(0.2, 4 / (weights @ weights) / (count + 2) ** 2 + 0.02)
    mean, covariance = np.array(start, float), np.eye(count)
    means = []
    for generation in range(generations):
        half = random.standard_normal((population // 2, count)) @ np.linalg.cholesky(covariance).T
        steps = np.vstack([half, -half])
        ranked = np.argsort(costs(mean + spread * steps, generation), kind="stable")
        best = steps[ranked[: population // 2]]
        mean = mean + spread * (weights @ best)
        covariance = (1 - rate) * covariance + rate * (best.T * weights) @ best
        means.append(mean)
    result: Array = np.mean(means[-max(1, generations // 4) :], axis=0)
    return result
