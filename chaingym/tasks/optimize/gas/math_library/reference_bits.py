"""The functions that are linear in the bits of x. Each returns code that leaves its result on the stack."""

from functools import cache
from math import inf

import numpy as np

from ..assembler import Program, parse
from .reference_lanes import X
from .reference_layout import Space
from .reference_routes import Route, Search
from .spec import FUNCTIONS, Constants

MAX_TERMS = 10
MAX_DEGREE = 100
COPIES = 3
SEARCH_STEPS = 12_000


def crc(c: Constants, space: Space) -> Program:
    """Fold x down to 32 bits with sparse multiples of the polynomial, and finish with two tables."""
    powers = [FUNCTIONS["crc"].exact(c, 1 << bit) for bit in range(160)]
    # degrees[n][r] is the least degree of a polynomial with n terms whose remainder is r.
    remainders = np.arange(2**16)
    degrees = [np.where(remainders == 0, -1, MAX_DEGREE)]
    for _ in range(MAX_TERMS):
        least = np.full(2**16, MAX_DEGREE)
        for degree in reversed(range(MAX_DEGREE)):
            least[degrees[-1][remainders ^ powers[degree]] < degree] = degree
        degrees.append(least)

    @cache
    def terms_of(remainder: int, count: int) -> list[int]:
        degree = int(degrees[count][remainder])
        return [degree, *terms_of(remainder ^ powers[degree], count - 1)] if count else []

    @cache
    def folds(length: int) -> tuple[float, str]:
        options = [(0 if length <= 32 else inf, "")]
        for cut in range(max(17, length // 2), length):
            for count in range(1, MAX_TERMS + 1):
                degree = int(degrees[count][powers[cut]])
                if length > 32 and degree < min(cut, MAX_DEGREE):
                    terms = terms_of(powers[cut], count)
                    gas, rest = folds(max(cut, length - cut + degree))
                    adds = " ".join(f"DUP2 {term} SHL XOR" if term else "DUP2 XOR" for term in terms)
                    fold = f"DUP1 {cut} SHR DUP2 {2**cut - 1} AND {adds}"
                    options.append((gas + 18 + 12 * count - 6 * (0 in terms), f"{fold} {rest}"))
        return min(options)

    text = f"{X} {folds(160)[1]}"
    for shift in (24, 16):
        entries = [FUNCTIONS["crc"].exact(c, byte << shift) for byte in range(256)]
        table = space.add_table(b"".join(entry.to_bytes(2) for entry in entries))
        text += f" 2 DUP2 {shift - 1} SHR 510 AND {table} ADD 30 CODECOPY 0 MLOAD XOR"
    return parse(f"{text} 65535 AND")


def shuffle(c: Constants, space: Space) -> Program:
    """Move groups of bits by a mask, a multiplication and another mask.

    The input is copied across the word. The output is spread over places that one MOD folds together. Both give the
    search more routes, so that the groups can be larger.
    """
    size = len(c["targets"])
    routes = [
        Route(bit, bit + copy * size, place)
        for bit, target in enumerate(c["targets"])
        for copy in range(COPIES)
        for place in range(target, 256, size + 1)[-COPIES:]
    ]
    search = Search([route for route in routes if route.source <= route.target], 12)
    steps, groups = SEARCH_STEPS, []
    while (steps := search.repair(steps)) >= 0:
        groups = search.groups()
        search.drop_group()
    text = f"{2 ** (size + 1) - 1} {X} {_mask([copy * size for copy in range(COPIES)])} MUL"
    for index, group in enumerate(groups):
        text += " SWAP1" if index == len(groups) - 1 else " DUP2" if index else " DUP1"
        text += f" {_mask([route.source for route in group])} AND"
        text += f" {_mask([route.target - route.source for route in group])} MUL"
        text += f" {_mask([route.target for route in group])} AND"
        text += " OR" if index else ""
    return parse(f"{text} MOD")


def _mask(positions: list[int]) -> int:
    return sum(1 << position for position in set(positions))
