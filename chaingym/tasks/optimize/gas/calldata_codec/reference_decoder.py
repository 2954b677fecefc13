"""The best known decoder: threaded code, in which one opcode stands for a head, a body or a common pair of them.

The encoding is read from its end, so that one word holds an opcode's fields and, above them, the next opcode.
Opcodes are even, and index a table of addresses in memory.
"""

from collections.abc import Mapping
from typing import Any

from ..assembler import Program, assemble
from .reference_stack import Compiler
from .reference_steps import Step
from .reference_tables import IMAGE_BYTES, NOW, OUTPUT, PRICE_BIAS, PRICES, tables

Handler = tuple[Step | None, Step | None]  # a head and a body

END, PATCH = 2, 4
OPCODES = [0, *range(6, 256, 2)]  # The commonest handler gets the cheap zero byte.
COMMON = 0.025  # A handler with this share of the calls is worth more code.

_NEXT: Program = [0, "BYTE", "MLOAD", 240, "SHR", "JUMP"]
_END: Program = [":end", OUTPUT, "MSIZE", "SUB", OUTPUT, "RETURN"]
# A patch overwrites a word of the last call. Its first byte has the word's place in 3 bits, and its length less 1 in 5.
_PATCH: Program = [":patch", 1, "DUP2", "SUB", "CALLDATALOAD", 0, "BYTE", "SWAP1", 3, 31, "DUP4", "AND", "ADD"]
_PATCH += ["SWAP1", "SUB", "DUP1", 1, "ADD", "CALLDATALOAD", "DUP3", "NOT", 31, "AND", 3, "SHL", "SHR"]
_PATCH += ["DUP3", 224, "AND", 256, "MSIZE", "SUB", "ADD", "MSTORE", "SWAP1", "POP", "DUP1", "CALLDATALOAD", *_NEXT]


def field_bytes(handler: Handler) -> int:
    """Return how many bytes follow the handler's opcode."""
    return (sum(step.bits for step in handler if step) + 7) // 8


def handler_code(handler: Handler, share: float = 0, shared_body: str = "") -> Program:
    """Return a handler's code. With `shared_body`, it ends by jumping to that label."""
    head, body = handler
    size = 1 + field_bytes(handler)
    advance: Program = [-size, "ADD"] if share > COMMON else [size, "SWAP1", "SUB"]
    compiler = Compiler(0 if head else 3)
    if head:
        compiler.step(head, body.bits if body else 0)
    if body and not shared_body:
        compiler.step(body, 0)
    ending = [f"@{shared_body}", "JUMP"] if shared_body else _NEXT
    return [*advance, "DUP1", "CALLDATALOAD", *compiler.finish(), *ending]


def _start(problem: dict[str, Any]) -> Program:
    """Return the code that fills memory from the tables and the header."""
    program: Program = [IMAGE_BYTES, "@tables+0", 0, "CODECOPY", 0, OUTPUT - 1, "MSTORE8", 0, "CALLDATALOAD"]
    for index, token in enumerate(problem["tokens"][1:], 1):
        program += ["DUP1", 2 + index, "BYTE", token["price"] - PRICE_BIAS, "ADD", PRICES + 32 * index, "MSTORE"]
    program += [232, "SHR", problem["launch"], "ADD", NOW, "MSTORE"]
    return [*program, 1, "CALLDATASIZE", "SUB", "DUP1", "CALLDATALOAD", *_NEXT]


def decoder(problem: dict[str, Any], shares: Mapping[Handler, float]) -> tuple[bytes, int]:
    """Return the code with all tables, and where those start. The handlers take `OPCODES` in order."""
    program = _start(problem) + _END + _PATCH
    handlers = list(shares)
    for index, (handler, share) in enumerate(shares.items()):
        head, body = handler
        if head and body and not body.follows and (None, body) in shares and share < COMMON:
            code = handler_code(handler, share, f"body{handlers.index((None, body))}")
        else:
            code = handler_code(handler, share)
        if not head:
            code.insert(code.index("CALLDATALOAD") + 1, f":body{index}")
        program += [f":{index}", *code]
    labels = ["end", "patch", *map(str, range(len(handlers)))]
    offsets = {item[1:]: int(item[8:]) for item in program if isinstance(item, str) and item.startswith("@tables+")}
    # Pushing each label after the program makes the assembler give its address.
    listing = assemble(program + [f"@{label}" for label in labels], known=offsets)
    start = len(listing) - 3 * len(labels)
    jumps = bytearray(256)
    for index, opcode in enumerate([END, PATCH, *OPCODES][: len(labels)]):
        jumps[opcode : opcode + 2] = listing[start + 3 * index + 1 : start + 3 * index + 3]
    known = {label: start + offset for label, offset in offsets.items()}
    return assemble(program, known=known) + tables(problem, bytes(jumps)), start
