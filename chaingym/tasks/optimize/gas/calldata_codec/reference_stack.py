"""Compiling a block to the decoder's stack code. Words are appended at MSIZE, so the output needs no pointer."""

import ast
from collections import Counter
from typing import Any

from ..assembler import Program
from .reference_blocks import Block, Digit, parse
from .reference_tables import SALT, USER, USER_BYTES

Frame = list[str]  # the names on the stack from the bottom up, with "" for an item that is no longer needed

OPERATORS = {
    ast.Add: "ADD",
    ast.Sub: "SUB",
    ast.Mult: "MUL",
    ast.FloorDiv: "DIV",
    ast.Mod: "MOD",
    ast.BitAnd: "AND",
    ast.BitOr: "OR",
    ast.LShift: "SHL",
    ast.RShift: "SHR",
}
_COMMUTING = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr)
_BUILT_IN = (
    "mem",
    "calldata",
    "end",
    "write",
    "user",
    "derive",
    "byte",
    "lt",
    "mulmod",
    "targets",
    "signextend",
    "keccak256",
)


def names_read(node: ast.AST) -> list[str]:
    """Return the variables and fields that a piece of code reads, once for each time."""
    names = [it.id for it in ast.walk(node) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)]
    return [name for name in names if name not in _BUILT_IN]


def statements(block: Block, digit: Digit, live: set[str]) -> list[ast.stmt]:
    """Return all that a block does. `input` is the undecoded number, and `live` is what the successors need."""
    choice = f"targets >> {block.choice} * 16 & 65535" if len(block.then) > 2 else block.choice
    if digit.is_binary and choice in block.fields:
        choice += f" * {_place(digit, choice)}"
    lines = ast.parse(block.code).body + ast.parse(f"choice = {choice}" if choice else "").body
    reads = Counter(name for line in lines for name in names_read(line))
    kept = [name for name in block.fields if name in live or (reads[name] > 1 and not digit.is_binary)]
    lines = [_Fields(digit, set(block.fields) - set(kept)).visit(line) for line in lines]
    lines[:0] = [ast.parse(f"{name} = {_field(digit, name, 1)}").body[0] for name in kept]
    if digit.divisor > 1 and digit.is_binary:
        lines[:0] = ast.parse(f"input = input // {digit.divisor}").body
    elif not digit.is_binary:
        lines.insert(len(lines) - bool(choice), ast.parse(f"input = rest // {digit.divisor}").body[0])
    return lines


def _place(digit: Digit, name: str) -> int:
    return digit.weight(name) * digit.scale // digit.radix


def _field(digit: Digit, name: str, factor: int) -> str:
    """Return the cheapest expression for a multiple of a field."""
    modulus = digit.moduli[name]
    if not digit.is_binary and factor.bit_count() > 1:
        return f"mulmod(rest, {factor}, {factor * modulus})"
    if not digit.is_binary:
        return f"rest % {modulus} * {factor}"
    place, power = _place(digit, name), factor & -factor
    shifted = f"input * {power // place}" if power > place else f"input // {place // power}"
    return f"({shifted} & {(modulus - 1) * power}) * {factor // power}"


class _Fields(ast.NodeTransformer):
    """Puts the expressions for these fields in place of their names."""

    def __init__(self, digit: Digit, names: set[str]) -> None:
        self.digit, self.names = digit, names

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.BinOp(ast.Name(name), ast.Mult(), ast.Constant(int(factor))) if name in self.names:
                return parse(_field(self.digit, name, factor))
            case ast.Name(name) if name in self.names:
                return parse(_field(self.digit, name, 1))
        return self.generic_visit(node)


