"""Expressions of EVM code, and the arithmetic on whole words that both paths use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..assembler import Program, gas_of
from .reference_reading import Adjustment, Form

POSITIVE_PART: Program = ["DUP1", 0, "SLT", "MUL"]
NEGATIVE_PART: Program = ["DUP1", 0, "SGT", "MUL"]
SIZE: Program = ["DUP1", 255, "SAR", 1, "OR", "MUL"]


@dataclass(eq=False)
class Node:
    """Code that takes its operands from the stack, where the last is on top, and leaves one value.

    A node with a `chance` adds its third operand to its first if the second is 0, which is that likely.
    """

    operands: tuple["Node", ...]
    code: Program
    chance: float | None = None

    @cached_property
    def gas(self) -> int:
        """The gas of its own code."""
        return gas_of(self.code)

    def then(self, *code: int | str) -> "Node":
        """Return the node that runs more code on this one's value."""
        return Node((self,), list(code))

    def times(self, factor: int) -> "Node":
        """Return a multiple."""
        if factor == 1:
            return self
        if factor > 0 and factor.bit_count() == 1:
            return self.then(factor.bit_length() - 1, "SHL")
        return self.then(factor, "MUL")

    def plus(self, constant: int) -> "Node":
        """Return the sum with a constant."""
        if -(2**128) < constant < 0:  # A negative number takes 32 bytes.
            return Node((number(-constant), self), ["SUB"])
        return self.then(constant, "ADD") if constant else self

    def over(self, divisor: int) -> "Node":
        """Return the quotient by a constant."""
        if divisor == 1:
            return self
        if divisor.bit_count() == 1:
            return self.then(divisor.bit_length() - 1, "SHR")
        return Node((number(divisor), self), ["DIV"])

    def lane_sum(self, width: int) -> "Node":
        """Return the sum of the lanes of this width, which must be less than a full lane."""
        return Node((number(2**width - 1), self), ["MOD"])


def number(value: int) -> Node:
    """Return a constant."""
    return Node((), [value])


def argument(offset: int) -> Node:
    """Return the word at an offset of the calldata."""
    return Node((), [offset, "CALLDATALOAD"])


def total(nodes: Iterable[Node]) -> Node:
    """Return the sum of at least one node."""
    return _signed_sum([(node, 1) for node in nodes])[0]


def dot(form: Form, variables: Sequence[Node]) -> Node:
    """Return a form's value. Terms whose factors have one size share a multiplication."""
    by_size = defaultdict(list)
    for factor, variable in zip(form[:-1], variables, strict=True):
        if factor:
            by_size[abs(factor)].append((variable, 1 if factor > 0 else -1))
    parts = []
    for size, group in by_size.items():
        node, sign = _signed_sum(group)
        parts.append((node.times(size * sign), 1) if size >> 200 else (node.times(size), sign))
    if not parts:
        return number(form[-1])
    node, sign = _signed_sum(parts)
    return node.plus(form[-1]) if sign > 0 else node.then(form[-1], "SUB")


def _signed_sum(terms: list[tuple[Node, int]]) -> tuple[Node, int]:
    """Return a node, and the sign that makes it the sum of terms whose factors are 1 or -1."""
    (result, sign), *others = sorted(terms, key=lambda term: term[1])
    for node, factor in others:
        result, sign = Node((result, node), ["ADD" if factor == sign else "SUB"]), factor
    return result, sign


class Value(NamedTuple):
    """A multiple of a node plus a constant, which are left for later, since they often merge with others."""

    node: Node
    factor: int = 1
    constant: int = 0

    def less(self, number: int) -> Node:
        """Return the node of this value less a number."""
        return self.node.times(self.factor).plus(self.constant - number)


class Adjuster:
    """Applies the adjustments of one desk, whose charges share its haircuts."""

    def __init__(self) -> None:
        self._haircuts: dict[int, Node] = {}

    def adjusted(self, charge: Node, adjustments: Iterable[Adjustment]) -> Value:
        """Return a charge's value after some adjustments."""
        value = Value(charge)
        for step in adjustments:
            if step.kind == "affine":
                value = Value(value.node, value.factor * step.number, value.constant * step.number + step.addend)
            elif step.kind == "haircut":
                value = Value(Node((value.less(0), self._haircut(step)), ["MUL"]).over(step.number))
            else:
                part = POSITIVE_PART if step.kind == "floor" else NEGATIVE_PART
                value = Value(value.less(step.number).then(*part), 1, step.number)
        return value

    def _haircut(self, step: Adjustment) -> Node:
        table = int.from_bytes(bytes(step.table).ljust(32, b"\0"))
        return self._haircuts.setdefault(step.grade, Node((), [table, step.grade, "CALLDATALOAD", "BYTE"]))
