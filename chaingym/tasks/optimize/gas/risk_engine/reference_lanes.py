"""Working out many linear forms at once, each in a lane of one word."""

from collections.abc import Callable, Sequence

from ..assembler import Program
from .reference_forms import Form

TERM_GAS = 14  # to copy a value, multiply it and add it


def packed(forms: Sequence[Form], width: int) -> Form:
    """Return the form of the word that has these forms in its lanes, from the lowest."""
    return sum((form * (1 << width * lane) for lane, form in enumerate(forms)), Form())


def top_bits(lanes: int, width: int) -> int:
    """Return the word with the top bit of each lane set."""
    return sum(1 << width * lane + width - 1 for lane in range(lanes))


def signed_width(forms: Sequence[Form]) -> int:
    """Return the width of a lane whose top bit tells each form's sign, once that bit's worth is added."""
    return max(max(form.high, -form.low) for form in forms).bit_length() + 1


def positive_parts(lanes: int, width: int) -> Program:
    """Return code that clears the lanes whose top bit is not set, and the top bits of the others."""
    return ["DUP1", top_bits(lanes, width), "AND", width - 1, "SHR", 2 ** (width - 1) - 1, "MUL", "AND"]


def greatest_lane(lanes: int, width: int) -> Program:
    """Return code that gives the greatest lane of a word, none of whose top bits is set."""
    program: Program = []
    while lanes > 1:
        pairs, lanes = lanes // 2, lanes - lanes // 2
        program += ["DUP1", "DUP1", width * lanes, "SHR", "SUB", top_bits(pairs, width), "ADD"]
        program += [*positive_parts(pairs, width), "ADD"]
    return [*program, 2**width - 1, "AND"]


def clusters(
    forms: Sequence[Form], width_of: Callable[[list[int]], int], word_gas: int, lone_gas: int
) -> list[list[int]]:
    """Split the indices of forms into words. A word costs `word_gas` and a lone form `lone_gas`, beyond their terms."""
    left = sorted(range(len(forms)), key=lambda index: -len(forms[index].terms))
    groups = []
    while left:
        group, atoms = left[:1], set(forms[left[0]].terms)
        while True:
            shared = [(len(forms[it].terms.keys() - atoms), it) for it in left if it not in group]
            near = [(new, it) for new, it in shared if new < len(forms[it].terms)]
            near.sort(key=lambda pair: (pair[0], -len(forms[pair[1]].terms)))
            fitting = next((it for _, it in near if width_of([*group, it]) * (len(group) + 1) <= 256), None)
            if fitting is None:
                break
            group.append(fitting)
            atoms |= forms[fitting].terms.keys()
        if TERM_GAS * len(atoms) + word_gas >= sum(TERM_GAS * len(forms[it].terms) + lone_gas for it in group):
            group = group[:1]
        groups.append(sorted(group))
        left = [index for index in left if index not in group]
    return groups
