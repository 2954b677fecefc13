"""The reference's first stage: point-based value iteration, which ignores the contract's limits.

A belief is a distribution over the hidden cases. Each state has some vectors, which give the regret that follows one
way of going on, in each hidden case. The policy takes the action of the vector that is cheapest under its belief.
"""

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import LEVELS, SURVIVAL, Array, Market, pick


class BeliefPolicy:
    """Holds the same number of vectors for each state, and improves them."""

    def __init__(self, market: Market) -> None:
        self.market = market
        self.random = np.random.Generator(np.random.PCG64(1))
        self.cases = LEVELS * market.regimes
        states, actions = market.stance_table.shape
        self.regret = market.regret_table.reshape(states, actions, self.cases).astype(np.float32)
        self.chances = market.chance_table.reshape(len(market.stances), -1, self.cases).astype(np.float32)
        self.steps = np.array([np.kron(reaction, market.switches) for reaction in market.reaction_table], np.float32)
        self.vectors = self.regret  # At first, plan as if the hidden parts were about to be revealed.
        self.actions = np.tile(np.arange(actions), (states, 1))

    def visit(self, paths: int, rounds: int, exploring: float) -> list[Array]:
        """Follow the policy, with a share of random actions, and return the beliefs that were held in each state."""
        market = self.market
        start = market.states.index(market.start)
        finished = [market.states.index(state) for state in market.finished]
        state = np.full(paths, start)
        belief = np.full((paths, self.cases), 1 / self.cases, np.float32)
        states, beliefs = [], []
        for _ in range(rounds):
            action = self.actions[state, (self.vectors[state] @ belief[:, :, None])[:, :, 0].argmin(axis=1)]
            explores = self.random.random(paths) < exploring
            action[explores] = self.random.integers(len(market.actions), size=explores.sum())
            stance = market.stance_table[state, action]
            signal = pick((self.chances[stance] @ belief[:, :, None])[:, :, 0], self.random.random(paths))
            belief = ((belief * self.chances[stance, signal])[:, None] @ self.steps[stance])[:, 0]
            belief /= belief.sum(axis=1, keepdims=True)
            state = market.move_table[state, action, signal]
            ends = (self.random.random(paths) > SURVIVAL) | np.isin(state, finished)
            state[ends], belief[ends] = start, 1 / self.cases
            states.append(state)
            beliefs.append(belief)
        where, held = np.concatenate(states), np.concatenate(beliefs)
        strays = held[self.random.integers(len(held), size=(len(market.states), 8))]  # for states seldom reached
        return [np.vstack([held[where == x], strays[x]]) for x in range(len(market.states))]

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
        chosen = [centres(beliefs, points, self.random) for beliefs in self.visit(3 * points, 80, 0.08)]
        for _ in range(sweeps):
            options = np.array([self.look_ahead(state, beliefs) for state, beliefs in enumerate(chosen)])
            self.actions = np.einsum("xbah,xbh->xba", options, np.array(chosen)).argmin(axis=2)
            self.vectors = np.take_along_axis(options, self.actions[:, :, None, None], axis=2)[:, :, 0]


def distances(points: Array, others: Array) -> Array:
    """Return the squared distances, by [point, other]."""
    return np.asarray((points * points).sum(axis=-1)[..., None] + (others * others).sum(axis=1) - 2 * points @ others.T)


def centres(points: Array, count: int, random: np.random.Generator) -> Array:
    """Return `count` points that stand for these, by k-means."""
    found: Array = points[random.integers(len(points), size=count)]
    for _ in range(6):
        members = (distances(points, found).argmin(axis=1) == np.arange(count)[:, None]).astype(np.float32)
        found = (0.1 * found + members @ points) / (0.1 + members.sum(axis=1, keepdims=True))
    return found
