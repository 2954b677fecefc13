"""Runs a policy through market paths, and measures its regret. The grader uses this same file.

A market has a public state and two hidden parts: a regime, and the level of an opponent. In each round the policy
picks an action, a signal is drawn, the state moves, the opponent reacts, and the regime may switch.
"""

import importlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# It is given the live paths' numbers, and a row for each: its state and the last signal. It returns actions.
Policy = Callable[[Array, Array], Array]

LEVELS = 4  # of the opponent
SURVIVAL = 0.975  # the chance that a path goes on after a round, so that it has 40 rounds on average


class Market(ABC):
    """A market's rules. The methods state them for one case, and the properties tabulate them by index.

    `chance` and `cost` work on all hidden cases at once: a trait is an array over regimes, `level` is a column over
    the opponent's levels, and so the result broadcasts to [level, regime]. Both start uniformly at random.
    """

    states: ClassVar[Sequence[Any]]
    actions: ClassVar[Sequence[Any]]  # The first is the idle one.
    signals: ClassVar[Sequence[Any]]
    start: ClassVar[Any]
    finished: ClassVar[Sequence[Any]] = ()  # states in which a path ends early, and which cost nothing
    ranges: ClassVar[Mapping[str, tuple[float, float]]]  # from which each regime's traits were drawn

    def __init__(self, description: Mapping[str, Any]) -> None:
        self.paths: int = description["paths"]
        self.traits = {name: np.array(values) for name, values in description["traits"].items()}
        self.switches: Array = np.array(description["switches"]) / 100  # [regime, next regime]
        self.regimes = len(self.switches)
        self.level = np.arange(LEVELS)[:, None]

    @abstractmethod
    def stance(self, state: Any, action: Any) -> Any:
        """Return what the rest of the market sees of an action. Signals and reactions depend on nothing else of it."""

    @abstractmethod
    def chance(self, stance: Any, signal: Any) -> Array:
        """Return the probability of a signal."""

    @abstractmethod
    def react(self, stance: Any, level: int) -> tuple[int, int]:
        """Return the percent chances that the opponent goes down a level, and up a level."""

    @abstractmethod
    def move(self, state: Any, action: Any, signal: Any) -> Any:
        """Return the next state."""

    @abstractmethod
    def cost(self, state: Any, action: Any, signal: Any) -> Array | float:
        """Return the round's cost in USD. Income is negative. The policy is not told it."""

    @cached_property
    def stances(self) -> list[Any]:
        """Every stance that can occur."""
        return list(dict.fromkeys(self.stance(state, action) for state in self.states for action in self.actions))

    @cached_property
    def stance_table(self) -> Array:
        """The stance, by [state, action]."""
        return np.array([[self.stances.index(self.stance(x, a)) for a in self.actions] for x in self.states])

    @cached_property
    def chance_table(self) -> Array:
        """The probability, by [stance, signal, level, regime]."""
        ones = np.ones((LEVELS, self.regimes))
        return np.array([[ones * self.chance(stance, signal) for signal in self.signals] for stance in self.stances])

    @cached_property
    def reaction_table(self) -> Array:
        """The probability, by [stance, level, next level]."""
        table = np.zeros((len(self.stances), LEVELS, LEVELS))
        for index, stance in enumerate(self.stances):
            for level in range(LEVELS):
                down, up = self.react(stance, level)
                table[index, level, max(level - 1, 0)] += down
                table[index, level, min(level + 1, LEVELS - 1)] += up
                table[index, level, level] += 100 - down - up
        return table / 100

    @cached_property
    def move_table(self) -> Array:
        """The next state, by [state, action, signal]."""
        index = {state: number for number, state in enumerate(self.states)}
        return np.array(
            [[[index[self.move(x, a, o)] for o in self.signals] for a in self.actions] for x in self.states]
        )

    @cached_property
    def regret_table(self) -> Array:
        """What an action loses, now and later, to an operator who sees the hidden parts but not the future.

        It is by [state, action, level, regime]. Its sum along a path has the same mean as the policy's cost less that
        operator's, and far less noise.
        """
        chances = self.chance_table[self.stance_table]
        costs = np.zeros(chances.shape)
        for x, a, o in np.ndindex(self.move_table.shape):
            if self.states[x] not in self.finished:
                costs[x, a, o] = self.cost(self.states[x], self.actions[a], self.signals[o])
        now = (chances * costs).sum(axis=2)
        by_action = now
        for _ in range(200):
            value = np.einsum("rs,xms->xmr", self.switches, by_action.min(axis=1))
            by_stance = np.einsum("klm,xmr->kxlr", self.reaction_table, value)
            later = by_stance[self.stance_table[:, :, None], self.move_table]
            by_action = now + SURVIVAL * np.einsum("xaolr,xaolr->xalr", chances, later)
        regret: Array = by_action - by_action.min(axis=1, keepdims=True)
        return regret


def load_market() -> Market:
    """Return the market of the workspace that is the current folder."""
    market: Market = importlib.import_module("market").MARKET(json.loads(Path("market.json").read_text()))
    return market


def simulate(market: Market, policy: Policy, seed: int, paths: int) -> Array:
    """Return each path's regret. A seed fixes the paths' lengths, regimes and luck, whatever the policy does."""
    random = np.random.Generator(np.random.PCG64(seed))
    ranks = (random.random(paths).argsort(kind="stable") + 0.5) / paths  # so that lengths are evenly spread
    level = (random.random(paths) * LEVELS).astype(int)
    regime = (random.random(paths) * market.regimes).astype(int)
    seen = np.zeros((paths, 2), int)
    seen[:, 0] = market.states.index(market.start)
    is_open = np.array([state not in market.finished for state in market.states])
    regret = np.zeros(paths)
    surviving = 1.0
    while len(live := np.flatnonzero((ranks < surviving) & is_open[seen[:, 0]])):
        action = policy(live, seen[live])
        state = seen[live, 0]
        stance = market.stance_table[state, action]
        luck = random.random((3, paths))[:, live]
        regret[live] += market.regret_table[state, action, level[live], regime[live]]
        signal = pick(market.chance_table[stance, :, level[live], regime[live]], luck[0])
        seen[live] = np.stack([market.move_table[state, action, signal], signal], axis=1)
        level[live] = pick(market.reaction_table[stance, level[live]], luck[1])
        regime[live] = pick(market.switches[regime[live]], luck[2])
        surviving *= SURVIVAL
    return regret


def idle(live: Array, seen: Array) -> Array:
    """The policy that always takes action 0."""
    return np.zeros(len(live), int)


def pick(chances: Array, luck: Array) -> Array:
    """Draw an index from each row of probabilities, given a uniform number for each."""
    totals = chances.cumsum(axis=1)
    drawn: Array = (totals[:, :-1] <= luck[:, None] * totals[:, -1:]).sum(axis=1)
    return drawn


def either(happens: object, chance: Array | float) -> Array:
    """Return `chance` if the event happens, and otherwise the chance that it does not."""
    return np.asarray(chance if happens else 1 - chance)


def clamp(value: int, lowest: int, highest: int) -> int:
    """Return the nearest value within these bounds."""
    return max(lowest, min(value, highest))
