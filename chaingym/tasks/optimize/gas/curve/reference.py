"""The best known curve: a jump into a table of cells, each of which is a continued fraction in straight code.

A level of a continued fraction has two free constants for 20 gas, where Horner's rule has one for 14. A cell's address
is (x / step) | (stride - 1), so an x past the end jumps to no JUMPDEST. Code that is too long for its cell lies after
the table. In a second kind of table each cell only jumps on, so that cells can share code, and busy inputs can have
short pieces with few levels. The search tries both kinds, and keeps the cheapest table that fits.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import getcontext
from functools import cache
from itertools import accumulate, count
from random import Random
from typing import NamedTuple

from ..assembler import RETURN_TOP, Program, assemble, deliver, gas_of
from ..trial import Wrong, read_problem
from .reference_fit import Fraction, fit
from .spec import Curve

MAX_CONSTANTS = 11
BRANCH_GAS = 22
JUMP_GAS = 12
SHORT_STRIDE = 16  # The first cell must start after the code that jumps to it.


class Piece(NamedTuple):
    """Code for a range of inputs, which finds x on the stack."""

    program: Program
    gas: float


class Span(NamedTuple):
    """A piece that is right up to just under the cell `end`."""

    end: int
    piece: Piece
    size: int


def code_of(fraction: Fraction) -> Program:
    """Return code that replaces x with the fraction's value.

    On the way down it leaves x + shift on the stack for each level, and on the way up it divides. Any of these values
    may be negated, so that every constant is positive and short.
    """
    program: Program = []
    signs: list[int] = []
    sign, shift = 1, 0
    for level in fraction.levels:
        change = sign * (level.shift - shift)
        program += ["DUP1"] if signs else []
        program += [abs(change), "ADD" if change >= 0 else "SUB"]
        sign, shift = sign if change >= 0 else -sign, level.shift
        signs.append(sign)
    signs.pop()
    for level in reversed(fraction.levels):
        program += [abs(level.numerator), "SDIV"]
        sign = sign if level.numerator > 0 else -sign
        if signs:
            program.append("ADD" if signs.pop() == sign else "SUB")
    if fraction.constant > 0:
        return [*program, fraction.constant, "ADD" if sign > 0 else "SUB"]
    if fraction.constant < 0:
        program += [-fraction.constant, "SWAP1", "SUB"] if sign > 0 else [-fraction.constant, "ADD"]
    return program if sign > 0 else [*program, "NOT"]


class Search:
    """Builds tables for one curve."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.end: int = curve.problem["end"]
        random = Random(0)
        self.samples = [curve.draw_input(random) for _ in range(20_000)]
        self.exact = cache(curve.exact)
        self.labels = count()

    def _fractions(self, low: int, high: int) -> Iterator[Program]:
        for constants in range(2, MAX_CONSTANTS + 1):
            for fraction in fit(self.exact, low, high, constants):
                yield code_of(fraction)

    def piece(self, low: int, high: int) -> Piece:
        """Return code for the inputs from `low` to just under `high`, which it splits if no fraction fits."""
        for program in self._fractions(low, high):
            return Piece([*program, *RETURN_TOP], gas_of(program))
        middle = (low + high) // 2
        left, right = self.piece(low, middle), self.piece(middle, high)
        label = next(self.labels)
        branch: Program = ["DUP1", middle, "GT", f"@{label}", "JUMPI"]
        return Piece([*branch, *right.program, f":{label}", *left.program], BRANCH_GAS + (left.gas + right.gas) / 2)

    def cell(self, index: int, width: int) -> Piece:
        """Return code for one cell. In the last, an x past the end jumps to 0, where there is no JUMPDEST."""
        program, gas = self.piece(index * width, min((index + 1) * width, self.end))
        if (index + 1) * width > self.end:
            return Piece([self.end - 1, "DUP2", "GT", 0, "JUMPI", *program], gas + BRANCH_GAS)
        return Piece(program, gas)

    def table(self, stride: int, step: int) -> tuple[float, bytes]:
        """Return the mean gas and the code of a table in which each byte stands for `step` inputs."""
        width = step * stride
        cells = -(-self.end // width)
        head = _head(stride, step)
        code = bytearray(assemble(head).ljust(stride * (cells + 1) - 1, b"\0"))
        gaps = [(len(assemble(head)), stride - 1)]
        costs: list[float] = []
        long: list[tuple[int, Program]] = []
        for cell in range(cells):
            program, gas = self.cell(cell, width)
            at = stride * (cell + 1) - 1
            inline = assemble(["JUMPDEST", *program], at)
            if len(inline) > stride:
                long.append((at, program))
                inline, gas = bytes(5), gas + JUMP_GAS
            code[at : at + len(inline)] = inline
            gaps.append((at + len(inline), at + stride))
            costs.append(gas)
        for at, program in long:
            if len(code) < 2 * self.curve.code_limit:  # Past that it is of no use, and addresses may not fit.
                _place(code, gaps, stride, [at], program)
        return gas_of(head) + sum(costs[x // width] for x in self.samples) / len(self.samples), bytes(code)

    def tables(self) -> Iterator[tuple[float, bytes]]:
        """Yield tables that fit the limit on size, for each stride with about as many cells as there is room for."""
        limit = self.curve.code_limit
        for stride in (32, 64, 128):
            cells, found = limit // stride - 1, 0
            while cells > 8 and found < 3:
                step = -(-self.end // (cells * stride))
                gas, code = self.table(stride, step)
                if len(code) > limit:
                    cells = min(cells - 1, cells * limit // len(code))
                    continue
                yield gas, code
                if not found:
                    gas, code = self.table(stride, 1 << step.bit_length())
                    if len(code) <= limit:
                        yield gas, code
                cells, found = cells - 1, found + 1

    def _spans(self, width: int, cells: int) -> list[list[Span]]:
        """For each cell, return pieces that start there: its own, and the longest for each number of constants."""
        spans = [[_span(cell + 1, self.cell(cell, width))] for cell in range(cells)]
        for constants in range(2, MAX_CONSTANTS + 1):
            end, longest = 0, None
            for cell in range(cells):
                end = max(end, cell + 1)
                while (end + 1) * width <= self.end:
                    fraction = next(fit(self.exact, cell * width, (end + 1) * width, constants), None)
                    if not fraction:
                        break
                    end, program = end + 1, code_of(fraction)
                    longest = _span(end, Piece([*program, *RETURN_TOP], gas_of(program)))
                if longest and longest.end > cell:
                    spans[cell].append(longest)
        return spans

    def shared_tables(self, step: int) -> Iterator[tuple[float, bytes]]:
        """Yield tables of jumps that fit. Each has the pieces that cost least at some price in gas for a byte."""
        width, head = step * SHORT_STRIDE, _head(SHORT_STRIDE, step)
        if len(assemble(head)) >= SHORT_STRIDE:
            return
        cells = -(-self.end // width)
        spans = self._spans(width, cells)
        counts = Counter(x // width for x in self.samples)
        share_before = [0, *accumulate(counts[cell] / len(self.samples) for cell in range(cells))]
        start = SHORT_STRIDE - 1
        cheap, dear = 0.0, 0.2
        for _ in range(14):
            price = (cheap + dear) / 2
            best: dict[int, tuple[float, Span]] = {}  # the least cost from a cell on, and its first piece
            for cell in reversed(range(cells)):
                for span in spans[cell]:
                    for end in range(cell + 1, min(span.end, cell + 40) + 1):
                        cost = (share_before[end] - share_before[cell]) * span.piece.gas + price * span.size
                        cost += best[end][0] if end < cells else 0
                        if cell not in best or cost < best[cell][0]:
                            best[cell] = (cost, span._replace(end=end))
            code = bytearray(assemble(head).ljust(start + cells * SHORT_STRIDE, b"\0"))
            cell, gas = 0, float(gas_of(head) + JUMP_GAS)
            while cell < cells and len(code) <= self.curve.code_limit:
                end, piece, _ = best[cell][1]
                _place(code, [], SHORT_STRIDE, [start + SHORT_STRIDE * it for it in range(cell, end)], piece.program)
                gas += (share_before[end] - share_before[cell]) * piece.gas
                cell = end
            if len(code) > self.curve.code_limit:
                cheap = price
            else:
                dear = price
                yield gas, bytes(code)


def _span(end: int, piece: Piece) -> Span:
    return Span(end, piece, 1 + len(assemble(piece.program)))


def _head(stride: int, step: int) -> Program:
    """Return the code that jumps to the cell of x."""
    index: Program = ["DUP1", step.bit_length() - 1, "SHR"] if step.bit_count() == 1 else [step, "DUP2", "DIV"]
    return [4, "CALLDATALOAD", *index, stride - 1, "OR", "JUMP"]


def _place(code: bytearray, gaps: list[tuple[int, int]], stride: int, cells: list[int], program: Program) -> None:
    """Put a program in a gap or after the table, where none of its JUMPDESTs is a cell's, and jump there."""
    labels = [index for index, item in enumerate(program) if isinstance(item, str) and item.startswith(":")]
    outside = {str(item)[1:]: 0 for item in program if str(item).startswith("@")}
    entries = [0, *(1 + len(assemble(program[:index], 0, outside)) for index in labels)]
    size = 1 + len(assemble(program))
    fitting = [gap for gap in gaps if gap[1] - gap[0] >= size]
    if fitting:
        at, end = min(fitting, key=lambda gap: gap[1] - gap[0])
        gaps[gaps.index((at, end))] = (at + size, end)
    else:
        while any((len(code) + entry + 1) % stride == 0 for entry in entries):
            code.append(0)
        at = len(code)
    code[at : at + size] = assemble(["JUMPDEST", *program], at)
    jump = assemble(["JUMPDEST", at, "JUMP"])
    for cell in cells:
        code[cell : cell + len(jump)] = jump


def best_code(curve: Curve) -> bytes:
    """Return the cheapest table that passes the tests, which try more points than the fitting did."""
    search = Search(curve)
    full = search.end // curve.code_limit  # the step at which jumps would take all the code
    steps = (full * 7 // 4, full * 9 // 4, full * 3, 1 << (full * 3 // 2).bit_length())
    for _, code in sorted([*search.tables(), *(table for step in steps for table in search.shared_tables(step))]):
        with suppress(Wrong):
            curve.measure(code, Random(0))
            return code
    raise Wrong("No table fits.")


if __name__ == "__main__":
    getcontext().prec = 60
    deliver(best_code(Curve(read_problem())))
