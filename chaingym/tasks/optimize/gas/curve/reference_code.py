"""Straight code for a continued fraction, and a table's code laid out around its cells."""

from itertools import count, product

from ..assembler import Program, assemble, gas_of
from .reference_fit import Fraction, Level

JUMP_GAS = 12
JUMP_BYTES = 4
RETURN: Program = [0, "MSTORE", "RETURN"]
# PUSH2 32 and PUSH0 are the operands of RETURN. They take four bytes, so that PC is the offset of x.
_LOAD = bytes.fromhex("610020") + assemble([0, "PC", "CALLDATALOAD"])


def size_of(program: Program) -> int:
    """Return the number of bytes of a program, whose labels may be anywhere."""
    return sum(1 + (it.bit_length() + 7) // 8 if isinstance(it, int) else 3 if it[0] == "@" else 1 for it in program)


def codes_of(fraction: Fraction) -> list[Program]:
    """Return short code that replaces x with the fraction's value, and then any longer code that is cheaper.

    Any value on the way may be negated, so that every constant is positive and short. Some order of adding
    often ends with the right sign for free. If none does, the last constant can be a whole negative word.
    """
    programs = [_code_of(fraction, late) for late in product((False, True), repeat=3)]
    short = min(programs, key=lambda program: (gas_of(program), size_of(program)))
    match short:
        case [*start, int(last), "SWAP1", "SUB"]:
            return [short, [*start, 2**256 - last, "ADD"]]
        case [*start, int(last), "ADD", "NOT"]:
            return [short, [*start, 2**256 - last, "SUB"]]
        case [*start, int(last), "SDIV" | "MUL" as operation, "NOT"]:
            return [short, [*start, 2**256 - last, operation]]
    return [short]


def _code_of(fraction: Fraction, late: tuple[bool, ...]) -> Program:
    constant, levels, slope = fraction
    if slope:
        program, sign = _sum(constant, levels, late)
        program += [abs(slope.multiplier), "MUL"] if abs(slope.multiplier) > 1 else []
        program += [abs(slope.halvings), "SAR" if slope.halvings > 0 else "SHL"] if slope.halvings else []
        return program if sign * slope.multiplier > 0 else [*program, "NOT"]
    program, sign = _sum(levels[0].shift, levels[1:], late)
    program += [abs(levels[0].numerator), "SDIV"]
    sign *= _sign(levels[0].numerator)
    if constant > 0:
        return [*program, constant, "ADD" if sign > 0 else "SUB"]
    if constant < 0:
        program += [-constant, "SWAP1", "SUB"] if sign > 0 else [-constant, "ADD"]
    return program if sign > 0 else [*program, "NOT"]


def _sum(shift: int, levels: list[Level], late: tuple[bool, ...], given_sign: int = 1) -> tuple[Program, int]:
    """Return code from `given_sign` * x to x + shift + the first level, and the sign that it gives that sum.

    `late` says for each depth whether its shift is added after its level.
    """
    shift_last = any(late[:1])
    program: Program = []
    sign, added = given_sign, 0
    if not shift_last:
        program += [abs(shift), "ADD" if _sign(shift) == sign else "SUB"]
        sign, added = _sign(shift), shift
    if levels:
        inner, inner_sign = _sum(levels[0].shift - added, _moved(levels[1:], added), late[1:], sign)
        inner_sign *= _sign(levels[0].numerator)
        program += ["DUP1", *inner, abs(levels[0].numerator), "SDIV", "ADD" if inner_sign == sign else "SUB"]
        sign = inner_sign
    if shift_last:
        return [*program, abs(shift), "ADD" if _sign(shift) == sign else "SUB"], _sign(shift)
    return program, sign


def _moved(levels: list[Level], added: int) -> list[Level]:
    return [level._replace(shift=level.shift - added) for level in levels]


def _sign(number: int) -> int:
    return -1 if number < 0 else 1


class Table:
    """Code in which the cell of x starts at (x / step) | (stride - 1). An x past the last jumps to no JUMPDEST."""

    def __init__(self, stride: int, step: int, cells: int, limit: int) -> None:
        index: Program = ["DUP1", step.bit_length() - 1, "SHR"] if step.bit_count() == 1 else [step, "DUP2", "DIV"]
        jump: Program = [*index, stride - 1, "OR", "JUMP"]
        self.stride, self.limit = stride, limit
        self.head = _LOAD + assemble(jump)
        self.gas: float = gas_of([32, 0, "PC", "CALLDATALOAD", *jump, "JUMPDEST"])
        self.starts = [stride * (cell + 1) - 1 for cell in range(cells)]
        self.gaps = [(len(self.head), stride - 1)]
        self.placed: dict[int, Program] = {}
        self.waiting: list[tuple[float, Program]] = []  # code that starts with a label, and the share of calls
        self.labels = count()

    def fill_cell(self, cell: int, share: float, program: Program) -> None:
        """Start a program that this share of calls run at a cell."""
        start = self.starts[cell]
        self._fill(start, self.limit if start == self.starts[-1] else start + self.stride, share, program)

    def _fill(self, start: int, end: int, share: float, program: Program) -> None:
        """Place as much of a program as fits, and a jump to the rest."""
        if start + size_of(program) > end:
            length, at = 0, start + JUMP_BYTES
            while (at := at + size_of(program[length : length + 1])) <= end:
                length += 1
            label = f"rest {next(self.labels)}"
            self.waiting.append((share, [f":{label}", *program[length:]]))
            self.gas += share * JUMP_GAS
            program = [*program[:length], f"@{label}", "JUMP"]
        self.placed[start] = program
        self.gaps.append((start + size_of(program), end))

    def finish(self) -> bytes | None:
        """Put the waiting code in the gaps, the busiest first, and return the table unless there is no room."""
        while self.waiting:
            self.waiting.sort(key=lambda it: it[0])
            share, program = self.waiting.pop()
            size = size_of(program)
            # Code after the last cell must not start where another cell would.
            self.gaps = [(start + ((start + 1) % self.stride == 0), end) for start, end in self.gaps if end > start + 3]
            rooms = sorted((end - start, start, end) for start, end in self.gaps)
            room, start, end = next((it for it in rooms if it[0] >= size), rooms[-1]) if rooms else (0, 0, 0)
            if room < min(size, size_of(program[:2]) + JUMP_BYTES):
                return None
            self.gaps.remove((start, end))
            self._fill(start, end, share, program)
        labels = {str(program[0])[1:]: start for start, program in self.placed.items()}
        code = bytearray(self.head.ljust(self.limit, b"\0"))
        for start, program in self.placed.items():
            code[start : start + size_of(program)] = assemble(program, start, labels)
        return bytes(code) if len(self.head) < self.stride else None
