"""Arithmetic on many values at once, each in a lane of one word. A lane's top bit tells its value's sign."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product
from random import Random
from typing import Any

from ..assembler import Program
from .reference_nodes import Node
from .reference_reading import Form, reach


def packed(values: Iterable[Any], width: int) -> Any:
    """Return the number or the form that has these in its lanes, from the lowest."""
    return sum(value * 2 ** (width * lane) for lane, value in enumerate(values))


def raised(form: Form, constant: int) -> Form:
    """Return a form with more added to its constant."""
    result = form.copy()
    result[-1] += constant
    return result


def signed_width(forms: Iterable[Form], box: Any) -> int:
    """Return the width of a lane that can hold each of the forms with its sign."""
    return max(reach(form, box) for form in forms).bit_length() + 1


def positive_parts(ones: int, width: int, spared: int = 0) -> Program:
    """Return code that keeps only the `spared` bits, and the lanes at the bits of `ones` that are not negative.

    Each lane's value must have been raised by its top bit, which the code clears.
    """
    return ["DUP1", width - 1, "SHR", ones, "AND", (ones << width - 1) + spared, "SUB", "AND"]


def sizes(ones: int, width: int) -> Program:
    """Return code that gives each lane's size. Its value must have been raised by one less than its top bit."""
    flip = (ones << width - 1) - ones
    return ["DUP1", width - 1, "SHR", ones, "AND", "SWAP1", "DUP2", flip, "ADD", "XOR", "ADD"]


class Tournament:
    """The greatest of up to 16 forms, which must not be negative.

    Four lanes meet in the final, and eight in the round before. The forms beyond eight first play `heats`, in lanes
    of another word. In a match, the positive part of the difference is added to the second form.
    """

    def __init__(self, forms: Sequence[Form], box: Any) -> None:
        self.width = signed_width([*forms, *(one - other for one, other in combinations(forms, 2))], box)
        self._forms = [*forms, *[forms[0]] * 4][:4] if len(forms) <= 4 else [*forms, *forms][:8]
        self.heats = [form - second for form, second in zip(forms[8:], self._forms, strict=False)]

    def word(self, width: int) -> Form:
        """Return the form of the word for the last rounds."""
        seconds = self._forms[-4:]
        differences = [first - second for first, second in zip(self._forms[:-4], seconds, strict=False)]
        return packed([raised(form, 2 ** (width - 1)) for form in differences + seconds], width)

    def winner(self, word: Node, width: int, heats: Node | None = None) -> Node:
        """Return the greatest form, given the value of `word` and the positive parts of the heats."""
        if heats and len(self.heats) > 4:  # A rise of a second form lowers its difference.
            heats = heats.then("DUP1", 4 * width, "SHR", "SWAP1", "SUB")
        if heats:
            word = Node((heats, word), ["ADD"])
        if len(self._forms) > 4:
            word = word.then("DUP1", 4 * width, "SHR", "SWAP1", *positive_parts(packed([1] * 4, width), width), "ADD")
        return word.then(*_final(width))


@cache
def _final(width: int) -> Program:
    """Return code that gives the greatest of four lanes, without its top bit.

    One multiplication puts all six differences in lanes, and a hash of their signs finds the winner in a table.
    """
    top = 2 ** (width - 1)
    differences, signs = packed([1, -1, 0, 0, 1, 0, -1], width), packed([0, top, top, top, top, 0, top, top], width)
    winners: dict[int, set[int]] = {}
    for values in product(range(4), repeat=4):
        pattern = packed([top + it for it in values], width) * differences & signs
        best = {lane for lane in range(4) if values[lane] == max(values)}
        winners[pattern] = winners.get(pattern, best) & best
    random = Random(0)
    while True:
        multiplier, slots = random.getrandbits(256), [set(range(4)) for _ in range(32)]
        for pattern, lanes in winners.items():
            slots[pattern * multiplier >> 251 & 31] &= lanes
        if all(slots):
            break
    table = int.from_bytes(bytes(width * min(lanes) for lanes in slots))
    hashing: Program = [differences, "MUL", signs, "AND", multiplier, "MUL", 251, "SHR"]
    return [table, "DUP2", *hashing, "BYTE", "SHR", top - 1, "AND"]
