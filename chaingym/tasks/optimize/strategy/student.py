"""The policy that the reference's contract runs, in floating point, and the gradient of its loss.

It keeps a Bayes filter over the regimes, and one number for the opponent's level. Events that say much the same share
a row of evidence, and states that call for much the same share a menu. A menu has some choices, each with an action
and a score that is linear in the filter, and the highest score wins.
"""

from dataclasses import dataclass

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array

CHOICES = 8  # in a menu, since a word holds eight scores
LEVEL_SCALE = 4  # makes the level, which lies between 0 and 1, vary about as much as a regime's chance


@dataclass
class Student:
    """A policy. Training changes its last three arrays."""

    switches: Array  # by [regime, next regime]
    row: Array  # by event
    menu: Array  # by state
    action: Array  # by [menu, choice]
    evidence: Array  # the log-likelihood, by [row, regime]
    drift: Array  # by row: the share of the level that is kept, and what is added to it
    weights: Array  # by [menu, feature, choice]

    def features(self, events: Array, before: Array | None = None) -> Array:
        """Return each regime's chance and then the level, by [round, run, feature], for events by [round, run]."""
        rows, regimes = self.row[events], len(self.switches)
        likelihood, drift = np.exp(self.evidence).take(rows, axis=0), self.drift.take(rows, axis=0)
        going_on = events > 0
        fresh, likelihood = likelihood * ~going_on[..., None], likelihood * going_on[..., None]
        kept, ones = drift[..., 0] * going_on, np.ones((regimes, regimes), np.float32)
        features = np.empty((*events.shape, regimes + 1), np.float32)
        last = np.zeros_like(features[0]) if before is None else before
        chances, level = last[:, :-1], last[:, -1]
        for at in range(len(events)):
            chances = chances @ self.switches * likelihood[at] + fresh[at]
            chances /= chances @ ones
            level = kept[at] * level + drift[at, :, 1]
            features[at, :, :-1], features[at, :, -1] = chances, level
        return features

    def inputs(self, states: Array, features: Array) -> Array:
        """Return the features with the level centred, by [case, menu and feature]. Other menus get zeros."""
        inputs = np.zeros((len(states), *self.weights.shape[:2]), np.float32)
        centred = features.copy()
        centred[:, -1] = LEVEL_SCALE * (features[:, -1] - 0.5)
        inputs[np.arange(len(states)), self.menu[states]] = centred
        return inputs.reshape(len(states), -1)

    def slopes(self, states: Array, events: Array, excess: Array, imitation: float) -> list[Array]:
        """Return the gradient for the evidence, the drift and the weights, given some runs.

        The loss is the excess cost of a choice drawn by softmax. That has poor local minima, so `imitation` adds a
        cross-entropy to the cheapest actions.
        """
        features = self.features(events)
        inputs = self.inputs(states.ravel(), features.reshape(states.size, -1))
        menu, cases = self.menu[states.ravel()], np.arange(states.size)
        weights = self.weights.reshape(-1, CHOICES)
        chances = _softmax(weights.T @ inputs.T)  # by [choice, case]
        cells = self.action.T.take(menu, axis=1) + cases * excess.shape[-1]
        costs = excess.take(cells)
        by_score = chances * (costs - (chances * costs).sum(axis=0))
        if imitation:
            # Choices with the same action share its target, in proportion to their present chances.
            shares = chances / np.bincount(cells.ravel(), chances.ravel()).astype(np.float32).take(cells)
            target = shares * _softmax(-costs)
            by_score += imitation * (chances - target / target.sum(axis=0))
        by_feature = (by_score.T @ weights.T).reshape(states.size, len(self.weights), -1)[cases, menu]
        by_weight = (by_score @ inputs).T.reshape(self.weights.shape)
        return [*self._through_time(events, features, by_feature.reshape(features.shape)), by_weight]

    def _through_time(self, events: Array, features: Array, by_feature: Array) -> list[Array]:
        """Carry a gradient for the features back through the filter, to the evidence and the drift."""
        rows, going_on = self.row[events], events > 0
        chances, ones = features[..., :-1].copy(), np.ones_like(self.switches)
        by_chance, by_level = by_feature[..., :-1].copy(), LEVEL_SCALE * by_feature[..., -1]
        per_prior = going_on[1:, :, None] / (chances[:-1] @ self.switches + 1e-12)
        kept = self.drift[rows, 0] * going_on
        by_evidence = np.empty_like(chances)
        for at in reversed(range(len(events))):
            by_evidence[at] = chances[at] * (by_chance[at] - (by_chance[at] * chances[at]) @ ones)
            if at:
                by_chance[at - 1] += (by_evidence[at] * per_prior[at - 1]) @ self.switches.T
                by_level[at - 1] += kept[at] * by_level[at]
        by_kept = by_level * going_on * np.roll(features[..., -1], 1, axis=0)
        return [totals(rows, each, len(self.drift)) for each in (by_evidence, np.stack([by_kept, by_level], axis=2))]


class Player:
    """Follows a student's policy on some runs, a round at a time."""

    def __init__(self, student: Student) -> None:
        self.student = student
        self.features: Array | None = None

    def __call__(self, states: Array, events: Array) -> Array:
        student = self.student
        self.features = features = student.features(events[None], self.features)[0]
        scores = student.inputs(states, features) @ student.weights.reshape(-1, CHOICES)
        return np.asarray(student.action[student.menu[states], scores.argmax(axis=1)])


def totals(labels: Array, values: Array, count: int) -> Array:
    """Add up the values that have each label. They have one axis more than the labels."""
    columns = values.reshape(labels.size, -1).T
    return np.array([np.bincount(labels.ravel(), column, count) for column in columns], np.float32).T


def _softmax(scores: Array) -> Array:
    weights = np.exp(np.maximum(scores - scores.max(axis=0), -25))
    return np.asarray(weights / weights.sum(axis=0))
