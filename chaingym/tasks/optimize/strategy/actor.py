"""The base of the traders whose figures are hidden, and differ between paths."""

from abc import ABC, abstractmethod

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array


class Actor(ABC):
    """One trader, or one crowd, on all paths at once. Its arrays are by path."""

    def __init__(self, random: np.random.Generator, paths: int) -> None:
        self.random, self.paths = random, paths
        self.zeros = np.zeros(paths)
        self.start()

    @abstractmethod
    def start(self) -> None:
        """Draw what is hidden."""

    def between(self, lowest: float, highest: float) -> Array:
        """Draw a uniform number for each path."""
        return self.random.uniform(lowest, highest, self.paths)

    def whole_number(self, lowest: int, highest: int) -> Array:
        """Draw a whole number for each path. It may be either end."""
        return self.random.integers(lowest, highest + 1, self.paths)

    def happens(self, chance: float) -> Array:
        """Draw whether an event happens on each path."""
        return self.between(0, 1) < chance

    def normal(self) -> Array:
        """Draw a standard normal number for each path."""
        return self.random.standard_normal(self.paths)
