"""The functions that start from a continued fraction. Each returns code that leaves its result on the stack.

A level of a continued fraction has two free constants for 20 gas, where Horner's rule has one for 14.
"""

from decimal import Decimal
from functools import cache, partial
from math import pi, sin
from typing import NamedTuple

from ..assembler import RETURN_TOP, Program, gas_of, parse
from .reference_fit import Function, fit, interpolate, slopes
from .reference_fraction import codes_of
from .reference_lanes import X, repeated
from .reference_layout import JUMP_GAS, Piece, Space, size_of
from .spec import FUNCTIONS, TOLERANCE, Constants

MARGIN = 0.98  # since the worst error may lie between two checked points
MAX_CONSTANTS = 15
CELLS_AT, CELLS, CELL_BYTES = 8192, 63, 64
WIDTHS = 20  # of a cell, which are tried


def _fractions(curve: Function, low: int, high: int, tolerance: float) -> list[Program]:
    """Return programs from x to the curve's value that have the fewest constants, or none if it bends too much."""
    close = partial(fit, curve, low, high, MARGIN * tolerance)
    for constants in range(2, MAX_CONSTANTS + 1):
        if plain := close(constants):
            odd = constants - 1 - constants % 2
            sloped = (close(odd, slope) for slope in slopes(curve, low, high, odd))
            found = filter(None, (plain, next(filter(None, sloped), None)))
            return [code for fraction in found for code in codes_of(fraction)]
    return []


def _lanes_under_top(skipped: int, times: int) -> str:
    """Return code that pushes `times` * n, where x < 2^128 on the stack is from 0.5 to 32.6 times 64^(n + skipped).

    It flags the six-bit lanes that are not 0. One division counts the flags above each lane, and MULMOD counts the
    lanes that have any.
    """
    carry, flags = repeated(31, 6, 23), repeated(32, 6, 23)
    above = f"{63 * 32} DUP3 DUP1 {carry} ADD OR {flags} AND DIV"
    return f"{63 * times} {above} {carry} ADD {flags >> 6 * skipped << 6 * skipped} AND {2 * times} MULMOD"


def sqrt(c: Constants, space: Space) -> Program:
    """Guess to within 6% with one level, take four of Newton's steps, and round down."""
    unit = 2**24
    guess = (
        f"DUP2 DUP2 DUP1 ADD SHR {int(15.52 * unit)} ADD {int(111.628 * unit * 2**12)} DIV {int(7.7162 * 2**12)} SUB"
    )
    steps = "DUP1 DUP4 DIV ADD 1 SHR " * 4
    start = f"{X} {c['scale']} MUL {_lanes_under_top(4, 3)} {guess} DUP2 SHL"
    return parse(f"{start} {steps} DUP1 DUP1 MUL DUP4 LT SWAP1 SUB")


def price_at(c: Constants, space: Space) -> Program:
    """Turn the tick into a power of two, whose whole part is a shift.

    About the middle of the fraction's range, symmetry makes the shifts of the inner levels 0.
    """
    ln2, half = Decimal(2).ln(), 2**71
    doublings = round((1 + Decimal(c["step"]) / 10**6).ln() / ln2 * 2 * half)
    nodes = [round(half * 2**-20 * round(2**20 * sin(pi * node / 9))) for node in range(-4, 5)]
    constant, (outer, *inner), _ = interpolate(lambda x: int(((x + half) * ln2 / 2 / half).exp() * 2**96), nodes, None)
    levels = " ".join(f"{level.numerator} SDIV ADD" for level in reversed(inner))
    fraction = f"DUP1 DUP1 DUP1 {levels} {outer.shift} ADD {outer.numerator} SDIV {constant} ADD"
    return parse(f"{X} {doublings} MUL {half} DUP2 {2 * half - 1} AND SUB {fraction} SWAP1 72 SHR SHL")


def log(c: Constants, space: Space) -> Program:
    """Shift x to 70 bits, by its top lane and a table in a word. Each bit of the shift adds the logarithm of 2."""
    scale = c["scale"]
    spare_bits = int.from_bytes(bytes(6 - top.bit_length() for top in range(32)))
    shift = f"{X} {_lanes_under_top(0, 6)} {spare_bits} DUP3 DUP3 SHR BYTE SWAP1 SUB"
    rounding = 64  # of the logarithm of 2, times the largest shift
    fractions = _fractions(cache(lambda x: int((Decimal(x) / 2**64).ln() * scale)), 2**69, 2**70, TOLERANCE - rounding)
    ending = f"SWAP1 {round(Decimal(2).ln() * scale)} MUL ADD"
    return [*parse(f"{shift} 12 CALLDATALOAD DUP2 SHR"), *min(fractions, key=gas_of), *parse(ending)]


def rate(c: Constants, space: Space) -> Program:
    """Jump into a table of cells, each with its own fraction. Which fractions just fit is luck, so try many widths."""
    curve = cache(partial(FUNCTIONS["rate"].exact, c))
    least = -(-c["end"] // (CELLS * CELL_BYTES))
    tables = []
    for step in range(least, least + least // 60, least // 60 // WIDTHS):
        width = step * CELL_BYTES
        cells = [_cell(curve, low, min(low + width, c["end"])) for low in range(0, c["end"], width)]
        tables.append((sum(cell.gas * cell.inputs for cell in cells), step, cells))
    _, step, cells = min(tables)
    for index, cell in enumerate(cells):
        share = c["share"] / len(cells)
        space.pinned[CELLS_AT + CELL_BYTES * (index + 1) - 1] = Piece(share, [f":cell {index}", *cell.program])
        space.loose += [Piece(share / 2, branch) for branch in cell.branches]
    return parse(f"{X} {step} DUP2 DIV {CELLS_AT + CELL_BYTES - 1} OR JUMP")


class _Cell(NamedTuple):
    gas: float
    inputs: int
    program: Program
    branches: list[Program]  # labelled code that it may jump to


def _cell(curve: Function, low: int, high: int) -> _Cell:
    """Return the code for a range, which it splits if no fraction fits."""
    programs = [[*code, *RETURN_TOP] for code in _fractions(curve, low, high, TOLERANCE)]
    if programs:
        cells = [_Cell(gas_of(it) + JUMP_GAS * (size_of(it) >= CELL_BYTES), high - low, it, []) for it in programs]
        return min(cells, key=lambda cell: (cell.gas, size_of(cell.program)))
    middle = (low + high) // 2
    left, right = _cell(curve, low, middle), _cell(curve, middle, high)
    branch: Program = ["DUP1", middle, "GT", f"@under {middle}", "JUMPI"]
    branches: list[Program] = [[f":under {middle}", *left.program], *left.branches, *right.branches]
    return _Cell(gas_of(branch) + (left.gas + right.gas) / 2, high - low, [*branch, *right.program], branches)
