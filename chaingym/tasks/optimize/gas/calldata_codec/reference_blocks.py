"""The blocks of which the reference's codec is made, and the digits that stand for them.

A block is written once, in Python's syntax with the EVM's arithmetic, and is compiled into both programs. `mem[a]` and
`calldata[a]` are words of memory and of the encoding, `write` appends words to the output, and `end` is its end.

The encoding is a few large numbers of mixed radix. A block takes the lowest digit, whose radix is the product of
coprime moduli. So each of its fields is a remainder of the whole number, and one division moves on to the next digit.
The division leaves a few bits of junk below that digit, so that a mask alone makes an address of its opcode.

Only the encoder solves for fields, so only their expressions may use the functions in reference_encoder.yul. Of those,
`new(j)` is the true word that lies j words after the end of the output.
"""

import ast
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from math import gcd, prod
from typing import NamedTuple

Fields = dict[str, tuple[int, str]]  # each one's number of values, and how the encoder finds its value

HEAD, BODY = "head", "body"  # successors that stand for whichever head or body the next digit names
HEAD_SLOTS, BODY_SLOTS = 32, 64
JUNK_BITS, BODY_JUNK_BITS = 6, 1


@dataclass(frozen=True)
class Block:
    """Statements, and the blocks that may follow them. `choice` gives the index of the one that does."""

    name: str
    code: str = ""
    fields: Fields = field(default_factory=dict)
    then: tuple[str, ...] = (HEAD,)
    choice: str = ""
    share: float = 0  # A body has this: about how often it is used in a thousand calls.
    function: str = ""  # The encoder tries a body on the calls of this function that meet the condition `when`.
    when: str = "1"


class Opcode(NamedTuple):
    """The remainder by which a digit names a block."""

    value: int = 0
    modulus: int = 1


class Digit:
    """The digit that a block takes. If it is only a few bits, they are read from the junk that they become."""

    def __init__(self, block: Block, opcode: Opcode) -> None:
        counts = tuple(count for count, _ in block.fields.values())
        self.opcode = opcode
        self.is_binary = opcode.modulus == 1 and 2**JUNK_BITS % prod(counts) == 0
        self.moduli = dict(zip(block.fields, counts if self.is_binary else _coprime(counts, 2), strict=True))
        self.radix = opcode.modulus * prod(self.moduli.values())
        self.scale = 1 << (BODY_JUNK_BITS if block.share else JUNK_BITS)
        self.divisor = self.radix * self.scale >> (BODY_JUNK_BITS if block.then == (BODY,) else JUNK_BITS)

    def weight(self, name: str) -> int:
        """Return what the digit gains for each unit of a field."""
        if self.is_binary:
            return prod(self.moduli[other] for other in takewhile(name.__ne__, self.moduli))
        others = self.radix // self.moduli[name]
        return others * pow(others * self.scale, -1, self.moduli[name])

    def junk_weight(self) -> int:
        """Return what the digit gains for each unit of junk, which would otherwise add to every remainder."""
        return 0 if self.is_binary else -sum(map(self.weight, self.moduli)) % self.radix

    def base(self) -> int:
        """Return the digit when the fields and the junk are 0."""
        others = self.radix // self.opcode.modulus
        return self.opcode.value * others * pow(others, -1, self.opcode.modulus)


@cache
def _coprime(counts: tuple[int, ...], taken: int) -> tuple[int, ...]:
    """Return moduli of the least product that hold these counts, and share no factor with each other or `taken`."""
    if not counts:
        return ()
    options = [it for it in range(counts[0], counts[0] + 30) if gcd(it, taken) == 1][:4]
    return min(((it, *_coprime(counts[1:], taken * it)) for it in options), key=prod)


def prefix_code(bodies: list[Block]) -> dict[str, Opcode]:
    """Give each body an opcode that has as many of the slots as its share is worth, and bits enough for the junk."""
    slots, shares = {body.name: 1 for body in bodies}, {body.name: body.share for body in bodies}
    most = {it.name: BODY_SLOTS >> (1 if it.then == (BODY,) else JUNK_BITS - BODY_JUNK_BITS) for it in bodies}
    while True:
        spare = BODY_SLOTS - sum(slots.values())
        growing = [name for name, count in slots.items() if count < most[name] and count <= spare]
        if not growing:
            break
        slots[max(growing, key=lambda name: shares[name] / slots[name])] *= 2
    free, opcodes = set(range(BODY_SLOTS)), {}
    for name in sorted(slots, key=lambda name: -slots[name]):
        opcodes[name] = Opcode(min(free), BODY_SLOTS // slots[name])
        free -= set(range(min(free), BODY_SLOTS, opcodes[name].modulus))
    return opcodes


class Design:
    """All the blocks, each after one that leads to it, and their digits. The first two slots are the decoder's own."""

    def __init__(self, heads: list[Block], others: list[Block]) -> None:
        self.heads, self.blocks = heads, {block.name: block for block in heads + others}
        self.bodies = [block for block in others if block.share]
        opcodes = prefix_code(self.bodies)
        opcodes |= {head.name: Opcode(slot, HEAD_SLOTS) for slot, head in enumerate(heads, 2)}
        self.digits = {name: Digit(block, opcodes.get(name, Opcode())) for name, block in self.blocks.items()}


def parse(expression: str) -> ast.expr:
    """Return the tree of an expression."""
    return ast.parse(expression, mode="eval").body
