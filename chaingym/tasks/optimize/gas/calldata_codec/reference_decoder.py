"""The best known decoder. Five bits of the input are a head's address, and five or six index a table of bodies.

The encoding is a header, raw bytes, and then words of digits that are read from the last to the first. When a word is
used up it is 0, which names the head that loads the next. Blocks leave their litter on the stack.
"""

import ast
from collections import deque

from ..assembler import Program, assemble
from ..opcodes import PUSH0
from .reference_blocks import BODY, BODY_SLOTS, HEAD, HEAD_SLOTS, JUNK_BITS, Block, Design
from .reference_stack import Compiler, Frame, names_read, statements
from .reference_tables import CHUNK, IMAGE_BYTES, MARKET_COUNT, NOW, OUTPUT, PRICE_BYTE, TOKENS

SLOT_BYTES = 2**JUNK_BITS
# So a call adds at most ten items to the stack. The heads `again` add one more, and long batches do without them.
MOST_ITEMS = 11

_DISPATCH: dict[str, Program] = {
    HEAD: ["DUP1", SLOT_BYTES * (HEAD_SLOTS - 1), "AND", "JUMP"],
    BODY: ["DUP1", 2 * BODY_SLOTS - 2, "AND", "MLOAD", 240, "SHR", "JUMP"],
}
_BODY_FRAME = ["last", "sender", "nonce", "deadline", "input"]
_REFILL: Program = [
    ":refill",
    32,
    CHUNK,
    "MLOAD",
    "SUB",
    "DUP1",
    CHUNK,
    "MSTORE",
    "CALLDATALOAD",
    JUNK_BITS,
    "SHL",
    "OR",
]
# Address 0 starts the program, and is also the head that loads a word.
_FIRST: Program = [":first", "MSIZE", "@refill", "JUMPI", "@start", "JUMP", *_REFILL, *_DISPATCH[HEAD]]
_END: Program = [":end", OUTPUT, "MSIZE", "SUB", OUTPUT, "RETURN"]


class Linker:
    """Compiles the blocks. One that several lead to takes the stack as the most common of those leaves it."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.needs = self._needs()
        self.frames: dict[str, Frame] = {head.name: ["input"] for head in design.heads}
        self.frames |= {body.name: _BODY_FRAME for body in design.bodies}
        self.programs: dict[str, Program] = {}
        waiting = deque([*design.heads, *sorted(design.bodies, key=lambda body: -body.share)])
        while waiting:
            block = waiting.popleft()
            if block.name not in self.programs:
                self.programs[block.name] = self._compile(block)
                waiting.extendleft(design.blocks[name] for name in reversed(block.then) if name in design.blocks)

    def _needs(self) -> dict[str, set[str]]:
        """Return the variables that each block needs from those before it."""
        needs = {name: {"input"} for name in (HEAD, *self.design.blocks)} | {BODY: set(_BODY_FRAME[1:])}
        for _ in range(8):  # No variable is kept through more blocks than this.
            for block in self.design.blocks.values():
                live = {name for after in block.then for name in needs[after]}
                for line in reversed(ast.parse(block.code).body + ast.parse(block.choice).body):
                    if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
                        live.discard(line.targets[0].id)
                    live |= set(names_read(line))
                needs[block.name] = live - set(block.fields)
        return needs

    def _compile(self, block: Block) -> Program:
        digit, choice = self.design.digits[block.name], block.choice
        live = {name for after in block.then for name in self.needs[after]} | ({"choice"} if choice else set())
        compiler = Compiler(self.frames[block.name], digit)
        compiler.run(statements(block, digit, live), live)
        compiler.arrange(self._frame_after(block, compiler.stack, live) + ["choice"] * bool(choice))
        program = [f":{block.name}", *compiler.program]
        if len(block.then) > 2:
            return [f"table {block.name}" if item == "targets" else item for item in program] + ["JUMP"]
        if choice:
            program += [f"@{block.then[1]}", "JUMPI"]
        return program + _DISPATCH.get(block.then[0], [f"@{block.then[0]}", "JUMP"])

    def _frame_after(self, block: Block, stack: Frame, live: set[str]) -> Frame:
        """Return the frame that a block's successors take, and settle it if this is the first to lead to them."""
        if block.name.startswith("again"):
            return ["", *_BODY_FRAME]
        if block.then == (BODY,):
            return ["last" if "last" in stack else "", *_BODY_FRAME[1:]]
        if block in self.design.heads:
            return ["input"]
        settled = [self.frames[name] for name in block.then if name in self.frames]
        natural = [name if name in live else "" for name in stack if name != "choice"]
        frame = settled[0] if settled else _compacted(natural)
        self.frames |= {name: frame for name in block.then if name != HEAD}
        return frame

    def pieces(self) -> dict[str, Program]:
        """Return the stretches of code. A block that leads to the next one in the design needs no jump."""
        pieces: dict[str, Program] = {}
        program: Program = []
        for name in self.design.blocks:
            if program[-2:] == [f"@{name}", "JUMP"]:
                program[-2:] = self.programs[name]
            else:
                program = pieces[name] = list(self.programs[name])
        return pieces


