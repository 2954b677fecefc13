"""The functions that start from a continued fraction. Each returns code that leaves its result on the stack.

A level of a continued fraction has two free constants for 20 gas, where Horner's rule has one for 14.
"""

from decimal import Decimal
from functools import cache, partial

from ..assembler import RETURN_TOP, Program, gas_of, parse
from .reference_fit import Function, fit, slopes
from .reference_fraction import codes_of
from .reference_lanes import X, repeated
from .reference_layout import JUMP_GAS, Piece, Space, size_of
from .spec import FUNCTIONS, TOLERANCE, Constants

MARGIN = 0.98  # since the worst error may lie between two checked points
MAX_CONSTANTS = 15
CELLS_AT, CELLS, CELL_BYTES = 8192, 64, 64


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
    return f"63 {above} {carry} ADD {flags >> 6 * skipped << 6 * skipped} AND 2 MULMOD {times} MUL"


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
    """Turn the tick into a power of two, whose whole part is a shift."""
    ln2 = Decimal(2).ln()
    doublings = round((1 + Decimal(c["step"]) / 10**6).ln() / ln2 * 2**72)
    fractions = _fractions(cache(lambda x: int((x * ln2 / 2**72).exp() * 2**96)), 0, 2**72, 2**96 / 10**12)
    return [
        *parse(f"{X} {doublings} MUL DUP1 {2**72 - 1} AND"),
        *min(fractions, key=gas_of),
        *parse("SWAP1 72 SHR SHL"),
    ]


def log(c: Constants, space: Space) -> Program:
    """Shift x to 70 bits, by its top lane and a table in a word. Each bit of the shift adds the logarithm of 2."""
    scale = c["scale"]
    spare_bits = int.from_bytes(bytes(6 - top.bit_length() for top in range(32)))
    shift = f"{X} {_lanes_under_top(0, 6)} {spare_bits} DUP3 DUP3 SHR BYTE SWAP1 SUB"
    rounding = 64  # of the logarithm of 2, times the largest shift
    fractions = _fractions(cache(lambda x: int((Decimal(x) / 2**64).ln() * scale)), 2**69, 2**70, TOLERANCE - rounding)
    ending = f"SWAP1 {round(Decimal(2).ln() * scale)} MUL ADD"
    return [*parse(f"{shift} DUP2 64 SHL DUP2 SHR"), *min(fractions, key=gas_of), *parse(ending)]


def rate(c: Constants, space: Space) -> Program:
    """Jump into a table of cells, each of which has its own fraction."""
    curve = cache(partial(FUNCTIONS["rate"].exact, c))
    step = -(-c["end"] // (CELLS * CELL_BYTES))
    width = step * CELL_BYTES
    share = c["share"] / CELLS

    def code_for(low: int, high: int) -> Program:
        """Return the code for a range, which it splits if no fraction fits."""
        programs = [[*code, *RETURN_TOP] for code in _fractions(curve, low, high, TOLERANCE)]
        if programs:
            return min(programs, key=lambda it: (gas_of(it) + JUMP_GAS * (size_of(it) >= CELL_BYTES), size_of(it)))
        middle = (low + high) // 2
        space.loose.append(Piece(share / 2, [f":under {middle}", *code_for(low, middle)]))
        return ["DUP1", middle, "GT", f"@under {middle}", "JUMPI", *code_for(middle, high)]

    for cell in range(CELLS):
        program = code_for(cell * width, (cell + 1) * width)
        space.pinned[CELLS_AT + CELL_BYTES * cell] = Piece(share, [f":cell {cell}", *program])
    return parse(f"{X} {step} DUP2 DIV {CELL_BYTES * (CELLS - 1)} AND {CELLS_AT} OR JUMP")
