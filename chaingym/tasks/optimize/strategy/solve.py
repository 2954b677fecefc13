"""The reference: solves the workspace's market with no limits, and trains a policy that fits the contract to match."""

from pathlib import Path

import numpy as np

from chaingym.tasks.optimize.strategy.beliefs import Teacher
from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.packing import write_contract
from chaingym.tasks.optimize.strategy.simulator import Market, load_market
from chaingym.tasks.optimize.strategy.sketch import sketch
from chaingym.tasks.optimize.strategy.student import Player, Student

RATES = (0.01, 0.001, 0.6)  # Adam's steps for the evidence, the drift and the weights
LESSON_STEPS = 200  # between two batches of new runs


def teach(market: Market, effort: float) -> Teacher:
    """Return a teacher. A sweep's cost is the market's size times the square of the points."""
    teacher = Teacher(market)
    points = 8 + 8000 * effort / market.move_table.size**0.5
    for share, sweeps in ((0.1, 15), (0.2, 20), (0.5, 16), (1, 8)) if effort > 0.1 else ((1, 10),):
        teacher.improve(int(share * points), sweeps)
    return teacher


def train(teacher: Teacher, effort: float) -> Student:
    """Return a student, trained on its own runs with the teacher's costs."""
    steps, count, batch = int(60 + 3000 * effort), int(60 + 1000 * effort), int(16 + 48 * effort)
    lessons = [teacher.run(2 * count, 0.01)]
    student = sketch(teacher, lessons[0])
    arrays = (student.evidence, student.drift, student.weights)
    means, squares = [np.zeros_like(each) for each in arrays], [np.zeros_like(each) for each in arrays]
    for step in range(1, steps + 1):
        left = 1 - step / steps
        if step % LESSON_STEPS == 0 and left > 0.03:
            lessons = [*lessons[-5:], teacher.run(count, 0.01 * left, Player(student))]
        runs = lessons[step % len(lessons)]
        some = teacher.random.integers(runs.state.shape[1], size=batch)
        imitation = max(0, 2.5 * left - 1.5)
        slopes = student.slopes(runs.state[:, some], runs.event[:, some], runs.excess[:, some], imitation)
        for array, slope, mean, square, rate in zip(arrays, slopes, means, squares, RATES, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array -= rate * min(1, 1.5 * left) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-3)
        student.evidence -= student.evidence.max(axis=1, keepdims=True)
        student.evidence.clip(-np.log(255), 0, out=student.evidence)
        kept, added = student.drift.T
        kept.clip(0, 255 / 256, out=kept)
        added.clip(0, np.minimum(1, 1.5 * (1 - kept)), out=added)  # so that the level stays under 1.5
    return student


def main() -> None:
    """Solve the workspace's market. One with few regimes needs far less effort."""
    market = load_market()
    effort = min(1, (market.regimes - 2) / 5) ** 2.5
    Path(SOURCE).write_text(write_contract(market, train(teach(market, effort), effort)))


if __name__ == "__main__":
    main()
