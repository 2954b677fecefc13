"""The best known shuffle: a sum of groups of bits, each moved by a mask, a multiplication and another mask.

The input may first be copied across the word, and the output may be spread over the word and folded at the end. Each
costs a little, and gives the search more routes, so that the groups can be larger.
"""

from collections.abc import Iterator
from math import isqrt

from ..assembler import RETURN_TOP, Program, assemble, deliver, gas_of
from ..trial import read_problem
from .reference_search import Route, Search

STEPS_FOR_A_BIT = 70


def _mask(positions: list[int]) -> int:
    return sum(1 << position for position in set(positions))


def program_of(groups: list[list[Route]], size: int) -> Program:
    """Return the code that moves these groups."""
    routes = [route for group in groups for route in group]
    copies = _mask([route.source - route.bit for route in routes])
    folds = _mask([(255 - route.target) // size * size for route in routes])
    program: Program = [4, "CALLDATALOAD"]
    if copies != 1:
        program += [2**size - 1, "AND", copies, "MUL"]
    for index, group in enumerate(groups):
        if len(groups) > 1:
            program.append("SWAP1" if index == len(groups) - 1 else "DUP2" if index else "DUP1")
        program += [_mask([route.source for route in group]), "AND"]
        program += [_mask([route.target - route.source for route in group]), "MUL"]
        program += [_mask([route.target for route in group]), "AND"]
        if index:
            program.append("OR")
    if folds != 1:
        program += [folds, "MUL"]
    return [*program, 256 - size, "SHR", *RETURN_TOP]


def programs(targets: list[int], copies: int, folds: int) -> Iterator[Program]:
    """Yield programs with ever fewer groups, for this many copies of the input and places for the output."""
    size = len(targets)
    routes = [
        Route(bit, bit + copy * size, 256 - (fold + 1) * size + target)
        for bit, target in enumerate(targets)
        for copy in range(copies)
        for fold in range(folds)
    ]
    search = Search([route for route in routes if route.source <= route.target], 2 * isqrt(size))
    steps = STEPS_FOR_A_BIT * size
    while (steps := search.repair(steps)) >= 0:
        yield program_of(search.groups(), size)
        if len(search.members) == 2:
            return
        search.drop_group()


if __name__ == "__main__":
    order = read_problem()["targets"]
    room = min(3, 256 // len(order))
    shapes = ((1, 1), (1, room), (room, 1), (room, room))
    found = [program for shape in shapes for program in programs(order, *shape)]
    deliver(assemble(min(found, key=gas_of)))
