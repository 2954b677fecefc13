"""Laying out code whose pieces must start at given addresses. A piece that meets the next goes on in a gap."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..assembler import Program, assemble
from ..opcodes import DUP1, PUSH0

JUMP_GAS = 12
JUMP_BYTES = 4


class Piece(NamedTuple):
    """Code that starts with a label, and the share of all calls that run it."""

    share: float
    program: Program


class Space:
    """What the functions need besides their own code: tables by their labels, and pieces with or without an address."""

    def __init__(self) -> None:
        self.tables: dict[str, bytes] = {}
        self.pinned: dict[int, Piece] = {}
        self.loose: list[Piece] = []

    def add_table(self, label: str, data: bytes) -> None:
        """Keep a table, which is padded so that it cannot hide the next JUMPDEST in the data of a PUSH."""
        end = 0
        while end < len(data):
            end += 1 + (data[end] - PUSH0 if PUSH0 <= data[end] < DUP1 else 0)
        self.tables[label] = data.ljust(end, b"\0")


class NoRoom(Exception):
    """The pieces do not fit."""


def size_of(program: Sequence[int | str]) -> int:
    """Return the number of bytes of a program, whose labels may be anywhere."""
    return sum(map(_size_of_item, program))


def _size_of_item(item: int | str) -> int:
    if isinstance(item, int):
        return 1 + ((item % 2**256).bit_length() + 7) // 8
    return 3 if item[0] == "@" else 1


class Packing:
    """One layout. `gas` is the mean cost of the jumps that it adds. Raises `NoRoom`."""

    def __init__(self, space: Space, entries: dict[int, Piece], limit: int) -> None:
        self.tables, self.limit = space.tables, limit
        self.gas = 0.0
        self.placed: dict[int, Program] = {}
        self.gaps: list[tuple[int, int]] = []  # the size and the start of each
        self.waiting = list(space.loose)
        self.labels: dict[str, int] = {}
        pinned = space.pinned | entries
        for start, end in pairwise(sorted([*space.pinned, *entries, limit])):
            self._fill(start, end - start, pinned[start])
        for label, data in sorted(self.tables.items(), key=lambda table: -len(table[1])):
            room, start = self._take_gap(len(data), len(data))
            self.labels[label] = start
            self.gaps.append((room - len(data), start + len(data)))
        while self.waiting:
            self.waiting.sort(key=lambda piece: piece.share)
            piece = self.waiting.pop()
            room, start = self._take_gap(size_of(piece.program), size_of(piece.program[:2]) + JUMP_BYTES)
            self._fill(start, room, piece)

    def _take_gap(self, size: int, least: int) -> tuple[int, int]:
        """Return the smallest gap that has this size, or else the largest gap if it has the least."""
        gap = min((gap for gap in self.gaps if gap[0] >= size), default=max(self.gaps))
        if gap[0] < min(size, least):
            raise NoRoom
        self.gaps.remove(gap)
        return gap

    def _fill(self, start: int, room: int, piece: Piece) -> None:
        """Place as much of a piece as fits, and a jump to the rest."""
        share, program = piece
        if size_of(program) > room:
            length, used = 0, JUMP_BYTES
            while (used := used + _size_of_item(program[length])) <= room:
                length += 1
            if not length:
                raise NoRoom
            self.waiting.append(Piece(share, [f":after {start}", *program[length:]]))
            self.gas += share * JUMP_GAS
            program = [*program[:length], f"@after {start}", "JUMP"]
        self.placed[start] = program
        self.gaps.append((room - size_of(program), start + size_of(program)))

    def code(self) -> bytes:
        """Return the runtime code."""
        labels = self.labels | {str(program[0])[1:]: start for start, program in self.placed.items()}
        parts = {self.labels[label]: data for label, data in self.tables.items()}
        parts |= {start: assemble(program, start, labels) for start, program in self.placed.items()}
        code = bytearray(self.limit)
        for start, part in parts.items():
            code[start : start + len(part)] = part
        return bytes(code)
