"""The reference's second stage: it clusters the beliefs of an unlimited policy into a first, rough controller.

A controller alternates between two kinds of node. A view stands for what is believed of the hidden parts, and links to
a plan for each public state. A plan has an action, and links to a view for each signal.
"""

from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.beliefs import BeliefPolicy, centres, distances
from chaingym.tasks.optimize.strategy.simulator import Array


class Sketch(NamedTuple):
    """A controller whose links are random choices, with these logits. A path starts in view 0."""

    to_plan: Array  # by [state, view, plan]
    action: Array  # by plan
    to_view: Array  # by [plan and signal, view]


def sketch(policy: BeliefPolicy, views: int, plans: int) -> Sketch:
    """Return a controller with this many nodes that imitates a policy."""
    visits = policy.visit(150, 60, 0.01)
    beliefs = np.vstack(visits)
    states = np.repeat(np.arange(len(visits)), [len(each) for each in visits])
    actions = policy.actions[states, np.einsum("bvh,bh->bv", policy.vectors[states], beliefs).argmin(axis=1)]
    warp = _warp(policy, np.bincount(states))
    unwarp = np.linalg.inv(warp)
    points = beliefs @ warp

    view_points = centres(points, views, policy.random)
    view_points[0] = warp.mean(axis=0)  # the uniform belief
    shares = np.cumsum(np.bincount(actions) ** 0.6)  # Rare actions get more than their share of the plans.
    action = np.searchsorted(shares, shares[-1] * (np.arange(plans) + 0.5) / plans)
    counts = zip(*np.unique(action, return_counts=True), strict=True)
    plan_points = np.vstack([centres(points[actions == each], count, policy.random) for each, count in counts])
    unit = distances(points, view_points).min(axis=1).mean()

    stance = [np.bincount(policy.market.stance_table[states[actions == each], each]).argmax() for each in action]
    following = np.maximum(plan_points @ unwarp, 1e-6)[:, None] * (policy.chances[stance] + 1e-9) @ policy.steps[stance]
    following /= following.sum(axis=2, keepdims=True)
    to_view = _logits(distances(following @ warp, view_points).reshape(-1, views) / unit)

    held = view_points @ unwarp
    costs = np.array([np.einsum("bah,bh->ba", policy.look_ahead(state, held), held) for state in range(len(visits))])
    return Sketch(_logits(distances(view_points, plan_points) / unit + 2 * costs[:, :, action]), action, to_view)


def _warp(policy: BeliefPolicy, weights: Array) -> Array:
    """Return the linear map under which two beliefs are far apart if they call for different choices."""
    differences = policy.vectors - policy.vectors.mean(axis=1, keepdims=True)
    sizes, axes = np.linalg.eigh(np.einsum("x,xvh,xvg->hg", weights, differences, differences))
    return np.asarray(axes * np.sqrt(sizes / sizes.max() + 1e-3), np.float32)


def _logits(costs: Array) -> Array:
    """Favour the cheapest choice, but leave each other one a chance."""
    return np.asarray(-3 * np.log1p(2 * (costs - costs.min(axis=-1, keepdims=True))), np.float32)
