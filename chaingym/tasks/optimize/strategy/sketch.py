"""A first student, made from the teacher's runs: it decides what shares a row or a menu, so that the tables fit."""

from collections.abc import Callable

import numpy as np

from chaingym.tasks.optimize.strategy.beliefs import Runs, Teacher, centres, nearest
from chaingym.tasks.optimize.strategy.packing import MAX_REGIMES, MENU_BYTES, ROW_BYTES, SWITCH_PARTS, TABLE_BYTES
from chaingym.tasks.optimize.strategy.simulator import LEVELS, Array
from chaingym.tasks.optimize.strategy.student import CHOICES, Student, totals


def sketch(teacher: Teacher, runs: Runs) -> Student:
    """Return a student whose filter follows the teacher's, and whose menus have actions but random scores."""
    market = teacher.market
    alike = market.chance_table.transpose(3, 0, 1, 2).reshape(market.regimes, -1)
    members = np.eye(min(market.regimes, MAX_REGIMES))[_cluster(alike, np.ones(market.regimes), MAX_REGIMES)]
    means = members / members.sum(axis=0)  # over the regimes that the filter takes as one
    likelihood, drift = _likelihoods(teacher, runs) @ means, _drifts(teacher, runs)
    likelihood /= likelihood.max(axis=1, keepdims=True)
    counts = np.bincount(runs.event.ravel(), minlength=len(drift)) + 0.01

    common = int((counts > 0.0005 * counts.sum()).sum())
    room = TABLE_BYTES - len(counts)
    menus = min(len(market.states), (room - ROW_BYTES * min(common, 24 + common // 4)) // MENU_BYTES)
    rows = (room - MENU_BYTES * menus) // ROW_BYTES
    effects = np.column_stack([np.log(likelihood + 0.05), 12 * drift @ [0.5, 1], 2 * drift[:, 0]])
    row = np.append(0, 1 + _cluster(effects[1:], counts[1:], rows - 1))  # The start has a row of its own.
    shares = np.eye(row.max() + 1)[row].T * counts
    shares /= shares.sum(axis=1, keepdims=True)

    # The compiler spends gas to shorten a word that has empty lanes, so every switch gets some chance.
    switches = np.maximum(means.T @ market.switches @ members, 1 / SWITCH_PARTS)
    menu, action = _menus(teacher, runs, menus)
    return Student(
        switches=switches.astype(np.float32),
        row=row,
        menu=menu,
        action=action,
        evidence=np.log(shares @ likelihood + 0.004).astype(np.float32),
        drift=(shares @ drift).astype(np.float32),
        weights=teacher.random.standard_normal((len(action), members.shape[1] + 1, CHOICES), np.float32),
    )


def _likelihoods(teacher: Teacher, runs: Runs) -> Array:
    """Return the chance by [event, regime], at the levels that the opponent tends to have then."""
    chances = teacher.market.chance_table
    stances, signals, _, regimes = chances.shape
    held = totals((runs.event[1:] - 1) // signals + 1, runs.belief[:-1], stances + 1)[1:] + 0.1
    held = held.reshape(stances, 1, LEVELS, regimes)
    return np.vstack([np.ones(regimes), ((chances * held).sum(axis=2) / held.sum(axis=2)).reshape(-1, regimes) + 1e-9])


def _drifts(teacher: Teacher, runs: Runs) -> Array:
    """Return, for each event, the line that best gives the expected level from the one before."""
    level = runs.belief @ np.repeat(np.linspace(0.2, 0.8, LEVELS), teacher.market.regimes)
    lines = [np.array([0, 0.5])]
    for event in range(1, 1 + len(teacher.chances) * len(teacher.market.signals)):
        here = runs.event[1:] == event
        before, after = np.append(level[:-1][here], [0.4, 0.6]), np.append(level[1:][here], [0.41, 0.59])
        lines.append(np.polyfit(before, after, 1))
    return np.array(lines)


def _menus(teacher: Teacher, runs: Runs, count: int) -> tuple[Array, Array]:
    """Return each state's menu, and each menu's actions."""
    beliefs = runs.belief.reshape(-1, teacher.cases)
    cells = centres(beliefs, min(200, len(beliefs) // 100), teacher.random)
    visits = np.zeros((len(teacher.vectors), len(cells)), np.float32)
    np.add.at(visits, (runs.state.ravel(), nearest(beliefs, cells)), 1)
    visits += 0.05 * (visits.sum(axis=1, keepdims=True) + 1) * visits.sum(axis=0) / visits.sum()
    excess = np.array([teacher.excess(np.full(len(cells), state), cells) for state in range(len(visits))])
    costs = (visits[:, :, None] * excess).swapaxes(1, 2).copy()  # by [state, action, cell]
    # A menu holds each action's stance, so its states must agree on those.
    kinds = np.unique(teacher.market.stance_table, axis=0, return_inverse=True)[1].ravel()
    menu = _merge(costs, lambda each: each.min(axis=-2).sum(axis=-1), kinds, count)
    return menu, np.array([_actions(runs.excess[menu[runs.state] == each]) for each in range(menu.max() + 1)])


def _actions(excess: Array) -> list[int]:
    """Choose the actions that save most. When little is left to save, repeat those that are most often best."""
    excess = np.vstack([excess, np.zeros(excess.shape[1])])  # in case the menu was never met
    wins = np.bincount(excess.argmin(axis=1), minlength=excess.shape[1])
    chosen = [int(excess.sum(axis=0).argmin())]
    while len(chosen) < CHOICES:
        least = excess[:, chosen].min(axis=1, keepdims=True)
        savings = np.maximum(least - excess, 0).mean(axis=0)
        crowding = (1 + np.bincount(chosen, minlength=len(wins))) ** 3
        chosen.append(int(savings.argmax() if savings.max() > 0.004 else (wins / crowding).argmax()))
    return chosen


def _cluster(points: Array, weights: Array, count: int) -> Array:
    """Return each weighted point's group, by Ward's method."""
    sums = np.column_stack([weights, weights[:, None] * points])
    return _merge(sums, lambda each: -(each[..., 1:] ** 2).sum(axis=-1) / each[..., 0], np.zeros(len(sums)), count)


def _merge(sums: Array, loss: Callable[[Array], Array], kinds: Array, count: int) -> Array:
    """Join the two groups of a kind whose added sums raise the loss least, until `count` are left. Return labels."""
    sums, kinds, labels = sums.copy(), kinds.astype(float), np.arange(len(sums))

    def rises(group: int) -> Array:
        rise = loss(sums[group] + sums) - loss(sums[group]) - loss(sums)
        return np.where((kinds == kinds[group]) & (np.arange(len(sums)) != group), rise, np.inf)

    table = np.array([rises(group) for group in range(len(sums))])
    for _ in range(len(sums) - count):
        kept, gone = divmod(int(table.argmin()), len(sums))
        sums[kept] += sums[gone]
        labels[labels == gone], kinds[gone] = kept, np.nan
        for group in (kept, gone):
            table[group] = table[:, group] = rises(group)
    return np.asarray(np.unique(labels, return_inverse=True)[1])
