"""Compiling patterns to the decoder's stack code. Words are appended at MSIZE, so the output needs no pointer."""

import ast

from ..assembler import Program
from .reference_steps import Step
from .reference_tables import DEPOSIT, SALT, USER, USER_BYTES, USERS, WALLET, WORD

OPERATORS = {
    ast.Add: "ADD",
    ast.Sub: "SUB",
    ast.Mult: "MUL",
    ast.FloorDiv: "DIV",
    ast.BitAnd: "AND",
    ast.LShift: "SHL",
    ast.RShift: "SHR",
}


def parse(expression: str) -> ast.expr:
    """Return the tree of one of a pattern's expressions."""
    return ast.parse(expression, mode="eval").body


class Compiler:
    """Writes one handler into `program`. On the stack is a word of input: the next opcode and then this one's fields.

    "@tables+n" in the program stands for the address of byte n of the tables.
    """

    def __init__(self, written: int) -> None:
        self.program: Program = []
        self.written = written  # words of this call
        self.stack = ["input"]
        self.constants: dict[str, int] = {}
        self.fields: dict[str, tuple[int, int]] = {}  # each one's lowest bit, and its number of bits
        self._copied: list[int] = []  # words that will be copied from the sender's last call

    def begin(self, step: Step, position: int) -> None:
        """Append the code of a step's lets. Its fields run down from this bit of the input."""
        for name, (bits, _) in step.fields.items():
            position -= bits
            self.fields[name] = position, bits
        for name, expression in step.lets.items():
            if expression.isdecimal():
                self.constants[name] = int(expression)
            else:
                self._flush()
                self._value(parse(expression))
                self.stack[-1] = name

    def write(self, step: Step) -> None:
        """Append the code that writes the words and the registers of a step that has begun."""
        for word in step.words:
            if word == f"old({self.written + len(self._copied)})":
                self._copied.append(self.written + len(self._copied))
            else:
                self._flush()
                self._append(word)
        for address, expression in step.registers.items():
            self._flush()
            if expression != self.stack[-1]:
                self._value(parse(expression))
            self._emit([address, "MSTORE"], -1)

    def finish(self) -> Program:
        """Return the program, which leaves only the word of input on the stack."""
        self._flush()
        return self.program + ["POP"] * (len(self.stack) - 1)

    def _append(self, word: str) -> None:
        self._value(parse(word))
        self._emit(["MSIZE", "MSTORE"], -1)
        self.written += 1

    def _flush(self) -> None:
        count, self._copied = len(self._copied), []
        if count == 1:
            self._append(f"old({self.written})")
        elif count:
            self._emit([32 * count], 1)
            self._earlier(parse("back"), self.written)
            self._emit(["MSIZE", "MCOPY"], -2)
            self.written += count

    def _emit(self, code: Program, growth: int) -> None:
        self.program += code
        self.stack = self.stack + [""] * growth if growth >= 0 else self.stack[:growth]

    def _constant(self, node: ast.expr) -> int | None:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return node.value
        return self.constants.get(node.id) if isinstance(node, ast.Name) else None

    def _copy(self, name: str) -> None:
        self._emit([f"DUP{self.stack[::-1].index(name) + 1}"], 1)

    def _field(self, name: str, shift: int = 0) -> None:
        position, bits = self.fields[name]
        self._copy("input")
        mask = 2**bits - 1 << shift
        if position % 8 == shift == 0 and bits == 8:
            self._emit([31 - position // 8, "BYTE"], 0)
        else:
            self._emit([position - shift, "SHR", mask, "AND"] if position else [mask, "AND"], 0)

    def _earlier(self, back: ast.expr, word: int) -> None:
        """Push the address of a word of the call that is `back` bytes before this one."""
        offset, constant = 32 * (self.written - word), self._constant(back)
        if constant is not None:
            self._emit([constant + offset], 1)
        else:
            self._value(back)
            self._emit([abs(offset), *(["ADD"] if offset > 0 else ["SWAP1", "SUB"])] if offset else [], 0)
        self._emit(["MSIZE", "SUB"], 0)

    def _value(self, node: ast.expr) -> None:
        constant = self._constant(node)
        match node:
            case _ if constant is not None:
                self._emit([constant], 1)
            case ast.Name(name) if name in self.stack:
                self._copy(name)
            case ast.Name(name):
                self._field(name)
            case ast.UnaryOp(ast.Invert(), operand):
                self._value(operand)
                self._emit(["NOT"], 0)
            case ast.BinOp(ast.Name(name), ast.Mult(), ast.Constant(int(scale))) if (
                name in self.fields and scale.bit_count() == 1
            ):
                self._field(name, scale.bit_length() - 1)
            case ast.BinOp(left, operator, right):
                for operand in (left, right) if isinstance(operator, ast.LShift | ast.RShift) else (right, left):
                    self._value(operand)
                self._emit([OPERATORS[type(operator)]], -1)
            case ast.Subscript(ast.Name("mem"), address):
                self._value(address)
                self._emit(["MLOAD"], 0)
            case ast.Subscript(ast.Name("code"), ast.BinOp(row, _, ast.Constant(int(table)))):
                self._emit([32], 1)
                self._value(row)
                self._emit([f"@tables+{table}", "ADD", WORD, "CODECOPY", WORD, "MLOAD"], -1)
            case ast.Call(ast.Name(name), arguments):
                self._call(name, arguments)
            case _:
                raise ValueError(f"{ast.unparse(node)} cannot be compiled.")

    def _call(self, name: str, arguments: list[ast.expr]) -> None:
        if name in ("own", "old", "past"):
            back = {"own": parse("0"), "old": parse("back"), "past": arguments[0]}[name]
            self._earlier(back, ast.literal_eval(arguments[-1]))
            self._emit(["MLOAD"], 0)
        elif name == "digest":
            self._emit([256], 1)
            self._earlier(arguments[0], 0)
            self._emit(["KECCAK256"], -1)
        elif name == "user":
            self._emit([USER_BYTES], 1)
            self._value(arguments[0])
            self._emit(["DUP2", "MUL", f"@tables+{USERS}", "ADD", USER + 12, "CODECOPY", USER, "MLOAD"], -1)
        elif name in ("wallet", "deposit"):
            start = WALLET if name == "wallet" else DEPOSIT
            self._value(arguments[0])
            self._emit([start + SALT, "MSTORE", 85, start, "KECCAK256", 2**160 - 1, "AND"], 0)
        else:
            for argument in reversed(arguments):
                self._value(argument)
            self._emit([name.upper()], 1 - len(arguments))
