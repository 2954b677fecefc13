"""Where the marks of score against a cost go: dollars, tokens or time.

Cost is on a log scale, so free and unknown each have a strip apart.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chaingym.results.report.episodes import dollars
from chaingym.results.words import shortened

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 1120, 320, 44, 34, 276
_STRIP, _GAP, _MARGIN = 260, 20, 36
_LINE, _LETTER, _LONGEST_LABEL = 15, 7, 28


class Point(NamedTuple):
    """One configuration's score and its cost for an episode."""

    name: str
    score: float
    interval: tuple[float, float] | None
    cost: float | None
    priced: bool = False
    stale: bool = False


class Mark(NamedTuple):
    """Where a point and its label are drawn."""

    point: Point
    x: float
    label: str  # empty where there is no room for it
    label_after: bool  # whether the label is to the right of the point
    label_y: float


class Strip(NamedTuple):
    """A part of the plot beside the axis, for costs that a log scale cannot show."""

    title: str
    left: float
    width: float


def height_of(score: float) -> float:
    """Return the y coordinate of a score."""
    return round(BOTTOM - (BOTTOM - TOP) * score / 100, 1)


@dataclass
class Plot:
    """All that the page needs to draw score against cost."""

    marks: list[Mark]
    strips: list[Strip]
    ticks: list[tuple[float, float]]  # a place and its cost
    axis: tuple[float, float]
    noun: str
    show: Callable[[float | None], str]

    @classmethod
    def of(cls, points: Sequence[Point], noun: str = "Cost", show: Callable[[float | None], str] = dollars) -> "Plot":
        """Place these points. `noun` names their kind of cost, and `show` writes one."""
        free, unknown = ([point for point in points if point.cost == cost] for cost in (0, None))
        paid = [(point, math.log10(point.cost)) for point in points if point.cost]
        width: float = _STRIP
        if not paid:
            width = (WIDTH - LEFT - _GAP) / 2 if free and unknown else WIDTH - LEFT
        left, right = LEFT + bool(free) * (width + _GAP), WIDTH - bool(unknown) * (width + _GAP)
        strips, ticks = [], []
        placed: list[tuple[Point, float]] = []
        for title, members, start in (("Free", free, LEFT), (f"{noun} unknown", unknown, WIDTH - width)):
            if members:
                strips.append(Strip(title, start, width))
                placed += [
                    (point, start + width * (at + 0.5) / (len(members) + 0.5)) for at, point in enumerate(members)
                ]
        if paid:
            low = math.floor(min(power for _, power in paid))
            high = max(math.ceil(max(power for _, power in paid)), low + 1)
            decade = (right - left - 2 * _MARGIN) / (high - low)
            powers = range(low, high + 1, 1 + (high - low) // 8)
            ticks = [(round(left + _MARGIN + decade * (power - low), 1), 10.0**power) for power in powers]
            placed += [(point, left + _MARGIN + decade * (power - low)) for point, power in paid]
        return cls(_labelled(placed), strips, ticks, (left, right), noun, show)


def _label(name: str) -> str:
    """Only the model's name is shortened. The effort, and whatever follows it, tells configurations apart."""
    model, at, rest = name.partition("@")
    return shortened(model, _LONGEST_LABEL) + at + rest


def _labelled(placed: Sequence[tuple[Point, float]]) -> list[Mark]:
    """Each label takes the nearest place that no point or earlier label has."""
    taken = [(x - 6, x + 6, height_of(point.score)) for point, x in placed]
    marks = []
    for point, x in placed:
        label = _label(point.name)
        if sum(_label(other.name) == label for other, _ in placed) > 1:
            label = point.name
        size, level = len(label) * _LETTER, height_of(point.score)
        places = ((start, level + lines * _LINE) for lines in (0, 1, -1) for start in (x + 10, x - 10 - size))
        for start, y in places:
            clear = all(start + size <= a or start >= b or abs(y - other) >= _LINE - 1 for a, b, other in taken)
            if clear and LEFT <= start <= WIDTH - size and y <= BOTTOM:
                taken.append((start, start + size, y))
                break
        else:
            label = ""
        marks.append(Mark(point, round(x, 1), label, start > x, y))
    return marks