def _compacted(stack: Frame) -> Frame:
    """Return a frame of at most MOST_ITEMS with the same variables, and `input` on top."""
    frame = ["" if name == "input" else name for name in stack[: -1 if stack[-1] == "input" else None]]
    while len(frame) >= MOST_ITEMS:
        if name := frame.pop():
            frame[len(frame) - 1 - frame[::-1].index("")] = name
    return [*frame, "input"]


def _start(launch: int, image_at: int) -> Program:
    """Return the code that fills memory from the image and the header."""
    program: Program = [OUTPUT, image_at, 0, "CODECOPY", 0, "CALLDATALOAD"]
    for market in range(MARKET_COUNT):
        program += ["DUP1", market, "BYTE", TOKENS + 32 * market + PRICE_BYTE, "MSTORE8"]
    program += [232 - 8 * MARKET_COUNT, "SHR", 2**24 - 1, "AND", launch, "ADD", NOW, "MSTORE"]
    return [":start", *program, "CALLDATASIZE", CHUNK, "MSTORE", 0, "@refill", "JUMP"]


def _assemble(piece: Program, design: Design, places: dict[str, int]) -> bytes:
    """Return a piece's code, in which "table name" pushes the addresses of that block's successors."""

    def table(name: str) -> bytes:
        targets = b"".join(places[target].to_bytes(2) for target in reversed(design.blocks[name].then))
        return bytes([PUSH0 + len(targets)]) + targets

    return b"".join(
        table(item[6:]) if isinstance(item, str) and item.startswith("table ") else assemble([item], known=places)
        for item in piece
    )


def decoder(design: Design, launch: int, image: bytes, end: int) -> bytes | None:
    """Return the code and the image of memory in `end` bytes, or None if they do not fit."""
    image_at = end - IMAGE_BYTES
    pieces = Linker(design).pieces() | {"first": _FIRST, "end": _END, "start": _start(launch, image_at)}
    places = dict.fromkeys([*design.blocks, "refill", "start"], 0)
    sizes = {name: len(_assemble(piece, design, places)) for name, piece in pieces.items()}
    slotted = ["first", "end", *(head.name for head in design.heads)]
    starts = {name: SLOT_BYTES * slot for slot, name in enumerate(slotted)}
    gaps = [[starts[name] + sizes[name], starts[name] + SLOT_BYTES] for name in slotted]
    gaps[-1][1] = image_at
    for name in sorted(pieces.keys() - starts, key=lambda name: (-sizes[name], name)):
        gap = next((gap for gap in gaps if gap[1] - gap[0] >= sizes[name]), None)
        if gap is None:
            return None
        starts[name] = gap[0]
        gap[0] += sizes[name]
    for name, piece in pieces.items():
        for index, item in enumerate(piece):
            if isinstance(item, str) and item.startswith(":"):
                places[item[1:]] = starts[name] + len(_assemble(piece[:index], design, places))
    code = bytearray(image_at)
    for name, piece in pieces.items():
        code[starts[name] : starts[name] + sizes[name]] = _assemble(piece, design, places)
    jumps = [0] * BODY_SLOTS
    for body in design.bodies:
        value, modulus = design.digits[body.name].opcode
        jumps[value::modulus] = [places[body.name]] * (BODY_SLOTS // modulus)
    return bytes(code) + b"".join(jump.to_bytes(2) for jump in jumps) + image