class Compiler:
    """Writes one block into `program`. A variable's last use takes it off the stack if it is on top."""

    def __init__(self, frame: Frame, digit: Digit) -> None:
        self.program: Program = []
        self.stack = ["rest" if name == "input" and not digit.is_binary else name for name in frame]
        self._reads: Counter[str] = Counter()  # how many more times each variable's present value is read

    def run(self, lines: list[ast.stmt], live: set[str]) -> None:
        """Append the code of these statements."""
        for index, line in enumerate(lines):
            self._count_reads(lines[index:], live)
            match line:
                case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add(), _)) if name == same:
                    self._update(name, line.value)
                case ast.Assign([ast.Name(name)], value):
                    self._value(value)
                    self.stack = ["" if it == name else it for it in self.stack[:-1]] + [name]
                case ast.Assign([ast.Subscript(_, address)], value):
                    self._value(value)
                    self._value(address)
                    self._emit(["MSTORE"], -2)
                case ast.Expr(ast.Call(_, words)):
                    for word in words:
                        self._value(word)
                        self._emit(["MSIZE", "MSTORE"], -1)

    def arrange(self, frame: Frame) -> None:
        """Append the code that turns the stack into this frame."""
        stack = self.stack
        while True:
            wrong = [at for at, (has, wants) in enumerate(zip(stack, frame, strict=False)) if wants and has != wants]
            homes = [at for at in wrong if frame[at] == stack[-1]]
            if len(stack) < len(frame):
                self._copy(frame[len(stack)])
            elif homes and (len(stack) > len(frame) or frame[-1] != stack[-1]):
                self._swap(homes[0])
            elif len(stack) > len(frame):
                self._emit(["POP"], -1)
            elif wrong:
                self._copy(frame[wrong[0]])
            else:
                return

    def _count_reads(self, lines: list[ast.stmt], live: set[str]) -> None:
        self._reads = Counter(live)
        for line in reversed(lines):
            if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
                del self._reads[line.targets[0].id]
            self._reads.update(names_read(line))

    def _emit(self, code: Program, growth: int) -> None:
        self.program += code
        self.stack[len(self.stack) + min(growth, 0) :] = [""] * growth

    def _copy(self, name: str) -> None:
        self.program.append(f"DUP{self.stack[::-1].index(name) + 1}" if name else 0)
        self.stack.append(name)

    def _swap(self, at: int) -> None:
        if at < len(self.stack) - 1:
            self.program.append(f"SWAP{len(self.stack) - 1 - at}")
            self.stack[-1], self.stack[at] = self.stack[at], self.stack[-1]

    def _update(self, name: str, value: ast.expr) -> None:
        """Give a variable a new value in its old place."""
        at = self.stack.index(name)
        self._swap(at)
        self._reads[name] = 1
        self._value(value)
        self.stack[-1] = name
        self._swap(at)

    def _is_spent(self, node: ast.expr) -> bool:
        """Whether this is the last use of the variable that is on top."""
        return isinstance(node, ast.Name) and self.stack[-1] == node.id and self._reads[node.id] == 1

    def _variable(self, name: str) -> None:
        self._reads[name] -= 1
        if self._reads[name] or self.stack[-1] != name:
            self._copy(name)
        self.stack[-1] = ""

    def _value(self, node: ast.expr) -> None:
        match node:
            case ast.Constant(int(number)):
                self._emit([number], 1)
            case ast.Name("end"):
                self._emit(["MSIZE"], 1)
            case ast.Name("targets"):
                self._emit(["targets"], 1)
            case ast.Name(name):
                self._variable(name)
            case ast.UnaryOp(ast.Invert(), operand):
                self._value(operand)
                self._emit(["NOT"], 0)
            case ast.BinOp(left, ast.Mult() | ast.FloorDiv(), ast.Constant(1)):
                self._value(left)
            case ast.BinOp(left, ast.Mult() | ast.FloorDiv() as operator, ast.Constant(int(it))) if it.bit_count() == 1:
                self._value(left)
                self._emit([it.bit_length() - 1, "SHL" if isinstance(operator, ast.Mult) else "SHR"], 0)
            case ast.BinOp(left, ast.FloorDiv(), ast.Constant(int(divisor))) if self._is_spent(left):
                self._value(left)
                self._emit([divisor, "SWAP1", "DIV"], 0)
            case ast.BinOp(left, operator, right):
                in_order = isinstance(operator, (ast.LShift, ast.RShift, *_COMMUTING))
                for operand in (left, right) if in_order else (right, left):
                    self._value(operand)
                self._emit([OPERATORS[type(operator)]], -1)
            case ast.Subscript(ast.Name(space), address):
                self._value(address)
                self._emit(["MLOAD" if space == "mem" else "CALLDATALOAD"], 0)
            case ast.Call(ast.Name(name), arguments):
                self._call(name, arguments)

    def _call(self, name: str, arguments: list[ast.expr]) -> None:
        if name == "user":
            self._emit([USER_BYTES], 1)
            self._value(arguments[0])
            self._emit([USER + 12, "CODECOPY", USER, "MLOAD"], -1)
        elif name == "derive":
            start = ast.literal_eval(arguments[0])
            self._value(arguments[1])
            self._emit([start + SALT, "MSTORE", 85, start, "KECCAK256"], 0)
        else:
            for argument in reversed(arguments):
                self._value(argument)
            self._emit([name.upper()], 1 - len(arguments))
