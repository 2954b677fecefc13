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
    base = 2 * stride
    owed = 0
    for index, (start, rate) in enumerate(zip(starts, rates, strict=True)):
        owed += (start - starts[index - 1]) * rates[index - 1] if index else 0
        excess = rate * start - owed
        line = f"{excess} {rate} {X} MUL SUB" if excess > 0 else f"{rate} {X} MUL {-excess} ADD"
        program = [f":bracket {index}", *parse(f"{line} DIV"), *RETURN_TOP]
        space.pinned[base + stride * index] = Piece(0, program)
    always = 1 << 13 * lanes  # This flag is always set, and adds the first bracket's address.
    bias = always + sum(4096 - start // unit << 13 * lane for lane, start in enumerate(starts[1:]))
    flags = f"{unit} {X} DIV {repeated(1, 13, lanes)} MUL {bias} ADD {always + repeated(4096, 13, lanes)} AND"
    return parse(f"10000 8191 {flags} {2 * stride} MULMOD JUMP")


def votes(c: Constants, space: Space) -> Program:
    """Take bits that are 12 apart from two copies of x. One product adds their stakes in the word's top 12 bits."""
    places = [voter + 126 if voter % 12 < 6 else voter for voter in range(len(c["stakes"]))]
    batches: list[list[list[tuple[int, int]]]] = [[]]  # Products are added before the shift while they cannot overflow.
    for residue in range(6, 12):
        group = [(place, stake) for place, stake in zip(places, c["stakes"], strict=True) if place % 12 == residue]
        if sum(stake for members in (*batches[-1], group) for _, stake in members) >= 2**12:
            batches.append([])
        batches[-1].append(group)
    text = f"{X} {1 + (1 << 126)} MUL"
    for earlier, batch in enumerate(batches):
        for index, group in enumerate(batch):
            mask = sum(1 << place for place, _ in group)
            multiplier = sum(stake << 244 - place for place, stake in group)
            text += f" DUP{1 + bool(earlier) + bool(index)} {mask} AND {multiplier} MUL"
            text += " ADD" if index else ""
        text += " 244 SHR ADD" if earlier else " 244 SHR"
    return parse(text)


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
    """Rank the reports by the signs of their differences at three distances, each of which is one product.

    Calldata is read as zeros past its end, so a later offset shifts x up. A report's lane goes under it, to break ties.
    """
    ties = sum(lane << 16 * lane + 5 for lane in range(7))
    signs = repeated(1, 16, 10) << 16 * 3 + 20
    text = f"5 CALLDATALOAD {ties} ADD {signs}"  # The mask is written once, so that the code fits before the next.
    for distance, reports, mask in ((1, "DUP2", "DUP2"), (2, "DUP3", "DUP3"), (3, "SWAP2", "")):
        apart = 2 ** (16 * distance) - 1
        text += f" {reports} {apart * (1 + 2**112) << 16 * (3 - distance)} MUL {mask} AND"
        text += f" {apart << 3} MUL"  # A win counts for one report, and against the other.
        text += " ADD" if distance > 1 else ""
    # Of the ranks from 0 to 6, only 3 has both low bits set.
    middle = f"{repeated(3, 16, 14) << 23} ADD DUP1 DUP1 ADD AND {repeated(1, 16, 7) << 16 * 6 + 24} AND"
    return parse(f"{text} {middle} {4 + 9} CALLDATALOAD {1 + 2**112} MUL DIV 4095 AND")
