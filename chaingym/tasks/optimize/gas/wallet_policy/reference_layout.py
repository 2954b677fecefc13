"""Laying code out around the places where the first jump may land.

A hash of the target and the selector, rounded up to the end of a page, is itself the address of a flow's code.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..assembler import Program, assemble
from ..opcodes import DUP1, PUSH0

PAGE = 512
KEY_PLACES = range(8, 17)  # A load at any of these joins the target to the selector, with zeros around them.
JUMP_BYTES = 4


class Block(NamedTuple):
    """Code that ends with a jump or a return, and the share of the workload that runs it."""

    program: Program
    heat: float


def size_of(program: Program) -> int:
    """Return the bytes of a program."""
    return len(assemble(program, known={item[1:]: 0 for item in program if isinstance(item, str)}))


def padded(table: bytes) -> bytes:
    """Return a table with enough zeros after it that none of its bytes, read as a push, hides the code that follows."""
    at = 0
    while at < len(table):
        at += 1 + (table[at] - PUSH0 if PUSH0 <= table[at] < DUP1 else 0)
    return table.ljust(at, b"\0")


class Dispatch:
    """The hash under which the least work shares a page, of those whose pages end before `end`."""

    def __init__(self, keys: list[int], weights: list[float], end: int) -> None:
        moduli = range(end // PAGE * PAGE * 3 // 4, end // PAGE * PAGE - PAGE + 1)
        candidates = []
        for place in KEY_PLACES:
            pages = np.array([[(key << 8 * (place - 8)) % modulus // PAGE for modulus in moduli] for key in keys])
            delays = sum(weight * ((pages == own).sum(axis=0) - 1) for weight, own in zip(weights, pages, strict=True))
            candidates.append((float(np.min(delays)), place, moduli[int(np.argmin(delays))]))
        _, place, modulus = min(candidates)
        self.program: Program = [place, "CALLDATALOAD", modulus, "DUP2", "MOD", PAGE - 1, "OR", "JUMP"]
        self.pages = (modulus - 1) // PAGE + 1
        self.words = [key << 8 * (place - 8) for key in keys]  # what the program leaves on the stack for each flow
        self.flows_on: dict[int, list[int]] = defaultdict(list)
        for flow, word in enumerate(self.words):
            self.flows_on[word % modulus // PAGE].append(flow)


class Layout:
    """The free bytes of each page. A block that fits nowhere is cut, and its pieces are joined by jumps."""

    def __init__(self, pages: int, limit: int) -> None:
        starts = [0, *(PAGE * page + PAGE - 1 for page in range(pages))]
        self.gaps = [[start, end] for start, end in zip(starts, [*starts[1:], limit], strict=True)]
        self.places: dict[str, int] = {}
        self.pieces: dict[int, Program | bytes] = {}

    def start_page(self, gap: list[int], program: Program) -> Program:
        """Put as much of a program as fits at the start of a gap. Return the rest, which begins with its label."""
        room, rest = gap[1] - gap[0], []
        if size_of(program) > room:
            sizes = np.cumsum([size_of([item]) for item in program])
            cut = int(np.searchsorted(sizes, room - JUMP_BYTES, side="right"))
            label = f"after{gap[0]}"
            program, rest = [*program[:cut], f"@{label}", "JUMP"], [f":{label}", *program[cut:]]
        self.pieces[gap[0]] = program
        self.places[str(program[0]).removeprefix(":")] = gap[0]
        gap[0] += size_of(program)
        return rest

    def _tightest(self, size: int) -> list[int] | None:
        return min((gap for gap in self.gaps if gap[1] - gap[0] >= size), key=lambda it: it[1] - it[0], default=None)

    def add_table(self, name: str, table: bytes) -> bool:
        """Place a table, and return whether it fits."""
        table = padded(table)
        gap = self._tightest(len(table))
        if gap:
            self.places[name], self.pieces[gap[0]] = gap[0], table
            gap[0] += len(table)
        return gap is not None

    def add_code(self, program: Program) -> bool:
        """Place a program that begins with its label, and return whether it fits."""
        while program:
            gap = self._tightest(size_of(program))
            if gap is None:
                gap = max(self.gaps, key=lambda it: it[1] - it[0])
                if gap[1] - gap[0] < 1 + 33 + JUMP_BYTES:  # a label, the longest push and a jump
                    return False
            program = self.start_page(gap, program)
        return True

    def code(self) -> bytes:
        """Return everything that was placed."""
        code = bytearray(self.gaps[-1][1])
        for at, piece in self.pieces.items():
            data = piece if isinstance(piece, bytes) else assemble(piece, at, self.places)
            code[at : at + len(data)] = data
        return bytes(code)
