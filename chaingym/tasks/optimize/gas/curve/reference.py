"""The best known curve: a jump into a table of cells, each of which is a continued fraction in straight code.

A level of a continued fraction has two free constants for 20 gas, where Horner's rule has one for 14. The table fills
nearly all the code, so that its cells are narrow. Code that is too long for its cell goes on in a gap, and quiet cells
make gaps by sharing one piece of code. Which fractions just fit is luck, so the search tries many widths of cell.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from decimal import getcontext
from functools import cache, lru_cache
from operator import itemgetter
from random import Random
from typing import NamedTuple

from ..assembler import Program, deliver, gas_of
from ..trial import Wrong, read_problem
from .reference_code import JUMP_BYTES, JUMP_GAS, RETURN, Table, codes_of, size_of
from .reference_fit import fit, slopes
from .spec import Curve

MAX_CONSTANTS = 15
MAX_SHARING_CELLS = 8
BUSY_SHARE = 0.006  # A cell with more of the calls shares no code.
BRANCH_GAS = 22
PRICES = [0.0, *(2**power / 100_000 for power in range(1, 11))]  # of a byte, in gas


class Piece(NamedTuple):
    """Code for a range of inputs, which finds x on the stack, and the labelled code that it may branch to."""

    program: Program
    gas: float
    branches: tuple[Program, ...] = ()


class Span(NamedTuple):
    """A piece for some cells, which lies in the busiest. Its gas is weighted by their share of the calls."""

    cells: range
    home: int
    piece: Piece
    gas: float
    size: int


class Search:
    """Builds tables for one curve."""

    def __init__(self, curve: Curve) -> None:
        self.end: int = curve.problem["end"]
        self.limit = curve.code_limit
        random = Random(0)
        self.samples = sorted(curve.draw_input(random) for _ in range(30_000))
        self.exact = lru_cache(2000)(curve.exact)
        self.pieces = cache(self._pieces)

    def _pieces(self, low: int, high: int) -> list[Piece]:
        """Return code for the inputs from `low` to just under `high`, which it splits if no fraction fits."""
        if high > self.end:  # An x past the end jumps to 0, where there is no JUMPDEST.
            guard: Program = [self.end - 1, "DUP2", "GT", 0, "JUMPI"]
            inside = self.pieces(min(low, self.end - 100), self.end)
            return [Piece([*guard, *it.program], it.gas + BRANCH_GAS, it.branches) for it in inside]
        for constants in range(2, MAX_CONSTANTS + 1):
            if plain := fit(self.exact, low, high, constants):
                odd = constants - 1 - constants % 2
                sloped = (fit(self.exact, low, high, odd, slope) for slope in slopes(self.exact, low, high, odd))
                fractions = filter(None, (plain, next(filter(None, sloped), None)))
                programs = [[*code, *RETURN] for fraction in fractions for code in codes_of(fraction)]
                return [Piece(program, gas_of(program)) for program in programs]
        middle = (low + high) // 2
        left, right = self.pieces(low, middle)[0], self.pieces(middle, high)[0]
        program: Program = ["DUP1", middle, "GT", f"@under {middle}", "JUMPI", *right.program]
        branches = ([f":under {middle}", *left.program], *left.branches, *right.branches)
        return [Piece(program, BRANCH_GAS + (left.gas + right.gas) / 2, branches)]


class Grid:
    """One choice of cells, each of which has `stride` bytes and `stride * step` inputs."""

    def __init__(self, search: Search, stride: int, step: int) -> None:
        self.search, self.stride, self.step, self.width = search, stride, step, stride * step
        self.cells = -(-search.end // self.width)
        before = [bisect_left(search.samples, cell * self.width) for cell in range(self.cells + 1)]
        self.shares = [(before[cell + 1] - before[cell]) / len(search.samples) for cell in range(self.cells)]
        self.spans = [self._spans(range(cell, cell + 1)) for cell in range(self.cells)]  # by their first cell
        self.least_gas = self._table().gas + sum(min(span.gas for span in spans) for spans in self.spans)

    def _table(self) -> Table:
        return Table(self.stride, self.step, self.cells, self.search.limit)

    def _spans(self, cells: range) -> list[Span]:
        home = max(cells, key=self.shares.__getitem__)
        share = sum(self.shares[cell] for cell in cells)
        spans = []
        for piece in self.search.pieces(cells.start * self.width, cells.stop * self.width):
            size = 1 + size_of(piece.program) + sum(map(size_of, piece.branches))
            jumps = max(0, -((self.stride - size) // (self.stride - 1 - JUMP_BYTES)))
            gas = share * (piece.gas + JUMP_GAS * jumps) + JUMP_GAS * (share - self.shares[home])
            size = self.stride if 0.75 * self.stride < size <= self.stride else size + 2 * JUMP_BYTES * jumps
            spans.append(Span(cells, home, piece, gas, size + (1 + JUMP_BYTES) * (len(cells) - 1)))
        return spans

    def tables(self) -> list[tuple[float, bytes]]:
        """Return the mean gas and the code of tables that fit. Cells share code only if they must."""
        if unshared := list(self._build(0.0)):
            return unshared
        for first in range(self.cells):
            for last in range(first + 1, min(first + MAX_SHARING_CELLS, self.cells)):
                if max(self.shares[first], self.shares[last]) > BUSY_SHARE:
                    break
                spans = self._spans(range(first, last + 1))
                self.spans[first] += spans
                if spans[0].size > 2.5 * self.stride + 5 * (last - first):
                    break
        return [table for price in PRICES for table in self._build(price)]

    def _build(self, price: float) -> Iterator[tuple[float, bytes]]:
        """Yield the table whose pieces cost least at this price in gas for a byte, if it fits."""
        best: dict[int, tuple[float, list[Span]]] = {self.cells: (0, [])}  # from a cell on
        for cell in reversed(range(self.cells)):
            costs = [(it.gas + price * it.size + best[it.cells.stop][0], it) for it in self.spans[cell]]
            cost, span = min(costs, key=itemgetter(0))
            best[cell] = (cost, [span, *best[span.cells.stop][1]])
        table = self._table()
        for cells, home, piece, _, _ in best[0][1]:
            share = sum(self.shares[cell] for cell in cells)
            table.gas += share * piece.gas + JUMP_GAS * (share - self.shares[home])
            table.waiting += [(share / 2, branch) for branch in piece.branches]
            for cell in cells:
                program = piece.program if cell == home else [f"@cell {home}", "JUMP"]
                table.fill_cell(cell, share, [f":cell {cell}", *program])
        if code := table.finish():
            yield table.gas, code


def tables_of(search: Search, tries: int) -> list[tuple[float, bytes]]:
    """Find the best stride, and about as many cells as there is room for. Then try this many more widths near it."""
    width = search.end * 64 // search.limit
    typical = sorted(size_of(search.pieces(x, x + width)[0].program) for x in search.samples[::2000])[7]
    found: list[tuple[float, int, int, bytes]] = []

    def attempt(grid: Grid) -> bool:
        """Keep a grid's tables, and return whether a grid with fewer cells is of no use."""
        if found and grid.least_gas >= min(found)[0]:
            return True
        tables = [(gas, grid.stride, grid.step, code) for gas, code in grid.tables()]
        found.extend(tables)
        return bool(tables)

    for stride in (32, 64, 128, 256):
        if typical / 1.5 <= stride <= max(32, typical * 2.7):
            cells = search.limit // stride - 1
            while cells > 8 and not attempt(Grid(search, stride, -(-search.end // (cells * stride)))):
                cells = cells * 7 // 8
    _, stride, step, _ = min(found)
    steps = {step + step * index // 2000 for index in range(tries)} | {1 << step.bit_length()}
    grids = sorted((Grid(search, stride, it) for it in sorted(steps - {step})), key=lambda grid: grid.least_gas)
    for grid in grids[: 1 + tries // 6]:
        attempt(grid)
    return [(gas, code) for gas, _, _, code in sorted(found)]


def best_code(curve: Curve) -> bytes:
    """Return the cheapest table that passes the tests, which try more points than the fitting did."""
    decimals = len(str(curve.problem["end"])) - 4
    for _, code in tables_of(Search(curve), tries=min(6 * (decimals - 3), 36)):
        with suppress(Wrong):
            curve.measure(code, Random(0))
            return code
    raise Wrong("No table fits.")


if __name__ == "__main__":
    getcontext().prec = 60
    deliver(best_code(Curve(read_problem())))
