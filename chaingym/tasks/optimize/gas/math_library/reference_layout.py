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
    """What the functions need besides their own code. Tables are stacked downwards from `floor`."""

    def __init__(self, floor: int) -> None:
        self.floor = floor
        self.tables: dict[int, bytes] = {}
        self.pinned: dict[int, Piece] = {}
        self.loose: list[Piece] = []

    def reserve(self, size: int, alignment: int = 1) -> int:
        """Return the address of this many bytes."""
        self.floor = (self.floor - size) // alignment * alignment
        return self.floor

    def add_table(self, data: bytes, alignment: int = 1) -> int:
        """Return the address of this data, which is padded so that it cannot hide the next JUMPDEST in a PUSH."""
        end = 0
        while end < len(data):
            end += 1 + (data[end] - PUSH0 if PUSH0 <= data[end] < DUP1 else 0)
        address = self.reserve(end, alignment)
        self.tables[address] = data.ljust(end, b"\0")
        return address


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
        pinned = space.pinned | entries
        for start, end in pairwise(sorted([*space.pinned, *entries, *space.tables, limit])):
            if start in pinned:
                self._fill(start, end - start, pinned[start])
            elif (room := end - start - len(space.tables[start])) >= 0:
                self.gaps.append((room, end - room))
            else:
                raise NoRoom
        while self.waiting:
            self.waiting.sort(key=lambda piece: piece.share)
            piece = self.waiting.pop()
            size = size_of(piece.program)
            room, start = min((gap for gap in self.gaps if gap[0] >= size), default=max(self.gaps))
            if room < min(size, size_of(piece.program[:2]) + JUMP_BYTES):
                raise NoRoom
            self.gaps.remove((room, start))
            self._fill(start, room, piece)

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
        labels = {str(program[0])[1:]: start for start, program in self.placed.items()}
        parts = self.tables | {start: assemble(program, start, labels) for start, program in self.placed.items()}
        code = bytearray(self.limit)
        for start, part in parts.items():
            code[start : start + len(part)] = part
        return bytes(code)
