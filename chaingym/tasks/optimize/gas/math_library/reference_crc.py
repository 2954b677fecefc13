"""The remainder by a polynomial: x is folded down to 32 bits, and two tables finish.

A fold cuts x in two, and adds the top part, times a short polynomial, to the bottom part. Many polynomials have the
right remainder, and a search finds those that take few shifts to multiply by.
"""

from collections.abc import Iterator
from functools import cache
from math import inf

import numpy as np
from numpy.typing import NDArray

from ..assembler import Program, parse
from .reference_lanes import X
from .reference_layout import Space
from .spec import FUNCTIONS, Constants

MAX_STEPS = 8
MAX_SHIFT = 48
UNREACHED = 999
TABLE_BITS = 32

Array = NDArray[np.intp]


class Multipliers:
    """For each number of steps and each remainder, the least degree of a polynomial that the steps multiply by."""

    def __init__(self, polynomial: int) -> None:
        self.shifted: list[Array] = [np.arange(2**16)]  # the remainder of each remainder, after each shift
        for _ in range(MAX_SHIFT):
            last = self.shifted[-1]
            self.shifted.append(last << 1 ^ (last >> 15) * polynomial)
        self.degrees: list[Array] = [np.where(self.shifted[0] == 1, 0, UNREACHED)]
        for _ in range(MAX_STEPS):
            reached = np.flatnonzero(self.degrees[-1] < UNREACHED)
            least = np.full(2**16, UNREACHED)
            for shift, _, after in self._steps(reached):
                np.minimum.at(least, after, self.degrees[-1][reached] + shift)
            self.degrees.append(least)

    def _steps(self, before: Array) -> Iterator[tuple[int, str, Array]]:
        """Yield the shift, the code and the results of each step. The code finds the product over the top part."""
        for shift in range(1, MAX_SHIFT + 1):
            moved = self.shifted[shift][before]
            yield shift, f"DUP1 {shift} SHL XOR", moved ^ before
            yield shift, f"{shift} SHL DUP2 XOR", moved ^ 1

    def code(self, remainder: int, steps: int) -> str:
        """Return the steps that multiply by the least polynomial with this remainder."""
        if not steps:
            return ""
        degree, earlier = self.degrees[steps][remainder], self.degrees[steps - 1]
        before = np.flatnonzero(earlier < degree)
        return next(
            f"{self.code(int(start), steps - 1)} {step}"
            for shift, step, after in self._steps(before)
            for start in before[(after == remainder) & (earlier[before] + shift == degree)]
        )


def crc(c: Constants, space: Space) -> Program:
    """Return code that leaves the remainder on the stack."""
    multipliers = Multipliers(c["polynomial"])
    powers = [FUNCTIONS["crc"].exact(c, 1 << bit) for bit in range(160)]

    @cache
    def folds(length: int) -> tuple[float, list[tuple[int, int, int]]]:
        """Return the gas from this length on, and each fold's cut, last shift and number of steps."""
        if length <= TABLE_BITS:
            return 0, []
        options: list[tuple[float, list[tuple[int, int, int]]]] = [(inf, [])]
        for cut in range(length // 2, length):
            for steps, degrees in enumerate(multipliers.degrees):
                for shift in range(cut - 16):
                    degree = shift + int(degrees[powers[cut - shift]])
                    if degree < cut:
                        gas, later = folds(max(cut, length - cut + degree))
                        options.append((gas + 24 + 12 * steps + 6 * bool(shift), [(cut, shift, steps), *later]))
        return min(options)

    text = X
    for cut, shift, steps in folds(160)[1]:
        product = multipliers.code(powers[cut - shift], steps) + (f" {shift} SHL" if shift else "")
        keep, word = ("DUP1", "DUP3") if "DUP2" in product else ("", "DUP2")
        text += f" DUP1 {cut} SHR {keep} {product} {word} {2**cut - 1} AND XOR"
    for shift in (24, 16):
        entries = [FUNCTIONS["crc"].exact(c, byte << shift) for byte in range(256)]
        space.add_table(f"byte{shift}", b"".join(entry.to_bytes(2) for entry in entries))
        text += f" 2 DUP2 {shift - 1} SHR 510 AND @byte{shift} ADD 30 CODECOPY 0 MLOAD XOR"
    return parse(f"{text} 65535 AND")
