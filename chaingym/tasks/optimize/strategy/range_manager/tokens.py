"""The traders who move each pool's price. Pool 0 has the first kind of token in `KINDS`, pool 1 the second, and so on.

Moves are in bp, and arrays are by path. The vault sees nothing of what a token holds, which differs between paths.
"""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.actor import Actor
from chaingym.tasks.optimize.strategy.simulator import Array

NOISE = 0.6  # the standard deviation of what the market adds to each move
AVERAGE_RATES = (0.06, 0.11, 0.19, 0.32, 0.5)
BASKET_POOLS = 6


class LastRound(NamedTuple):
    """What traders respond to. The vault has seen all of it."""

    index_move: Array  # times the pool's beta
    price: Array
    move: Array
    all_moves: Array  # by [path, pool]


class Token(Actor):
    """The traders of one kind of token."""

    @abstractmethod
    def next_move(self, last: LastRound) -> Array:
        """Return the coming round's move, before the noise."""


class Leveraged(Token):
    """Stop orders pile up, until a large move sets them off in its own direction."""

    def start(self) -> None:
        self.rise_trigger, self.fall_trigger = self.between(10, 24), self.between(10, 24)
        self.piling = self.between(1, 3.5)
        self.age = self.zeros

    def next_move(self, last: LastRound) -> Array:
        side = 1.0 * (last.move > self.rise_trigger) - (last.move < -self.fall_trigger)
        cascade = side * (6 + self.piling * self.age)
        self.age = np.where(side == 0, np.minimum(self.age + 1, 8), 0)
        move: Array = last.index_move + cascade
        return move


class Treasury(Token):
    """A buyer and a seller each work off an order in equal slices at a fixed period, and then begin another."""

    def start(self) -> None:
        self.slice = {side: self.between(8, 22) for side in (1, -1)}
        self.period = {side: self.whole_number(3, 8) for side in (1, -1)}
        self.age = dict.fromkeys((1, -1), self.zeros)

    def next_move(self, last: LastRound) -> Array:
        move = 0.5 * last.index_move
        for side in (1, -1):
            trades = self.age[side] + 1 == self.period[side]
            move = move + side * self.slice[side] * trades
            self.age[side] = np.where(trades, 0, self.age[side] + 1)
            is_done = trades & self.happens(0.05)
            self.slice[side] = np.where(is_done, self.between(8, 22), self.slice[side])
            self.period[side] = np.where(is_done, self.whole_number(3, 8), self.period[side])
        return move


class Defended(Token):
    """An issuer holds the price in a band until its reserves run out, and then defends a band around the new price."""

    def start(self) -> None:
        self.half_width, self.reserves = self.between(10, 22), self.between(30, 70)
        self.centre = self.spent = self.zeros

    def next_move(self, last: LastRound) -> Array:
        pushed_to = last.price + 1.4 * last.index_move
        held_at = np.clip(pushed_to, self.centre - self.half_width, self.centre + self.half_width)
        spent = self.spent + abs(pushed_to - held_at)
        gives_way = spent > self.reserves
        self.centre = np.where(gives_way, pushed_to, self.centre)
        self.spent = np.where(gives_way, 0, spent)
        move: Array = np.where(gives_way, pushed_to, held_at) - last.price
        return move


class Meme(Token):
    """A crowd's excitement feeds on itself and collapses, by the logistic map."""

    def start(self) -> None:
        self.excitement, self.frenzy = self.between(0.2, 0.8), self.between(3.7, 3.98)

    def next_move(self, last: LastRound) -> Array:
        excitement = self.frenzy * self.excitement * (1 - self.excitement)
        self.excitement = np.clip(excitement + 0.004 * self.normal(), 0.01, 0.99)
        move: Array = 36 * (self.excitement - 0.62) + 0.4 * last.index_move
        return move


class Charted(Token):
    """A fund follows the price when it crosses a moving average. Now and then it picks its average anew."""

    def start(self) -> None:
        self.order, self.choice = self.between(9, 20), self.whole_number(0, len(AVERAGE_RATES) - 1)
        self.leads = np.zeros((len(AVERAGE_RATES), self.paths))  # of the price over each average

    def next_move(self, last: LastRound) -> Array:
        leads = (1 - np.array(AVERAGE_RATES))[:, None] * (self.leads + last.move)
        crossings = 1.0 * (leads > 0) - (self.leads > 0)
        self.leads = leads
        self.choice = np.where(self.happens(0.02), self.whole_number(0, len(AVERAGE_RATES) - 1), self.choice)
        move: Array = last.index_move + self.order * np.choose(self.choice, crossings)
        return move


class Laggard(Token):
    """It responds to each of the index's last four moves, by factors that wander."""

    def start(self) -> None:
        self.factors = [self.normal() for _ in range(4)]
        self.index_moves = [self.zeros] * 4

    def next_move(self, last: LastRound) -> Array:
        self.factors = [0.9995 * factor + 0.03 * self.normal() for factor in self.factors]
        self.index_moves = [last.index_move, *self.index_moves[:-1]]
        move: Array = 0.6 * (np.array(self.factors) * self.index_moves).sum(axis=0)
        return move


class Cyclical(Token):
    """Dealers' inventories swing with some period, on top of a trend that wanders."""

    def start(self) -> None:
        turn, phase, height = self.between(0.5, 1.9), self.between(0, 2 * np.pi), self.between(8, 18)
        self.feedback = 2 * np.cos(turn)
        self.swing, self.last_swing = height * np.sin(phase + turn), height * np.sin(phase)
        self.trend = 4 * self.normal()

    def next_move(self, last: LastRound) -> Array:
        swing = self.feedback * self.swing - 0.997 * self.last_swing + 0.3 * self.normal()
        self.swing, self.last_swing = swing, self.swing
        self.trend = 0.998 * self.trend + 0.25 * self.normal()
        move: Array = self.swing + self.trend
        return move


class Basket(Token):
    """It follows two of the first pools, a round late. Now and then it changes one of them for a third."""

    def start(self) -> None:
        self.first = self.whole_number(0, BASKET_POOLS - 1)
        self.second = (self.first + self.whole_number(1, BASKET_POOLS - 1)) % BASKET_POOLS
        self.weight = self.between(0.4, 0.8)

    def next_move(self, last: LastRound) -> Array:
        newcomer = self.whole_number(0, BASKET_POOLS - 1)
        changes = self.happens(0.04) & (newcomer != self.first) & (newcomer != self.second)
        self.first, self.second = np.where(changes, newcomer, self.first), np.where(changes, self.first, self.second)
        path = np.arange(self.paths)
        move: Array = self.weight * (last.all_moves[path, self.first] + last.all_moves[path, self.second])
        return move


KINDS: tuple[type[Token], ...] = (Leveraged, Treasury, Defended, Meme, Charted, Laggard, Cyclical, Basket)
