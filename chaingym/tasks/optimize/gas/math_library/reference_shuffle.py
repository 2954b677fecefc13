"""The shuffle, which moves groups of bits by a mask, a multiplication and another mask.

The input is copied across the word. The output is spread over places that one MOD folds together. Both give the search
more routes, so that the groups can be larger.
"""

from ..assembler import Program, parse
from .reference_lanes import X
from .reference_layout import Space
from .reference_routes import Route, Search
from .spec import Constants

COPIES = 3
SEARCH_STEPS = 12_000


def shuffle(c: Constants, space: Space) -> Program:
    """Return code that leaves the shuffled bits on the stack."""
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
