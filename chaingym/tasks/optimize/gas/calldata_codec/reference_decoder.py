"""The best known decoder: threaded code, in which one opcode stands for a head, a body or a common pair of them.

The encoding is read from its end, so that one word holds an opcode's fields and, above them, the next opcode.
Opcodes are even, and index a table of addresses in memory. A body points the cheap opcode 0 at its usual successor.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..assembler import Program, assemble
from .reference_stack import Compiler
from .reference_steps import Step
from .reference_tables import IMAGE_BYTES, NOW, OUTPUT, PRICE_BIAS, PRICES, WALLET, tables

Handler = tuple[Step | None, Step | None]  # a head and a body

END, PATCH = 2, 4
OPCODES = range(6, 256, 2)
SHARING_GAS = {"nothing": 0, "body": 12, "head and body": 27, "far handler": 27}  # about what each adds to a call

_NEXT: Program = [0, "BYTE", "MLOAD", 0xFFFF, "AND", "JUMP"]
_END: Program = [":end", OUTPUT, "MSIZE", "SUB", OUTPUT, "RETURN"]
# A patch overwrites a word of the last call. Its first byte has the word's place in 3 bits, and its length less 1 in 5.
_PATCH: Program = [":patch", 1, "DUP2", "SUB", "CALLDATALOAD", 0, "BYTE", "SWAP1", 3, 31, "DUP4", "AND", "ADD"]
_PATCH += ["SWAP1", "SUB", "DUP1", 1, "ADD", "CALLDATALOAD", "DUP3", "NOT", 31, "AND", 3, "SHL", "SHR"]
_PATCH += ["DUP3", 224, "AND", 256, "MSIZE", "SUB", "ADD", "MSTORE", "SWAP1", "POP", "DUP1", "CALLDATALOAD", *_NEXT]


@dataclass(frozen=True)
class Plan:
    """The decoder's handlers, each with its share of the calls, and the usual successors of some bodies."""

    shares: dict[Handler, float]
    successors: dict[Step, Handler] = field(default_factory=dict)

    @cached_property
    def opcodes(self) -> dict[Handler, int]:
        """The opcode of each handler."""
        return dict(zip(self.shares, OPCODES, strict=False))


def field_bytes(handler: Handler) -> int:
    """Return how many bytes follow the handler's opcode."""
    return (sum(step.bits for step in handler if step) + 7) // 8


def whole_code(handler: Handler, label: str = "shared") -> Program:
    """Return the code that writes a handler's words. Other handlers may enter at `label`, after the head's lets."""
    head, body = handler
    compiler = Compiler(0 if head else 3)
    if head:
        compiler.begin(head, 248 - (body.bits if body else 0))
    compiler.program.append(f":{label}")
    if head:
        compiler.write(head)
    if body:
        compiler.begin(body, 248)
        compiler.write(body)
    return compiler.finish()


class _Linker:
    """Picks the form of each handler. A byte of code is worth `byte_value` gas a call, as room for the dictionary."""

    def __init__(self, plan: Plan, byte_value: float) -> None:
        self.plan, self.byte_value = plan, byte_value
        self.heads = list(dict.fromkeys(head for head, _ in plan.shares if head))
        self.far = next(head for head in self.heads if "distance" in head.fields)

    def program(self) -> Program:
        """Return the code of all handlers, and of the heads that they share."""
        program: Program = []
        for handler, opcode in self.plan.opcodes.items():
            size = 1 + field_bytes(handler)
            advance = self._cheapest(handler, [([-size, "ADD"], 0), ([size, "SWAP1", "SUB"], 3)])
            forms = [(code, SHARING_GAS[shared]) for shared, code in self._forms(handler).items()]
            program += [f":{opcode}", *advance, "DUP1", "CALLDATALOAD", *self._cheapest(handler, forms)]
        for index, head in enumerate(self.heads):
            if f"@head{index}" in program:
                compiler = Compiler(0)
                compiler.begin(head, head.bits)
                compiler.write(head)
                program += [f":head{index}", *compiler.finish(), "POP", "JUMP"]
        return [item for item in program if not str(item).startswith(":shared") or f"@{str(item)[1:]}" in program]

    def _cheapest(self, handler: Handler, forms: list[tuple[Program, int]]) -> Program:
        """Choose between forms of code, each with the gas that it adds."""

        def cost(form: tuple[Program, int]) -> float:
            code, gas = form
            size = len(assemble([256 if str(item).startswith("@") else item for item in code]))
            return self.plan.shares[handler] * gas + self.byte_value * size

        return min(forms, key=cost)[0]

    def _forms(self, handler: Handler) -> dict[str, Program]:
        """Return the handler's code for each way in which it can share that of others."""
        (head, body), opcodes = handler, self.plan.opcodes
        whole = whole_code(handler, f"shared{opcodes[handler]}")
        if body in self.plan.successors:
            whole += [f"@{opcodes[self.plan.successors[body]]}", 0, "MSTORE"]
        forms = {"nothing": whole + _NEXT}
        if not head or not body or (body.follows and head is self.far):
            return forms
        if body.follows:
            return forms | {"far handler": [int(head.lets["back"]), f"@shared{opcodes[self.far, body]}", "JUMP"]}
        compiler, shared_body = Compiler(0), f"@shared{opcodes[None, body]}"
        compiler.begin(head, 248 - body.bits)
        compiler.write(head)
        forms["body"] = [*compiler.finish(), shared_body, "JUMP"]
        if not head.follows:
            shift = 248 - body.bits - head.bits
            forms["head and body"] = [shared_body, "DUP2", shift, "SHR", f"@head{self.heads.index(head)}", "JUMP"]
        return forms


def _start(problem: dict[str, Any]) -> Program:
    """Return the code that fills memory from the tables and the header."""
    program: Program = [IMAGE_BYTES, "@tables+0", 0, "CODECOPY", 0, OUTPUT - 1, "MSTORE8", 0, "CALLDATALOAD"]
    for index, token in enumerate(problem["tokens"][1:], 1):
        program += ["DUP1", 2 + index, "BYTE", token["price"] - PRICE_BIAS, "ADD", PRICES + 32 * index, "MSTORE"]
    program += [232, "SHR", problem["launch"], "ADD", NOW, "MSTORE"]
    return [*program, 1, "CALLDATASIZE", "SUB", "DUP1", "CALLDATALOAD", *_NEXT]


def decoder(problem: dict[str, Any], plan: Plan, byte_value: float) -> tuple[bytes, int]:
    """Return the code with all tables, and where those start."""
    program = _start(problem) + _END + _PATCH + _Linker(plan, byte_value).program()
    labels = {END: "end", PATCH: "patch"} | {opcode: str(opcode) for opcode in plan.opcodes.values()}
    offsets = {item[1:]: int(item[8:]) for item in program if isinstance(item, str) and item.startswith("@tables+")}
    # Pushing each label after the program makes the assembler give its address.
    listing = assemble(program + [f"@{label}" for label in labels.values()], known=offsets)
    start = len(listing) - 3 * len(labels)
    jumps = bytearray(WALLET)
    for index, opcode in enumerate(labels):
        jumps[opcode + 30 : opcode + 32] = listing[start + 3 * index + 1 : start + 3 * index + 3]
    known = {label: start + offset for label, offset in offsets.items()}
    return assemble(program, known=known) + tables(problem, bytes(jumps)), start
