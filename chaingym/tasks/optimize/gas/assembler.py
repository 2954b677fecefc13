"""The assembler that the reference solutions share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .opcodes import DUP1, OPCODES, PUSH0, SWAP1
from .trial import DELIVERABLE

# A number is pushed, and a name is an instruction. ":name" is a JUMPDEST, and "@name" pushes its address.
Program = list[int | str]

RETURN_TOP: Program = [0, "MSTORE", "MSIZE", 0, "RETURN"]  # for code that has used no other memory

_BYTES = {name: opcode.byte for name, opcode in OPCODES.items()}
_BYTES |= {f"DUP{n + 1}": DUP1 + n for n in range(16)} | {f"SWAP{n + 1}": SWAP1 + n for n in range(16)}
_GAS = {name: opcode.gas for name, opcode in OPCODES.items()}


def assemble(program: Sequence[int | str], origin: int = 0, known: Mapping[str, int] | None = None) -> bytes:
    """Return the code of a program that will start at `origin`. `known` gives the addresses of labels outside it."""
    code = bytearray()
    labels = dict(known or {})
    uses: dict[int, str] = {}
    for item in program:
        if isinstance(item, int):
            word = item % 2**256
            size = (word.bit_length() + 7) // 8
            code += bytes([PUSH0 + size]) + word.to_bytes(size)
        elif item.startswith(":"):
            labels[item[1:]] = origin + len(code)
            code.append(_BYTES["JUMPDEST"])
        elif item.startswith("@"):
            uses[len(code) + 1] = item[1:]
            code += bytes([PUSH0 + 2, 0, 0])
        else:
            code.append(_BYTES[item])
    for at, label in uses.items():
        code[at : at + 2] = labels[label].to_bytes(2)
    return bytes(code)


def parse(text: str) -> Program:
    """Return the program whose items are the words of a text."""
    return [int(word) if word.lstrip("-").isdecimal() else word for word in text.split()]


def gas_of(program: Sequence[int | str]) -> int:
    """Return the fixed gas of running each instruction once."""
    return sum(2 if item == 0 else _GAS.get(item, 3) if isinstance(item, str) else 3 for item in program)


def deliver(code: bytes) -> None:
    """Write the deliverable."""
    Path(DELIVERABLE).write_text(code.hex())
