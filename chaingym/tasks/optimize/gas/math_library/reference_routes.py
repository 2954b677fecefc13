"""A tabu search that puts bits into few groups, each of which one multiplication can move.

A group's product has a term for each of its bits at each of its shifts. A target's load is the sum of the terms at or
under it when all bits are set, in units of its own bit. If that is under 2, no other term or carry can reach it.
"""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int32]

UNIT_BITS = 12
ORIGIN = 512  # the index of distance 0 in the tables, so that a negative distance needs no test
FORBIDDEN = 10_000

# WEIGHT[ORIGIN + d] is the load of a term that is d bits under a target, rounded up.
WEIGHT = np.zeros(ORIGIN + 256, np.int32)
WEIGHT[ORIGIN : ORIGIN + 40] = [max(1, 2**UNIT_BITS >> distance) for distance in range(40)]
# LOAD_OF[p, ORIGIN + t] is the load at t of a term at p.
LOAD_OF = np.array([np.concatenate([np.zeros(p, np.int32), WEIGHT[: len(WEIGHT) - p]]) for p in range(256)])


class Route(NamedTuple):
    """One way to move a bit, from one of its copies in the input to one of its places in the output."""

    bit: int
    source: int
    target: int


class Search:
    """Holds a route and a group for each bit, and what each change would do to the number of overloads."""

    def __init__(self, routes: list[Route], groups: int) -> None:
        self.routes = routes
        self.bit, self.source, self.target = np.array(routes, np.int32).T
        self.shift = self.target - self.source
        self.random = Random(0)
        self.members: list[list[int]] = [[] for _ in range(groups)]  # as indexes of routes
        self.placed: dict[int, tuple[int, int]] = {}  # each bit's group and route
        self.to_add = np.zeros((groups, len(routes)), np.int32)
        self.to_remove = np.zeros(self.bit.max() + 1, np.int32)
        self.overloads = [0] * groups
        self._insert_all(list(range(len(self.to_remove))))

    def groups(self) -> list[list[Route]]:
        """Return the present groups."""
        return [[self.routes[route] for route in members] for members in self.members if members]

    def drop_group(self) -> None:
        """Share the last group's bits among the others."""
        self.to_add = self.to_add[:-1]
        self.overloads.pop()
        self._insert_all([self.routes[route].bit for route in self.members.pop()])

    def repair(self, steps: int) -> int:
        """Move bits until no target is overloaded. Return the steps that are left, or -1 if they ran out."""
        barred_until = np.zeros((len(self.members), len(self.to_remove)), np.int32)
        for step in range(steps):
            if not any(self.overloads):
                return steps - step
            routes = np.flatnonzero(self.to_remove[self.bit] < 0)
            bits = self.bit[routes]
            changes = self.to_add[:, routes] + self.to_remove[bits] + FORBIDDEN * (barred_until[:, bits] > step)
            group, route = self._cheapest(changes, routes)
            bit = self.routes[route].bit
            old_group, old_route = self.placed[bit]
            self.members[old_group].remove(old_route)
            self._insert(group, route)
            self._update(old_group)
            barred_until[old_group, bit] = step + 5 + self.random.randrange(10)
        return -1

    def _insert_all(self, bits: list[int]) -> None:
        for bit in bits:
            routes = np.flatnonzero(self.bit == bit)
            self._insert(*self._cheapest(self.to_add[:, routes], routes))

    def _cheapest(self, changes: Array, routes: NDArray[np.intp]) -> tuple[int, int]:
        ties = np.flatnonzero(changes == changes.min())
        group, index = divmod(int(ties[self.random.randrange(len(ties))]), len(routes))
        return group, int(routes[index])

    def _insert(self, group: int, route: int) -> None:
        self.members[group].append(route)
        self.placed[self.routes[route].bit] = (group, route)
        self._update(group)

    def _update(self, group: int) -> None:
        members = np.array(self.members[group], np.intp)
        sources, shifts, targets = self.source[members], self.shift[members], self.target[members]
        uses = np.bincount(shifts, minlength=256)
        distinct = np.flatnonzero(uses)
        of_source = LOAD_OF[distinct].sum(0, dtype=np.int32)  # the load of one more source, by its distance
        of_shift = LOAD_OF[sources].sum(0, dtype=np.int32)
        load = of_source[ORIGIN + np.arange(256) - sources[:, None]].sum(0, dtype=np.int32)
        at, present = ORIGIN + targets[:, None], load[targets][:, None]
        self.overloads[group] = overloads = int((present >> UNIT_BITS).sum()) - len(members)

        is_new = uses[self.shift] == 0
        others = present + of_source[at - self.source] + is_new * (of_shift[at - self.shift] + WEIGHT[at - self.target])
        own = load[self.target] + of_source[ORIGIN + self.shift]
        own += is_new * (of_shift[ORIGIN + self.source] + WEIGHT[ORIGIN])
        after = (others >> UNIT_BITS).sum(0) + (own >> UNIT_BITS) - len(members) - 1
        is_here = np.zeros(len(self.to_remove), bool)
        is_here[self.bit[members]] = True
        self.to_add[group] = after - overloads + FORBIDDEN * is_here[self.bit]

        is_last = uses[shifts] == 1
        left = present - of_source[at - sources] - is_last * (of_shift[at - shifts] - WEIGHT[at - targets])
        np.fill_diagonal(left, 2**UNIT_BITS)
        self.to_remove[self.bit[members]] = (left >> UNIT_BITS).sum(0) - len(members) - overloads
