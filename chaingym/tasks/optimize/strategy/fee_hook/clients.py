"""The large client of each pool. Pool 0 has the first kind in `KINDS`, pool 1 the second, and so on.

A client shows an order in each block, and trades all of it if its fee is at most a hidden limit. An order's size is
in times the pool's `client_volume`, and a limit is in tenths of its `client_limit`. Arrays are by path.
"""

from abc import abstractmethod

import numpy as np

from chaingym.tasks.optimize.strategy.actor import Actor
from chaingym.tasks.optimize.strategy.simulator import Array

TIERS = (5, 7, 9, 11, 13, 15)
CHEAP_GAS = 20  # gwei
WEEK = 16  # blocks


class Client(Actor):
    """A kind of client. No fee changes its orders or its limits."""

    @abstractmethod
    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        """Return the limit for an order. The hook has seen all of the arguments."""

    def next_size(self) -> Array:
        """Return the size of the next order."""
        return np.clip(np.exp(0.8 * self.normal() - 0.3), 0.1, 5)


class Fund(Client):
    """It keeps its limit until it gets a new mandate."""

    def start(self) -> None:
        self.limit = self.between(5, 15)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        self.limit = np.where(self.happens(0.012), self.between(5, 15), self.limit)
        return self.limit


class Aggregator(Client):
    """It pays what its other route would cost in fees, price impact and gas."""

    def start(self) -> None:
        self.fee, self.impact, self.gas = self.between(2, 7), self.between(0, 4), self.between(0, 0.3)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        limit: Array = self.fee + self.impact * np.sqrt(size) + self.gas * base_fee
        return limit


class Shopper(Client):
    """It pays a rival's fee tier, which at times goes up a step if gas is dear, and down a step if it is cheap."""

    def start(self) -> None:
        self.tier = self.whole_number(0, len(TIERS) - 1)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        step = self.happens(0.05) * np.where(base_fee > CHEAP_GAS, 1, -1)
        self.tier = np.clip(self.tier + step, 0, len(TIERS) - 1)
        limit: Array = np.take(TIERS, self.tier)
        return limit


class Broker(Client):
    """A desk with small orders and a desk with large ones take turns at one address. Each has its own limit."""

    def start(self) -> None:
        self.small_limit, self.large_limit = self.between(4, 16), self.between(4, 16)
        self.is_large = self.happens(0.5)

    def next_size(self) -> Array:
        self.is_large = self.is_large ^ self.happens(0.1)
        return np.clip(0.75 * np.exp(np.where(self.is_large, 0.64, -0.64) + 0.4 * self.normal()), 0.1, 5)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        return np.where(self.is_large, self.large_limit, self.small_limit)


class Payroll(Client):
    """Its urgency rises and falls over a week, around a level that creeps."""

    def start(self) -> None:
        self.level, self.creep = self.between(8, 13), self.between(-0.025, 0.025)
        self.swing, self.phase = self.between(1, 4), self.between(0, 2 * np.pi)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        limit: Array = self.level + self.creep * block + self.swing * np.sin(2 * np.pi * block / WEEK + self.phase)
        return limit


class Dao(Client):
    """Its traders pay much for an order up to some size. A larger one needs a committee, which pays little."""

    def start(self) -> None:
        self.threshold = self.between(0.5, 2)
        self.small_limit, self.large_limit = self.between(10, 17), self.between(4, 9)

    def next_limit(self, size: Array, base_fee: Array, block: int) -> Array:
        return np.where(size > self.threshold, self.large_limit, self.small_limit)


KINDS: tuple[type[Client], ...] = (Fund, Aggregator, Shopper, Broker, Payroll, Dao)
