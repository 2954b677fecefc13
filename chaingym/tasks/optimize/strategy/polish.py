"""The reference's last stage: local search on a controller whose links are certain, and so quick to evaluate."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from chaingym.tasks.optimize.strategy.beliefs import BeliefPolicy
from chaingym.tasks.optimize.strategy.simulator import SURVIVAL, Array


class Controller(NamedTuple):
    """A policy. A path starts in view 0."""

    plan: Array  # by [state, view]
    action: Array  # by plan
    view: Array  # by [plan, signal]


class Evaluated(NamedTuple):
    """A controller, its regret, and what its nodes meet. The arrays are by [state, view, hidden case]."""

    policy: Controller
    regret: float
    values: Array  # the regret that is still to come
    visits: Array  # in one path, on average


def summing(rows: Array, count: int) -> csc_array:
    """Return the matrix that adds each row of another into the row that `rows` names."""
    return csc_array((np.ones(rows.size, np.float32), rows.ravel(), np.arange(rows.size + 1)), (count, rows.size))


def evaluate(model: BeliefPolicy, policy: Controller, near: Evaluated, sweeps: int) -> Evaluated:
    """Evaluate a controller, starting from the arrays of one that is near it."""
    market, shape = model.market, near.values.shape
    state, action = np.arange(shape[0])[:, None], policy.action[policy.plan]
    stance, regret = market.stance_table[state, action], model.regret[state, action]
    chances, steps = model.chances[stance], SURVIVAL * model.steps[stance]
    back_steps = steps.swapaxes(2, 3).copy()
    target = market.move_table[state, action] * shape[1] + policy.view[policy.plan]
    gather = summing(target, action.size)
    values, visits = near.values, near.visits
    for _ in range(sweeps):
        later = values.reshape(-1, model.cases).take(target, axis=0) @ back_steps
        values = regret + np.einsum("xvoh,xvoh->xvh", chances, later)
        visits = (gather @ ((visits[:, :, None] * chances) @ steps).reshape(-1, model.cases)).reshape(shape) + 1e-9
        visits[market.states.index(market.start), 0] += 1 / model.cases
    return Evaluated(policy, float((visits * regret).sum()), values, visits)


def cheapest_plans(model: BeliefPolicy, now: Evaluated) -> Array:
    """Return the plan that each [state, view] would be best off with, if no other link changed."""
    action = now.policy.action
    stance = model.market.stance_table[:, action]
    later = now.values[model.market.move_table[:, action], now.policy.view] @ model.steps[stance].swapaxes(2, 3)
    values = model.regret[:, action] + SURVIVAL * np.einsum("xpoh,xpoh->xph", model.chances[stance], later)
    return np.asarray((now.visits @ values.swapaxes(1, 2)).argmin(axis=2))


def cheapest_views(model: BeliefPolicy, now: Evaluated) -> Array:
    """Return the view that each [plan, signal] would be best off with, if no other link changed."""
    policy, (states, views, cases) = now.policy, now.values.shape
    state, action = np.arange(states)[:, None], policy.action[policy.plan]
    stance = model.market.stance_table[state, action]
    leaving = (now.visits[:, :, None] * model.chances[stance]) @ model.steps[stance]
    link = np.arange(policy.view.size).reshape(policy.view.shape)[policy.plan]
    gather = summing(link * states + model.market.move_table[state, action], policy.view.size * states)
    flows = (gather @ leaving.reshape(-1, cases)).reshape(*policy.view.shape, -1)
    return np.asarray((flows @ now.values.swapaxes(1, 2).reshape(-1, views)).argmin(axis=2))


def polish(model: BeliefPolicy, start: Evaluated, tries: int) -> Controller:
    """Move a few links at a time to their cheapest nodes, and keep each change that lowers the regret."""
    best = evaluate(model, start.policy, start, 80)
    for attempt in range(tries):
        plan, action, view = best.policy
        if attempt % 2:
            view = np.where(model.random.random(view.shape) < 0.06, cheapest_views(model, best), view)
        else:
            plan = np.where(model.random.random(plan.shape) < 0.06, cheapest_plans(model, best), plan)
        tried = evaluate(model, Controller(plan, action, view), best, 30)
        if tried.regret < best.regret:
            best = tried
    return best.policy
