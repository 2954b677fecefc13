"""Sharing out a desk's linear forms among a few words, whatever charges they belong to."""

from collections.abc import Sequence
from functools import reduce
from math import exp
from operator import or_
from random import Random
from typing import Literal, NamedTuple

from .reference_lanes import packed, positive_parts, raised, sizes
from .reference_nodes import Node, dot
from .reference_reading import Form
from .reference_variance import TOP_BITS

WORDS = 5
TRIES = 100_000
TERM_GAS = 14  # to copy a value, multiply it and add it
ALONE_GAS = {"guard": 20, "trigger": 8}

Role = Literal["heats", "excess", "basis", "guard", "trigger", "net"]
# The lanes of these roles lie lowest, in this order, and have one width.
SUMMED: tuple[Role, ...] = ("heats", "excess", "basis")


class Lanes(NamedTuple):
    """Forms that must lie side by side, each in at least `width` bits. `support` has a bit for each variable used."""

    role: Role
    forms: Sequence[Form]
    width: int
    support: int

    @classmethod
    def of(cls, role: Role, forms: Sequence[Form], width: int) -> "Lanes":
        """Return the lanes of some forms."""
        used = [any(factors) for factors in zip(*forms, strict=True)]
        return cls(role, forms, width, packed(used[:-1], 1))


class Cost(NamedTuple):
    """A word's estimated gas, which rises with each bit by which it is too long, and whether it fits."""

    gas: float
    fits: bool


def _cost(word: Sequence[Lanes]) -> Cost:
    if not word:
        return Cost(0, True)
    roles = {lanes.role for lanes in word}
    summed = [lanes for lanes in word if lanes.role in SUMMED]
    parts = sum(role in roles for role in SUMMED)
    gas = TERM_GAS * reduce(or_, [lanes.support for lanes in word]).bit_count() + 3 + 12 * ("guard" in roles)
    bits = sum(lanes.width for lanes in word if lanes.role not in SUMMED)
    if summed:
        width = max(lanes.width for lanes in summed)
        is_mixed = len(summed) < len(word)
        bits += width * sum(len(lanes.forms) for lanes in summed)
        gas += 24 + 11 * parts + 9 * parts * (parts > 1) + 3 * is_mixed
        if "basis" in roles and parts > 1:
            bits += width + 1
        elif "basis" in roles:
            gas += 9 + 6 * is_mixed
    return Cost(gas, True) if bits <= 256 else Cost(gas + 20 + 1.5 * (bits - 256), False)


def _cost_alone(tests: Sequence[Lanes]) -> Cost:
    """Return the cost of lanes that are in no word, and are each read from the packed exposures."""
    costs = [ALONE_GAS.get(it.role) if it.width <= TOP_BITS else None for it in tests]
    return Cost(sum(cost or 200 for cost in costs), all(costs))


def share_out(lanes: Sequence[Lanes], random: Random) -> list[list[Lanes]]:
    """Anneal an assignment of lanes to words, and return the cheapest in which all fit.

    The first list has the tests that are left alone, and the others are the words.
    """
    best = [[], *([it] for it in lanes)]
    best_gas = sum(_cost(word).gas for word in best)
    words = [[], *(list(lanes[index::WORDS]) for index in range(WORDS))]
    costs, cost_of = list(map(_cost, words)), [_cost_alone, *[_cost] * WORDS]
    for turn in range(TRIES if lanes else 0):
        source, target = random.sample(range(WORDS + 1), 2)
        one, other = list(words[source]), list(words[target])
        if not one:
            continue
        moved = one.pop(random.randrange(len(one)))
        if other and random.random() < 0.5:
            one.append(other.pop(random.randrange(len(other))))
        other.append(moved)
        new = cost_of[source](one), cost_of[target](other)
        saving = costs[source].gas + costs[target].gas - new[0].gas - new[1].gas
        heat = 2 + 20 * (1 - 5 * turn % TRIES / TRIES)  # It cools five times.
        if random.random() < exp(min(0, saving / heat)):
            words[source], words[target] = one, other
            costs[source], costs[target] = new
            gas = sum(cost.gas for cost in costs)
            if gas < best_gas and all(cost.fits for cost in costs):
                best, best_gas = [words[0], *filter(None, words[1:])], gas
    return best


class Word:
    """The code for a word of lanes. `results` has a node for each role but the guards, whose top bits are `alarms`.

    The heats keep their lanes, an excess or a basis is summed, a trigger is not 0 unless it is negative, and the
    net exposure, which must have been raised above 0, is the rest of the word from the bit `net_start`.
    """

    def __init__(self, lanes: Sequence[Lanes], variables: Sequence[Node]) -> None:
        self._lanes = lanes
        self._fields: list[Form] = []
        self._end = 0
        self.width = width = max((it.width for it in lanes if it.role in SUMMED), default=1)
        top = 2 ** (width - 1)
        parts = {role: [form for it in lanes if it.role == role for form in it.forms] for role in SUMMED}
        parts = {role: forms for role, forms in parts.items() if forms}
        only_sizes = list(parts) == ["basis"]
        ones, spared, masks = 0, 0, {}
        for role, forms in parts.items():
            start = self._end
            if role == "basis" and not only_sizes:
                # A size is twice the positive part less the value. The modulus of the sum keeps this lane above 0,
                # and its extra bit doubles the lanes after it.
                spared = (2 ** (width + 1) - 1) << self._add(raised(-sum(forms), 2**width - 1), width + 1)
            for form in forms:
                ones += 1 << self._add(raised(form, top - only_sizes), width)
            masks[role] = 2**self._end - 2**start
        summed_end = self._end
        self.alarms = self._add_signs("guard")
        trigger = self._add_signs("trigger")
        self.net_start = self._end
        self._fields += [it.forms[0] * 2**self._end for it in lanes if it.role == "net"]

        self.node = dot(sum(self._fields), variables)
        self.results: dict[Role, Node] = {}
        if trigger:
            self.results["trigger"] = self.node.then(trigger, "AND")
        if any(it.role == "net" for it in lanes):
            self.results["net"] = self.node.over(2**self.net_start)
        kept = self.node.then(*(sizes(ones, width) if only_sizes else positive_parts(ones, width, spared)))
        has_more = self._end > summed_end or "net" in self.results
        for role, mask in masks.items():
            part = kept.then(mask, "AND") if len(masks) > 1 or (only_sizes and has_more) else kept
            self.results[role] = part if role == "heats" else part.lane_sum(width)

    def _add(self, form: Form, width: int) -> int:
        """Put a form in the next lane, and return where that starts."""
        self._fields.append(form * 2**self._end)
        self._end += width
        return self._end - width

    def _add_signs(self, role: Role) -> int:
        """Add the lanes of a role, and return their top bits."""
        tops = 0
        for lanes in self._lanes:
            if lanes.role == role:
                top = 2 ** (lanes.width - 1)
                tops += top << self._add(raised(lanes.forms[0], top), lanes.width)
        return tops
