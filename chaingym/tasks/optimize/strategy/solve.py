"""The reference: solves the workspace's market with no limits, and trains a policy that fits the contract to match."""

from pathlib import Path

import numpy as np

from chaingym.tasks.optimize.strategy.beliefs import Teacher
from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.packing import write_contract
from chaingym.tasks.optimize.strategy.simulator import Market, load_market
from chaingym.tasks.optimize.strategy.sketch import sketch
from chaingym.tasks.optimize.strategy.student import Player, Student

STAGES = ((0.05, 20), (0.1, 40), (0.25, 50), (0.5, 35), (1, 16))  # a share of the points, and its sweeps
HASTY_STAGES = ((0.5, 6), (1, 6))


def teach(market: Market, effort: float) -> Teacher:
    """Return a teacher. A sweep's cost is the market's size times the square of the points."""
    teacher = Teacher(market)
    points = 8 + 20_000 * effort / market.move_table.size**0.5
    for share, sweeps in STAGES if effort > 0.1 else HASTY_STAGES:
        teacher.improve(int(share * points), sweeps)
    return teacher


def train(teacher: Teacher, effort: float) -> Student:
    """Return a student, trained by Adam on its own runs, with the teacher's costs."""
    steps, count, batch = int(90 + 5500 * effort), int(50 + 1200 * effort), int(16 + 56 * effort)
    rates = (0.01, 0.001, 35 / steps**0.5)  # for the evidence, the drift and the weights
    lessons = [teacher.run(2 * count, 0.01)]
    student = sketch(teacher, lessons[0])
    arrays = (student.evidence, student.drift, student.weights)
    means, squares = [np.zeros_like(each) for each in arrays], [np.zeros_like(each) for each in arrays]
    for step in range(1, steps + 1):
        left = 1 - step / steps
        if step % int(3 * steps**0.5) == 0 and left > 0.03:
            lessons = [*lessons[-5:], teacher.run(count, 0.01 * left, Player(student))]
        runs = lessons[step % len(lessons)]
        some = teacher.random.integers(runs.state.shape[1], size=batch)
        imitation = max(0, 2.5 * left - 1.5)
        slopes = student.slopes(runs.state[:, some], runs.event[:, some], runs.excess[:, some], imitation)
        for array, slope, mean, square, rate in zip(arrays, slopes, means, squares, rates, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            array -= rate * min(1, 1.5 * left) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-3)
        student.evidence -= student.evidence.max(axis=1, keepdims=True)
        student.evidence.clip(-np.log(255), 0, out=student.evidence)
        kept, added = student.drift.T
        kept.clip(0, 255 / 256, out=kept)
        added.clip(0, np.minimum(1, 1.5 * (1 - kept)), out=added)  # so that the level stays under 1.5
    return student


def search(market: Market, share: float = 1) -> Student:
    """Return a student, for a share of the usual effort. A market with few regimes needs far less."""
    effort = share * min(1, (market.regimes - 2) / 5) ** 2.3
    return train(teach(market, effort), effort)


def main() -> None:
    """Solve the workspace's market."""
    market = load_market()
    Path(SOURCE).write_text(write_contract(market, search(market)))


if __name__ == "__main__":
    main()
