"""Fitting a continued fraction to a range of a curve, by interpolation at Chebyshev's nodes."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from math import cos, pi
from typing import NamedTuple

from .spec import TOLERANCE

CHECKED_POINTS = 48
MARGIN = 0.97  # of the tolerance, since the worst error may lie between two checked points
_GRID = 2**20  # Nodes are rounded to this, so that the last bits of a cosine change nothing.


class Level(NamedTuple):
    """numerator / (x + shift + the next level). `sign` is that of the denominator throughout the range."""

    numerator: int
    shift: int
    sign: int


class Fraction(NamedTuple):
    """constant + the first level."""

    constant: int
    levels: list[Level]


def fit(curve: Callable[[int], int], low: int, high: int, constants: int) -> Iterator[Fraction]:
    """Yield a fraction with this many constants, if one is close enough from `low` to just under `high`."""
    nodes = [low + (high - 1 - low) * share // _GRID for share in _shares(constants, 0.5)]
    try:
        constant, pairs = _interpolate(nodes, [curve(x) for x in nodes])
    except ArithmeticError:
        return
    levels: list[Level] = []
    value = Decimal(0)
    for numerator, shift in reversed(pairs):
        denominator = low + shift + value
        value = numerator / denominator
        levels.insert(0, Level(round(numerator), round(shift), 1 if denominator > 0 else -1))
    fraction = Fraction(round(constant), levels)
    points = (low + (high - 1 - low) * share // _GRID for share in (_GRID, *_shares(CHECKED_POINTS, 0)))
    if all(abs(level.numerator) < 2**250 for level in levels) and all(_close(fraction, x, curve(x)) for x in points):
        yield fraction


@cache
def _shares(count: int, offset: float) -> list[int]:
    return [round(_GRID * (1 - cos(pi * (i + offset) / count)) / 2) for i in range(count)]


def _close(fraction: Fraction, x: int, exact: int) -> bool:
    """Whether the fraction is within the tolerance at x, however its divisions round."""
    value, rounding = 0, 0.0
    for numerator, shift, sign in reversed(fraction.levels):
        denominator = x + shift + value
        if denominator * sign <= 0:
            return False
        value = numerator // denominator
        rounding = 1 + 2 * rounding * abs(value / denominator)
    return abs(fraction.constant + value - exact) + rounding + 2 <= MARGIN * TOLERANCE


def _interpolate(xs: list[int], ys: list[int]) -> tuple[Decimal, list[tuple[Decimal, Decimal]]]:
    """Return the constant, and each level's numerator and shift, of the fraction through these points.

    Thiele's fraction gives a ratio of polynomials, and Euclid's algorithm gives the levels. With an even number of
    points it is fitted to 1 / y, so that the constant is 0.
    """
    inverted = len(xs) % 2 == 0
    origin = xs[0]
    ts = [Decimal(x - origin) for x in xs]
    parts = [1 / Decimal(y) if inverted else Decimal(y) for y in ys]
    for i in range(len(ts) - 1):
        parts[i + 1 :] = [(ts[j] - ts[i]) / (parts[j] - parts[i]) for j in range(i + 1, len(ts))]
    zero = Decimal(0)
    top: list[Decimal] = [parts[-1]]  # coefficients, lowest first
    bottom = [Decimal(1)]
    for part, t in zip(parts[-2::-1], ts[-2::-1], strict=True):
        product = [a - t * b for a, b in zip([zero, *bottom], [*bottom, zero], strict=True)]
        padded = top + [zero] * (len(product) - len(top))
        top, bottom = [part * a + b for a, b in zip(padded, product, strict=True)], top
    constant = zero
    if inverted:
        top, bottom = bottom, top
    else:
        constant = top[-1] / bottom[-1]
        top = [a - constant * b for a, b in zip(top[:-1], bottom, strict=False)]
    pairs = []
    while top:
        numerator = top[-1] / bottom[-1]
        scaled = [a * numerator for a in bottom]  # Its quotient by `top` is t + shift.
        rest = [a - b for a, b in zip(scaled[:-1], [zero, *top], strict=False)]
        shift = rest[-1] / top[-1]
        top, bottom = [a - shift * b for a, b in zip(rest[:-1], top, strict=False)], top
        pairs.append((numerator, shift - origin))
    return constant, pairs
