"""Fitting a continued fraction to a range of a curve, by interpolation at nodes that move to level its errors."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from itertools import accumulate, pairwise
from math import cos, pi, prod, sqrt
from typing import NamedTuple

NODE_MOVES = 6
_GRID = 2**20  # Nodes are rounded to this, so that the last bits of a cosine change nothing.

Function = Callable[[int], int]


class Level(NamedTuple):
    """numerator / (x + shift + the next level). `sign` is that of the denominator throughout the range."""

    numerator: int
    shift: int
    sign: int


class Slope(NamedTuple):
    """multiplier / 2^halvings."""

    multiplier: int
    halvings: int


class Fraction(NamedTuple):
    """constant + the first level, or with a slope, slope * (x + constant + the first level)."""

    constant: int
    levels: list[Level]
    slope: Slope | None


def fit(
    curve: Function, low: int, high: int, allowed: float, constants: int, slope: Slope | None = None
) -> Fraction | None:
    """Return a fraction with this many constants, if its error is `allowed` from `low` to just under `high`."""
    nodes = _points(low, high, constants, 0.5)
    try:
        for move in range(NODE_MOVES):
            fraction = interpolate(curve, nodes, slope)
            if not move:
                glance = [_error(fraction, x, curve(x)) for x in _points(low, high, constants, 0)]
                if prod(error / allowed / 1.3 for error in glance) > 1:
                    return None
            errors = {x: _error(fraction, x, curve(x)) for x in _points(low, high, 96 if constants < 9 else 192, 0)}
            if max(errors.values()) <= allowed:
                return fraction
            gaps = list(pairwise([low, *nodes, high]))
            peaks = [max((errors[x] for x in errors if left <= x <= right), default=1) for left, right in gaps]
            if prod(peak / allowed for peak in peaks) > 1:
                return None
            ends = list(
                accumulate((right - left) / sqrt(sqrt(peak)) for (left, right), peak in zip(gaps, peaks, strict=True))
            )
            nodes = [low + int((high - low) * end / ends[-1]) for end in ends[:-1]]
    except ArithmeticError:
        pass
    return None


def slopes(curve: Function, low: int, high: int, constants: int) -> list[Slope]:
    """Return slopes that are cheap to multiply by, and near the best for this odd number of constants."""
    nodes = _points(low, high, constants + 1, 0.5)
    try:
        top, bottom = _ratio(nodes, [Decimal(curve(x)) for x in nodes])
        best = top[-1] / bottom[-1]
    except ArithmeticError:
        return []
    if not 2**-8 < abs(best) < 2**9:
        return []
    sign = 1 if best > 0 else -1
    power = min(range(-8, 8), key=lambda it: abs(abs(best) - Decimal(2) ** it))
    cheap = [Slope(sign, 0), Slope(sign, -power), Slope(round(best) or sign, 0)]
    exact = [Slope(round(best * 2 ** (bits - power)), bits - power) for bits in (7, 15, 23)]
    return list(dict.fromkeys([*cheap, *exact]))


def _points(low: int, high: int, count: int, offset: float) -> list[int]:
    """Return Chebyshev's nodes if the offset is a half, and his extremes if it is 0."""
    return [low + (high - 1 - low) * share // _GRID for share in _shares(count, offset)]


@cache
def _shares(count: int, offset: float) -> list[int]:
    return [round(_GRID * (1 - cos(pi * (i + offset) / count)) / 2) for i in range(count + (offset == 0))]


def _error(fraction: Fraction, x: int, exact: int) -> float:
    """Return the error at x, however the divisions round. Raises `ArithmeticError` if x is past a pole."""
    value, rounding = 0, 0.0
    for numerator, shift, sign in reversed(fraction.levels):
        denominator = x + shift + value
        if denominator * sign <= 0 or abs(numerator) >= 2**250:
            raise ArithmeticError
        value = numerator // denominator
        rounding = 1 + 2 * rounding * abs(value / denominator)
    value += fraction.constant
    if fraction.slope:
        multiplier, halvings = fraction.slope
        value = (x + value) * multiplier << 8 >> 8 + halvings
        rounding *= abs(multiplier) * 2.0**-halvings
    return abs(value - exact) + rounding + 2


def _ratio(xs: list[int], ys: list[Decimal]) -> tuple[list[Decimal], list[Decimal]]:
    """Return Thiele's fraction through these points, as two polynomials in x - xs[0], lowest coefficient first."""
    ts = [Decimal(x - xs[0]) for x in xs]
    parts = list(ys)
    for i in range(len(ts) - 1):
        parts[i + 1 :] = [(ts[j] - ts[i]) / (parts[j] - parts[i]) for j in range(i + 1, len(ts))]
    zero = Decimal(0)
    top, bottom = [parts[-1]], [Decimal(1)]
    for part, t in zip(parts[-2::-1], ts[-2::-1], strict=True):
        product = [a - t * b for a, b in zip([zero, *bottom], [*bottom, zero], strict=True)]
        padded = top + [zero] * (len(product) - len(top))
        top, bottom = [part * a + b for a, b in zip(padded, product, strict=True)], top
    return top, bottom


def interpolate(curve: Function, xs: list[int], slope: Slope | None) -> Fraction:
    """Return the fraction through the curve at these points, whose levels Euclid's algorithm gives.

    With an even number of points it is fitted to 1 / y, so that the constant is 0.
    """
    ys = [curve(x) + Decimal(index) / 64 for index, x in enumerate(xs)]  # Equal values would divide by zero.
    if slope:
        ys = [y * Decimal(2) ** slope.halvings / slope.multiplier - x for x, y in zip(xs, ys, strict=True)]
    zero = constant = Decimal(0)
    if len(xs) % 2 == 0:
        bottom, top = _ratio(xs, [1 / y for y in ys])
    else:
        top, bottom = _ratio(xs, ys)
        constant = top[-1] / bottom[-1]
        top = [a - constant * b for a, b in zip(top[:-1], bottom, strict=False)]
    pairs = []
    while top:
        numerator = top[-1] / bottom[-1]
        scaled = [a * numerator for a in bottom]  # Its quotient by `top` is t + shift.
        rest = [a - b for a, b in zip(scaled[:-1], [zero, *top], strict=False)]
        shift = rest[-1] / top[-1]
        top, bottom = [a - shift * b for a, b in zip(rest[:-1], top, strict=False)], top
        pairs.append((numerator, shift))
    levels: list[Level] = []
    value = zero
    for numerator, shift in reversed(pairs):
        denominator = shift + value
        value = numerator / denominator
        levels.insert(0, Level(round(numerator), round(shift) - xs[0], 1 if denominator > 0 else -1))
    return Fraction(round(constant), levels, slope)
