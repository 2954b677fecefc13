"""The reference's teacher: point-based value iteration, which ignores the contract's limits.

A belief is a distribution over the hidden cases. Each state has some vectors, which give the regret that follows one
way of going on, in each hidden case. An action's cost under a belief is that of its cheapest vector.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import LEVELS, SURVIVAL, Array, Market, pick

ROUNDS = 80  # in a run, where each path that ends is followed by a new one


class Runs(NamedTuple):
    """What a policy met, by [round, run]."""

    state: Array
    event: Array  # 0 at a path's start, and otherwise 1 + the number of the last [stance, signal]
    belief: Array  # also by hidden case
    excess: Array  # also by action: how much more it costs than the best one


class Teacher:
    """Holds the same number of vectors for each state, and improves them."""

    def __init__(self, market: Market) -> None:
        self.market = market
        self.random = np.random.Generator(np.random.PCG64(1))
        self.cases = LEVELS * market.regimes
        self.regret = market.regret_table.reshape(*market.stance_table.shape, self.cases).astype(np.float32)
        self.chances = market.chance_table.reshape(len(market.stances), -1, self.cases).astype(np.float32)
        self.steps = np.array([np.kron(reaction, market.switches) for reaction in market.reaction_table], np.float32)
        self.vectors = self.regret  # At first, plan as if the hidden parts were about to be revealed.
        self.options = self.regret[:, None]  # by [state, point, action, hidden case]

    def excess(self, state: Array, belief: Array) -> Array:
        """Return how much more each action costs than the best one, for each pair of a state and a belief."""
        costs = np.empty((len(state), len(self.market.actions)), np.float32)
        for each in np.unique(state):
            here = state == each
            by_vector = self.options[each].reshape(-1, self.cases) @ belief[here].T
            costs[here] = by_vector.reshape(*self.options.shape[1:3], -1).min(axis=0).T
        return np.asarray(costs - costs.min(axis=1, keepdims=True))

    def run(self, count: int, exploring: float, policy: Callable[[Array, Array], Array] | None = None) -> Runs:
        """Follow a policy of states and events, or else the teacher's own, with a share of random actions."""
        market = self.market
        start = market.states.index(market.start)
        is_finished = np.array([state in market.finished for state in market.states])
        state, event = np.full(count, start), np.zeros(count, int)
        belief = np.full((count, self.cases), 1 / self.cases, np.float32)
        rounds = []
        for _ in range(ROUNDS):
            excess = self.excess(state, belief)
            rounds.append((state, event, belief, excess))
            action = policy(state, event) if policy else excess.argmin(axis=1)
            explores = self.random.random(count) < exploring
            action[explores] = self.random.integers(len(market.actions), size=explores.sum())
            stance = market.stance_table[state, action]
            signal = pick((self.chances[stance] @ belief[:, :, None])[:, :, 0], self.random.random(count))
            belief = ((belief * self.chances[stance, signal])[:, None] @ self.steps[stance])[:, 0]
            belief /= belief.sum(axis=1, keepdims=True)
            state, event = market.move_table[state, action, signal], 1 + stance * len(market.signals) + signal
            ends = (self.random.random(count) > SURVIVAL) | is_finished[state]
            state[ends], event[ends], belief[ends] = start, 0, 1 / self.cases
        return Runs(*map(np.array, zip(*rounds, strict=True)))

    def look_ahead(self, state: int, beliefs: Array) -> Array:
        """Return the best vector that starts with each action, by [belief, action, hidden case]."""
        vectors = np.empty((len(beliefs), len(self.market.actions), self.cases), np.float32)
        for action, stance in enumerate(self.market.stance_table[state]):
            following = self.vectors[self.market.move_table[state, action]] @ self.steps[stance].T
            following *= self.chances[stance][:, None]  # [signal, vector, hidden case]
            signals, count, _ = following.shape
            flat = following.reshape(-1, self.cases)
            best = (beliefs @ flat.T).reshape(-1, signals, count).argmin(axis=2) + count * np.arange(signals)
            vectors[:, action] = self.regret[state, action] + SURVIVAL * flat[best.T].sum(axis=0)
        return vectors

    def improve(self, points: int, sweeps: int) -> None:
        """Back up every state's vectors several times, at beliefs that the present policy leads to."""
        runs = self.run(30 + 2 * points, 0.05)
        strays = self.random.choice(runs.belief.reshape(-1, self.cases), points)  # for states seldom reached
        held = [np.vstack([runs.belief[runs.state == state], strays]) for state in range(len(self.vectors))]
        chosen = [centres(beliefs, points, self.random) for beliefs in held]
        self.vectors = self.vectors[:, np.arange(points) % self.vectors.shape[1]]
        self.options = np.empty((len(chosen), points, *self.regret.shape[1:]), np.float32)
        for _ in range(sweeps):
            for state, beliefs in enumerate(chosen):
                options = self.options[state] = self.look_ahead(state, beliefs)
                self.vectors[state] = options[np.arange(points), np.einsum("bah,bh->ba", options, beliefs).argmin(1)]


def nearest(points: Array, others: Array) -> Array:
    """Return the index of the other that is nearest to each point."""
    return np.asarray(((others * others).sum(axis=1) - 2 * points @ others.T).argmin(axis=1))


def centres(points: Array, count: int, random: np.random.Generator) -> Array:
    """Return `count` points that stand for these, by k-means."""
    points = random.permutation(points)[: 20 * count]
    found = points[:count]
    for _ in range(4):
        members = (nearest(points, found) == np.arange(count)[:, None]).astype(np.float32)
        found = (0.1 * found + members @ points) / (0.1 + members.sum(axis=1, keepdims=True))
    return found
