"""Runs a policy through many paths of a market at once. The grader uses this same file."""

import importlib
import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Figures = Mapping[str, Any]  # what market.json holds
Policy = Callable[[Array], Array]  # Given a row of observations for each path, it returns a row of actions for each.


class Market(ABC):
    """One run of a market. The first axis of its state is the path, and paths are independent.

    A market draws the same luck whatever the policy does, so a seed gives every policy the same paths.
    """

    call_gas: int
    memo_words: int

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        self.figures = figures
        self.paths = paths
        self.rounds: int = figures["rounds"]
        self.round = 0
        self.costs: dict[str, Array] = defaultdict(lambda: np.zeros(paths))
        self.random = np.random.Generator(np.random.PCG64(seed))

    @abstractmethod
    def observe(self) -> Array:
        """Return what the policy sees, by [path, observation]."""

    @abstractmethod
    def idle(self) -> Array:
        """Return the actions that stand in for a failed call, by [path, action]."""

    @abstractmethod
    def step(self, action: Array) -> None:
        """Play a round, and charge its costs. An action that is out of range counts as the nearest one in range."""

    def normal(self, *shape: int) -> Array:
        """Draw standard normal numbers of this shape for each path."""
        return self.random.standard_normal((self.paths, *shape))

    def uniform(self, *shape: int) -> Array:
        """Draw numbers from 0 to 1 of this shape for each path."""
        return self.random.random((self.paths, *shape))

    def charge(self, name: str, amount: Array) -> None:
        """Add to a part of each path's cost."""
        self.costs[name] += amount.reshape(self.paths, -1).sum(axis=1)


def load_market(seed: int = 0, paths: int | None = None) -> Market:
    """Start a run of the market in the current folder. By default it has as many paths as the grader's."""
    figures = json.loads(Path("market.json").read_text())
    market: Market = importlib.import_module("market").MARKET(figures, seed, paths or figures["paths"])
    return market


def simulate(market: Market, policy: Policy) -> Array:
    """Play a market to its end, and return each path's cost. The parts of that stay in `market.costs`."""
    while market.round < market.rounds:
        action = policy(whole(market.observe()))
        market.step(whole(action))
        market.round += 1
    total: Array = np.sum(list(market.costs.values()), axis=0)
    return total


def whole(values: Array) -> Array:
    """Round to the 64-bit integers that pass between a market and a policy."""
    rounded: Array = np.rint(np.clip(values, -(2.0**62), 2.0**62)).astype(np.int64)
    return rounded
