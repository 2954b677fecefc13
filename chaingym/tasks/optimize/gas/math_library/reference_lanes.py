"""The functions that work on many lanes of a word at once. Each returns code that leaves its result on the stack."""

from itertools import accumulate

from ..assembler import RETURN_TOP, Program, parse
from .reference_layout import Piece, Space
from .spec import Constants

X = "4 CALLDATALOAD"
Y = "36 CALLDATALOAD"


def repeated(value: int, width: int, lanes: int) -> int:
    """Return the word that has a value in each of its lowest lanes."""
    return sum(value << width * lane for lane in range(lanes))


def tax(c: Constants, space: Space) -> Program:
    """Compare x with every bracket's start at once. The sum of the flags, by MULMOD, is the bracket's address."""
    starts, rates, unit = c["starts"], c["rates"], c["end"] // 4000
    stride, lanes = 24, len(starts) - 1
    base = space.reserve(stride * len(starts), 2 * stride)
    owed = 0
    for index, (start, rate) in enumerate(zip(starts, rates, strict=True)):
        owed += (start - starts[index - 1]) * rates[index - 1] if index else 0
        excess = rate * start - owed
        line = f"{excess} {rate} {X} MUL SUB" if excess > 0 else f"{rate} {X} MUL {-excess} ADD"
        program = [f":bracket {index}", *parse(f"{line} DIV"), *RETURN_TOP]
        space.pinned[base + stride * index] = Piece(0, program)
    always = base // (2 * stride) << 13 * lanes  # These flags are always set, and add the first bracket's address.
    bias = always + sum(4096 - start // unit << 13 * lane for lane, start in enumerate(starts[1:]))
    flags = f"{unit} {X} DIV {repeated(1, 13, lanes)} MUL {bias} ADD {always + repeated(4096, 13, lanes)} AND"
    return parse(f"10000 8191 {flags} {2 * stride} MULMOD JUMP")


def votes(c: Constants, space: Space) -> Program:
    """Take bits that are a lane apart from two copies of x. One product adds their stakes in the word's top lane."""
    stakes = c["stakes"]
    width = max(13, sum(stakes).bit_length())
    groups, top = (width + 1) // 2, 256 - width
    copy = next(shift for shift in range(len(stakes), 256) if (shift + groups) % width == 0)
    places = [voter if voter % width < groups else voter + copy for voter in range(len(stakes))]
    text = f"{X} {1 + (1 << copy)} MUL"
    for group in range(groups):
        members = [(place, stake) for place, stake in zip(places, stakes, strict=True) if place % width == group]
        mask = sum(1 << place for place, _ in members)
        multiplier = sum(stake << top - place for place, stake in members)
        text += f" DUP2 {mask} AND {multiplier} MUL ADD" if group else f" DUP1 {mask} AND {multiplier} MUL"
    return parse(f"{text} {top} SHR")


def digits(c: Constants, space: Space) -> Program:
    """Split every lane in two, five times, dividing by a multiplication."""
    text = f"{X} {10**16} DUP2 DIV {2**128 - 10**16} MUL ADD"
    for length, shift in ((8, 80), (4, 40), (2, 19), (1, 10)):
        unit, width = 10**length, 16 * length
        mask = repeated(2 ** (unit - 1).bit_length() - 1, width, 256 // width)
        text += f" DUP1 {2**shift // unit + 1} MUL {shift} SHR {mask} AND {2 ** (width // 2) - unit} MUL ADD"
    return parse(f"{text} {repeated(48, 8, 32)} OR")


def add_capped(c: Constants, space: Space) -> Program:
    """Add whole words, spread each carry down over the field that it left, and take it from the field it entered."""
    widths = c["widths"]
    ends = list(accumulate(widths))
    filled = min(widths)
    text = f"{X} {Y} DUP2 DUP2 ADD SWAP2 XOR DUP2 XOR {sum(1 << end for end in ends)} AND DUP1 {filled} SHR DUP2 SUB"
    while filled < max(widths):
        inside = sum(2 ** max(0, width - filled) - 1 << end - width for end, width in zip(ends, widths, strict=True))
        text += f" DUP1 {filled} SHR {inside} AND OR"
        filled *= 2
    return parse(f"{text} SWAP2 DUP3 OR SUB OR")


def select(c: Constants, space: Space) -> Program:
    """Count the bytes that have at most k bits up to their end, and then the bits of the next byte likewise."""
    fives, threes = repeated(0x55, 8, 16), repeated(0x33, 8, 16)
    pairs = f"{X} {fives} DUP2 1 SHR AND DUP2 SUB"
    nibbles = f"DUP1 2 SHR {threes} AND 3 MUL SWAP1 SUB"
    counts = f"17 MUL {repeated(0xF0, 8, 16)} AND 4 SHL"  # A byte's count is in the next byte.
    left = f"{Y} SUB {repeated(1, 8, 17)} MUL {repeated(128, 8, 17)} ADD"  # 128 + k - the bits before each byte
    start = f"255 DUP2 {repeated(128, 8, 16) << 8} AND 16 MULMOD"
    bits = f"1023 DUP4 DUP3 SHR 255 AND {repeated(1, 9, 8)} MUL {repeated(1, 10, 8)} AND"
    rank = f"DUP4 DUP4 SHR 255 AND SUB {repeated(1, 10, 8)} MUL {repeated(128, 10, 8)} AND 8 MULMOD"
    return parse(f"{pairs} {nibbles} {counts} {left} {start} {bits} {rank} ADD")


def median(c: Constants, space: Space) -> Program:
    """Rank the reports by comparing two copies with themselves at three distances. A report's lane breaks ties."""
    ties = sum(lane % 7 << 16 * lane for lane in range(14))
    flags = repeated(0x8000, 16, 10)
    text = f"{X} {8 + (8 << 112)} MUL {ties} ADD DUP1 {repeated(0x8000, 16, 14)} SUB"
    for distance in (1, 2, 3):  # A win counts for one report, and against the other.
        above = 1 if distance > 1 else 0
        text += f" DUP{2 + above} {16 * distance} SHR DUP{2 + above} ADD {flags} AND {2 ** (16 * distance) - 1} MUL"
        text += " ADD" * above
    # Of the ranks from 0 to 6, only 3 has both low bits set.
    middle = f"{repeated(3 << 15, 16, 14)} ADD DUP1 DUP1 ADD AND {repeated(1, 16, 7) << 64} AND"
    return parse(f"{text} {middle} 13 SHR 4095 MUL DUP3 AND {repeated(1, 16, 7) << 97} MUL 244 SHR")
