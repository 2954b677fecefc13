"""The best known shuffle: a sum of groups of bits, each moved by a mask, a multiplication and another mask.

The input may first be copied across the word. The output is spread over places that are size + 1 bits apart, which one
MOD folds together. Both give the search more routes, so that the groups can be larger.
"""

from collections.abc import Iterator
from math import isqrt

from ..assembler import RETURN_TOP, Program, assemble, deliver, gas_of
from ..trial import read_problem
from .reference_search import Route, Search

STEPS_FOR_A_BIT = 140


def _mask(positions: list[int]) -> int:
    return sum(1 << position for position in set(positions))


def program_of(groups: list[list[Route]], size: int) -> Program:
    """Return the code that moves these groups."""
    routes = [route for group in groups for route in group]
    copies = _mask([route.source - route.bit for route in routes])
    program: Program = [2 ** (size + 1) - 1]
    if copies == 1:
        program += [4, "CALLDATALOAD"]
    elif size == 128:  # Calldata is read as zeros past its end, so this needs no mask.
        program += [20, "CALLDATALOAD", "DUP1", 128, "SHR", "OR"]
    else:
        program += [4, "CALLDATALOAD", 2**size - 1, "AND", copies, "MUL"]
    for index, group in enumerate(groups):
        if len(groups) > 1:
            program.append("SWAP1" if index == len(groups) - 1 else "DUP2" if index else "DUP1")
        program += [_mask([route.source for route in group]), "AND"]
        program += [_mask([route.target - route.source for route in group]), "MUL"]
        program += [_mask([route.target for route in group]), "AND"]
        if index:
            program.append("OR")
    return [*program, "MOD", *RETURN_TOP]


def programs(targets: list[int], copies: int, folds: int) -> Iterator[Program]:
    """Yield programs with ever fewer groups, for this many copies of the input and places for the output."""
    size = len(targets)
    routes = [
        Route(bit, bit + copy * size, place)
        for bit, target in enumerate(targets)
        for copy in range(copies)
        for place in range(target, 256, size + 1)[-folds:]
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
    shapes = ((1, room), (room, room))
    found = [program for shape in shapes for program in programs(order, *shape)]
    deliver(assemble(min(found, key=gas_of)))
