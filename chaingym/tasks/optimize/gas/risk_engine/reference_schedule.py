"""Ordering a graph of EVM code, and keeping its shared values on the stack or in memory."""

from collections import Counter
from dataclasses import dataclass

from ..assembler import Program, gas_of

REACH = 16  # of DUP
MOST_READS = 10  # A statement that would read more values than this is split.


@dataclass(eq=False)
class Node:
    """Code that takes its operands from the stack, where the last is on top, and leaves one value.

    A node with a `chance` is its second operand if the first is 0, which is that likely. Otherwise it is 0.
    """

    operands: tuple["Node", ...]
    code: Program
    rank: int  # the age of the newest input that it depends on
    number: int
    chance: float | None

    def __hash__(self) -> int:
        return self.number


class Schedule:
    """The statements of a graph: the nodes that are worked out ahead of their users, each as early as it can be."""

    def __init__(self, result: Node, guards: list[Node]) -> None:
        self.result, self.guards = result, guards
        self.uses: Counter[Node] = Counter()
        for root in (result, *guards):
            self._count(root)
        statements = {node for node, count in self.uses.items() if count > 1 and node.operands}
        self.reads: dict[Node, set[Node]] = {}
        for node in sorted(self.uses, key=hash):
            for operand in node.operands:
                if len(self._reads(node, statements)) > MOST_READS and operand.operands:
                    statements.add(operand)
            self.reads[node] = self._reads(node, statements)
        self.statements = sorted(statements, key=lambda node: (node.rank, node.number))

    def _count(self, node: Node) -> None:
        self.uses[node] += 1
        if self.uses[node] == 1:
            for operand in node.operands:
                self._count(operand)

    def _reads(self, node: Node, statements: set[Node]) -> set[Node]:
        return set().union(*({it} if it in statements else self.reads[it] for it in node.operands))

    def write(self, label: str, stored: frozenset[Node] = frozenset(), patience: int = 12) -> tuple[Program, float]:
        """Return the code and its mean gas. The `stored` statements are kept off the stack.

        Guards wait to share a branch, until a value that they read lies `patience` deep.
        """
        out_of_reach = _Writer(self, label, stored, patience, set()).loaded
        writer = _Writer(self, label, stored, patience, out_of_reach)
        return writer.program, writer.gas + 3 * len(writer.addresses)

    def improved(self, label: str) -> tuple[Program, float]:
        """Return the best code that moving one statement at a time between the stack and memory finds."""
        stored: frozenset[Node] = frozenset()
        gas, patience = min((self.write(label, stored, it)[1], it) for it in range(8, 16))
        for node in self.statements * 2:
            new_gas = self.write(label, stored ^ {node}, patience)[1]
            if new_gas < gas:
                stored, gas = stored ^ {node}, new_gas
        return self.write(label, stored, patience)


class _Writer:
    """Writes a schedule with a model of the stack. Dead values stay on it, since a POP costs gas."""

    def __init__(self, schedule: Schedule, label: str, stored: frozenset[Node], patience: int, far: set[Node]) -> None:
        self.program: Program = []
        self.gas = 0.0
        self.addresses: dict[Node, int] = {}
        self.loaded: set[Node] = set()
        self._label, self._weight = label, 1.0
        self._stack: list[Node] = []
        self._done: set[Node] = set()
        self._uses = schedule.uses.copy()
        waiting = list(schedule.guards)
        for node in schedule.statements:
            ready = [it for it in waiting if schedule.reads[it] <= self._done and it.rank <= node.rank]
            if any(it in self._stack[:-patience] for guard in ready for it in schedule.reads[guard]):
                self._check(ready)
                waiting = [it for it in waiting if it not in ready]
            self._value(node, 0)
            self._done.add(node)
            if node in stored or node in far:
                self.addresses[node] = 32 * len(self.addresses)
                self._emit([] if node in stored else ["DUP1"])
                self._emit([self.addresses[node], "MSTORE"])
            if node not in stored:
                self._stack.append(node)
        self._check(waiting)
        self._value(schedule.result, 0)
        self._emit([0, "MSTORE", 32, 0, "RETURN"])

    def _emit(self, code: Program) -> None:
        self.program += code
        self.gas += self._weight * gas_of(code)

    def _check(self, guards: list[Node]) -> None:
        for index, guard in enumerate(guards):
            self._value(guard, min(index, 1))
            self._emit(["OR"] if index else [])
        self._emit(["@slow", "JUMPI"] if guards else [])

    def _value(self, node: Node, above: int) -> None:
        """Put a node's value on the stack, on which `above` unnamed values lie."""
        if node in self._done:
            self._uses[node] -= 1
            depth = len(self._stack) - self._stack.index(node) + above if node in self._stack else REACH + 1
            if depth == 1 and not self._uses[node]:
                self._stack.pop()
            elif depth <= REACH:
                self._emit([f"DUP{depth}"])
            else:
                self.loaded.add(node)
                self._emit([self.addresses.get(node, 0), "MLOAD"])
        elif node.chance is None:
            for index, operand in enumerate(node.operands):
                self._value(operand, above + index)
            self._emit(node.code)
        else:
            name, weight = f"{self._label} {len(self.program)}", self._weight
            self._emit([0])
            self._value(node.operands[0], above + 1)
            self._emit([f"@{name}", "JUMPI"])
            self._weight *= node.chance
            self._value(node.operands[1], above + 1)
            self._emit(["ADD"])
            self._weight = weight
            self._emit([f":{name}"])
