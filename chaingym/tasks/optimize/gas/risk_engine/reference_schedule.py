"""Ordering the steps of a program, and keeping the values that they share on the stack or in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import exp
from random import Random
from typing import NamedTuple

from ..assembler import Program
from .reference_nodes import Node

REACH = 16  # of DUP
TRIES = 8000
STORING_GAS = 12


class Step(NamedTuple):
    """Adds a node to a running sum, or with no `sum`, only works it out. With a `test`, it adds only if that is 0.

    The sum "alarms" is a bitwise one.
    """

    sum: str | None
    node: Node
    test: Node | None = None
    chance: float | None = None


def chained(steps: Iterable[Step], sums: dict[str, Node]) -> list[Node]:
    """Return the node of each step, and bring the running sums up to date."""
    roots = []
    for name, node, test, chance in steps:
        if name and test:
            node = Node((sums.get(name) or Node((), [0]), test, node), [], chance)
        elif name in sums:
            node = Node((sums[name], node), ["OR" if name == "alarms" else "ADD"])
        if name:
            sums[name] = node
        roots.append(node)
    return roots


def count_uses(roots: Iterable[Node]) -> Counter[Node]:
    """Return how often each node is an operand of those that the roots need."""
    uses: Counter[Node] = Counter()
    waiting = list(dict.fromkeys(roots))
    seen = set(waiting)
    for node in waiting:
        for operand in node.operands:
            uses[operand] += 1
            if operand not in seen:
                seen.add(operand)
                waiting.append(operand)
    return uses


class Writer:
    """Writes code with a model of the stack, which starts with `stack`. Dead values stay, since a POP costs gas.

    The nodes that have `addresses` are also stored in memory. `missed` has those that were out of reach without one.
    """

    def __init__(self, roots: Sequence[Node], addresses: Mapping[Node, int], stack: Sequence[Node] = ()) -> None:
        self.program: Program = []
        self.gas = 0.0
        self.missed: dict[Node, None] = {}
        self._addresses = addresses
        self._uses = count_uses(roots)
        self._stack = list(stack)
        self._done = set(stack)
        self._weight = 1.0
        for root in roots:
            self._keep(root)

    def _keep(self, node: Node) -> None:
        """Leave a node's value on the stack, above the shared values that it needs."""
        if node in self._done:
            return
        self._keep_shared(node)
        self._push(node, 0)
        self._done.add(node)
        self._stack.append(node)
        if node in self._addresses:
            self._emit(["DUP1", self._addresses[node], "MSTORE"], STORING_GAS)

    def _keep_shared(self, node: Node) -> None:
        for operand in node.operands:
            if self._uses[operand] > 1:
                self._keep(operand)
            elif operand not in self._done:
                self._keep_shared(operand)

    def _emit(self, code: Program, gas: int) -> None:
        self.program += code
        self.gas += self._weight * gas

    def _push(self, node: Node, above: int) -> None:
        """Put a node's value on the stack, on which `above` unnamed values lie."""
        if node in self._done:
            self._fetch(node, above)
        elif node.chance is None:
            for index, operand in enumerate(node.operands):
                self._push(operand, above + index)
            self._emit(node.code, node.gas)
        else:
            running, test, addend = node.operands
            label, weight = f"skip {id(node)}", self._weight
            self._push(running, above)
            self._push(test, above + 1)
            self._emit([f"@{label}", "JUMPI"], 14)
            self._weight *= node.chance
            self._push(addend, above + 1)
            self._emit(["ADD", f":{label}"], 3)
            self._weight = weight

    def _fetch(self, node: Node, above: int) -> None:
        self._uses[node] -= 1
        depth = len(self._stack) - self._stack.index(node) + above
        if depth == 1 and not self._uses[node]:
            self._stack.pop()
        elif depth <= REACH:
            self._emit([f"DUP{depth}"], 3)
        else:
            self.missed[node] = None
            self._emit([self._addresses.get(node, 0), "MLOAD"], 6)


def write(roots: Sequence[Node]) -> Program:
    """Return the code that works out the roots in turn, and leaves the last on top."""
    missed = Writer(roots, {}).missed
    return Writer(roots, {node: 32 * index for index, node in enumerate(missed)}).program


def ordered(steps: list[Step], sums: Mapping[str, Node], stored: Sequence[Node], random: Random) -> list[Step]:
    """Anneal the order of a desk's steps, which come after these sums. The `stored` nodes are in memory."""
    carried = {name: Node((), []) for name in sums}
    stack = [*stored, *(Node((), []) for _ in range(REACH)), *carried.values()]

    def gas(order: list[Step]) -> float:
        writer = Writer(chained(order, dict(carried)), {}, stack)
        return writer.gas + STORING_GAS * len(writer.missed)

    uses = count_uses(chained(steps, {}))
    order = [Step(None, node) for node, count in uses.items() if count > 1 and node not in stored] + steps
    best = current = gas(order), order
    for turn in range(TRIES):
        order = list(current[1])
        order.insert(random.randrange(len(order)), order.pop(random.randrange(len(order))))
        new = gas(order), order
        if random.random() < exp(min(0, (current[0] - new[0]) / (0.3 + 2.5 * (1 - turn / TRIES)))):
            current = new
            best = min(best, current, key=lambda it: it[0])
    return best[1]
