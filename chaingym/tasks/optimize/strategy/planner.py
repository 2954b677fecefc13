"""The reference's third stage: natural gradient descent on a controller's random links, until they harden.

The market's rules give how often each link meets each hidden case, and what regret follows each node, with no sampling.
Descent from a random controller ends several percent worse than descent from a sketch.
"""

import numpy as np

from chaingym.tasks.optimize.strategy.beliefs import BeliefPolicy
from chaingym.tasks.optimize.strategy.polish import Controller, Evaluated, polish, summing
from chaingym.tasks.optimize.strategy.simulator import LEVELS, SURVIVAL, Array, Market
from chaingym.tasks.optimize.strategy.sketch import Sketch, sketch


class Planner:
    """Improves a sketch."""

    def __init__(self, market: Market, first: Sketch) -> None:
        self.market = market
        self.random = np.random.Generator(np.random.PCG64(1))
        states, views, _ = first.to_plan.shape
        self.cases = LEVELS * market.regimes
        self.start = market.states.index(market.start)
        self.to_plan, self.to_view = first.to_plan, first.to_view
        self.values = np.zeros((states, views, self.cases), np.float32)  # the regret that is still to come
        self.visits = np.zeros_like(self.values)  # in one path, on average
        self.visits[self.start, 0] = 1 / (1 - SURVIVAL) / self.cases
        self.set_actions(first.action)

    def _noise(self, *shape: int) -> Array:
        return self.random.standard_normal(shape, np.float32)

    def set_actions(self, action: Array) -> None:
        """Give each plan an action, and lay the market's tables out by [state, plan]."""
        market, self.action = self.market, action
        states, _, signals = market.move_table.shape
        stance = market.stance_table[:, action]
        steps = np.array([SURVIVAL * np.kron(each, market.switches) for each in market.reaction_table], np.float32)
        self.steps, self.back_steps = steps[stance], steps.swapaxes(1, 2).copy()[stance]
        self.chances = market.chance_table.reshape(len(steps), signals, -1).astype(np.float32)[stance]
        self.regret = market.regret_table[:, action].reshape(states, len(action), -1).astype(np.float32)
        self.target = np.arange(len(action) * signals).reshape(-1, signals) * states + market.move_table[:, action]
        self.gather = summing(self.target, self.target.size)

    def sweep(self) -> float:
        """Carry the values and visits one round further, and return the estimated regret."""
        states, views, cases = self.values.shape
        to_plan, to_view = _softmax(self.to_plan), _softmax(self.to_view)
        by_view = self.values.swapaxes(0, 1).reshape(views, -1)
        later = (to_view @ by_view).reshape(-1, cases).take(self.target, axis=0) @ self.back_steps
        plan_values = self.regret + np.einsum("xpoh,xpoh->xph", self.chances, later)
        self.plan_visits = to_plan.swapaxes(1, 2) @ self.visits
        leaving = (self.plan_visits[:, :, None] * self.chances) @ self.steps
        flows = (self.gather @ leaving.reshape(-1, cases)).reshape(len(to_view), -1)
        self.plan_slope = _slope(to_plan, self.visits @ plan_values.swapaxes(1, 2), self.visits)
        self.view_slope = _slope(to_view, flows @ by_view.T, flows)
        self.values = to_plan @ plan_values
        self.values -= self.values.mean(axis=(0, 1))  # Only the differences between nodes matter.
        self.visits = (to_view.T @ flows).reshape(views, states, cases).swapaxes(0, 1) + 1e-9
        self.visits[self.start, 0] += 1 / cases
        return float((self.plan_visits * self.regret).sum())

    def descend(self, fading: float) -> None:
        """Move the logits towards the cheaper choices. Fading them keeps the links open to change."""
        self.to_plan = (1 - fading) * self.to_plan - self.plan_slope
        self.to_view = (1 - fading) * self.to_view - self.view_slope

    def split_plans(self, count: int) -> None:
        """Replace the least used plans with copies of the most used, half of which try another action."""
        order = self.plan_visits.sum(axis=(0, 2)).argsort(kind="stable")
        spare, busy = order[:count], order[::-1][:count]
        to_view = self.to_view.reshape(len(order), -1, self.to_view.shape[1])
        to_view[spare] = to_view[busy] + self._noise(*to_view[busy].shape)
        self.to_plan[:, :, spare] = self.to_plan[:, :, busy] + self._noise(*self.to_plan[:, :, busy].shape)
        action = self.action.copy()
        action[spare] = action[busy]
        action[spare[::2]] = self.random.integers(len(self.market.actions), size=len(spare[::2]))
        self.set_actions(action)

    def controller(self) -> Controller:
        """Return the controller that follows the likeliest links."""
        view = self.to_view.argmax(axis=1).reshape(len(self.action), -1)
        return Controller(self.to_plan.argmax(axis=2), self.action, view)


def _softmax(logits: Array) -> Array:
    weights = np.exp(np.maximum(logits - logits.max(axis=-1, keepdims=True), -20))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _slope(chances: Array, costs: Array, visits: Array) -> Array:
    """Return how much worse each choice is than its link's average, on a scale that suits the link."""
    excess = costs - (chances * costs).sum(axis=-1, keepdims=True)
    spread = np.sqrt((chances * excess * excess).sum(axis=-1, keepdims=True))
    return np.asarray(np.clip(excess / (spread + visits.sum(axis=-1, keepdims=True) + 1e-12), -3, 3))


def search(market: Market, views: int, plans: int, effort: int) -> Controller:
    """Return a good controller with this many nodes. An effort of 1 is enough for a small market."""
    unlimited = BeliefPolicy(market)
    for points in (2, 4, 6):
        unlimited.improve(points * (effort + 2), effort + 4)
    planner = Planner(market, sketch(unlimited, views, plans))
    for _ in range(30):
        planner.sweep()
    steps = 60 * effort
    for step in range(steps):
        planner.sweep()
        planner.descend(0.06 * (0.7 - step / steps))
        if step < 0.7 * steps and step % 20 == 19:
            planner.split_plans(plans // 16)
    return polish(unlimited, Evaluated(planner.controller(), 0, planner.values, planner.visits), 3 * effort * effort)
