"""The space of transactions, in which rules and guards are boxes.

Each number is an axis that the rules' limits cut into classes, and each flag is an axis too. A box is one integer,
with a bit for each class of each axis that it includes.
"""

from bisect import bisect_right
from typing import Any, NamedTuple

from .spec import MOST, TERMS, Transaction, WalletPolicy

LANE = 9  # bits for an axis in a box: up to eight classes and a spare bit


class Axis(NamedTuple):
    """A number, a flag or the recipient. `shift` and `bits` place it in the word that joins the amount to the terms."""

    field: str
    starts: list[Any]  # the least value of each class, or its label
    shift: int
    bits: int
    at: int  # its place in a box

    @property
    def full(self) -> int:
        """The lane that has every class."""
        return (1 << len(self.starts)) - 1

    @property
    def is_dense(self) -> bool:
        """Whether each value is a class of its own."""
        return self.field == "flags" or len(self.starts) == MOST.get(self.field, 0) + 1

    def lane(self, box: int) -> int:
        """Return this axis's part of a box."""
        return box >> self.at & 255


class Space:
    """The axes of one policy, of which the last is the recipient, and its rules as boxes."""

    def __init__(self, policy: WalletPolicy) -> None:
        self.policy = policy
        self.axes: list[Axis] = []
        shift = 128
        for field, width in {"amount": 4, **TERMS}.items():
            shift -= 8 * width
            if field == "flags":
                for bit in range(MOST[field].bit_length()):
                    self._add_axis(field, [0, 1], bit, 1)
            else:
                self._add_axis(field, self._starts(field), shift, 8 * width)
        self._add_axis("recipient", ["other", *policy.problem["known"]["recipient"]], 0, 0)
        self.recipient = self.axes[-1]
        self._ones = sum(255 << axis.at for axis in self.axes)
        self._spares = sum(256 << axis.at for axis in self.axes)
        self.boxes = [sum(self._lane_of(rule, axis) << axis.at for axis in self.axes) for rule in policy.rules]

    def _add_axis(self, field: str, starts: list[Any], shift: int, bits: int) -> None:
        self.axes.append(Axis(field, starts, shift, bits, LANE * len(self.axes)))

    def _starts(self, field: str) -> list[int]:
        if MOST[field] < 8:
            return list(range(MOST[field] + 1))
        ranges = [it for rule in self.policy.rules if isinstance(it := rule.get(field), range)]
        return sorted({0, *(it.start for it in ranges), *(it.stop for it in ranges)} - {MOST[field] + 1})

    def _lane_of(self, rule: dict[str, Any], axis: Axis) -> int:
        if axis.field not in rule:
            return axis.full
        if axis.field == "flags":
            return sum({1 << (flags >> axis.shift & 1) for flags in rule["flags"]})
        return sum(1 << index for index, start in enumerate(axis.starts) if start in rule[axis.field])

    def class_of(self, axis: Axis, transaction: Transaction) -> int:
        """Return the class of an axis that a transaction is in."""
        value = transaction[axis.field]
        if axis is self.recipient:
            return axis.starts.index(self.policy.label("recipient", value))
        return value >> axis.shift & 1 if axis.field == "flags" else bisect_right(axis.starts, value) - 1

    def live(self, rules: list[tuple[int, int]], box: int) -> tuple[list[tuple[int, int]], int]:
        """Return those of the (box, verdict) rules that matter inside a box, and the verdict if none matches."""
        live, otherwise = [], 0
        ones, spares = self._ones, self._spares
        for rule in rules:
            common = rule[0] & box
            if common == box:
                otherwise = rule[1]
                break
            if (common + ones) & spares == spares:
                live.append(rule)
        while live and live[-1][1] == otherwise:
            live.pop()
        return live, otherwise
