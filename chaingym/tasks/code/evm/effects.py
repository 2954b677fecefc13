"""Decides from a contract's bytecode whether a call can change state.

An ABI cannot tell: Solidity lets a `view` function reach code that writes, and a function that is not marked `view`
may write nothing. So we follow every path of the call, and keep track of the few values that say where a jump goes:
constants, and what the dispatcher computes from the selector. Every other value is unknown, which is `None`.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

MAX_STEPS = 3_000_000  # for one contract, after which its calls count as changing state
MAX_DEPTH = 64  # of libraries that call each other, beyond which a call counts as changing state
_WORD = 2**256

STOP, LT, GT, ISZERO, AND, CALLDATALOAD, CALLDATASIZE, CODECOPY = 0x00, 0x10, 0x11, 0x15, 0x16, 0x35, 0x36, 0x39
MLOAD, JUMP, JUMPI, JUMPDEST, PUSH0, PUSH32, DUP1, SWAP1, LOG0 = 0x51, 0x56, 0x57, 0x5B, 0x5F, 0x7F, 0x80, 0x90, 0xA0
RETURN, DELEGATECALL, SELFDESTRUCT = 0xF3, 0xF4, 0xFF

# SSTORE, TSTORE, the logs, CREATE, CALL, CALLCODE, DELEGATECALL and CREATE2.
_CHANGES_STATE = {0x55, 0x5D, *range(0xA0, 0xA5), 0xF0, 0xF1, 0xF2, 0xF4, 0xF5}
# The copies, MSTORE, MSTORE8 and the calls.
_WRITES_MEMORY = {0x37, 0x39, 0x3C, 0x3E, 0x5E, 0x52, 0x53, 0xF1, 0xF2, 0xF4, 0xFA}
# By how many values they pop and push. An opcode that is neither here nor handled by name reverts.
_SHAPES = {
    (0, 1): [0x30, 0x32, 0x33, 0x34, 0x36, 0x38, 0x3A, 0x3D, *range(0x41, 0x49), 0x4A, 0x58, 0x59, 0x5A],
    (1, 0): [0x50],
    (1, 1): [0x15, 0x19, 0x31, 0x35, 0x3B, 0x3F, 0x40, 0x49, 0x51, 0x54, 0x5C],
    (2, 0): [0x52, 0x53, 0x55, 0x5D, 0xA0],
    (2, 1): [*range(0x01, 0x08), 0x0A, 0x0B, *range(0x10, 0x15), 0x16, 0x17, 0x18, *range(0x1A, 0x1E), 0x20],
    (3, 0): [0x37, 0x39, 0x3E, 0x5E, 0xA1],
    (3, 1): [0x08, 0x09, 0xF0],
    (4, 0): [0x3C, 0xA2],
    (4, 1): [0xF5],
    (5, 0): [0xA3],
    (6, 0): [0xA4],
    (6, 1): [0xF4, 0xFA],
    (7, 1): [0xF1, 0xF2],
}
_SHAPE = {opcode: shape for shape, opcodes in _SHAPES.items() for opcode in opcodes}
# What the dispatchers of solc and Vyper compute with.
_ARITHMETIC: dict[int, Callable[..., int]] = {
    0x01: lambda a, b: a + b,
    0x02: lambda a, b: a * b,
    0x03: lambda a, b: a - b,
    0x06: lambda a, b: a % b if b else 0,
    0x10: lambda a, b: int(a < b),
    0x11: lambda a, b: int(a > b),
    0x14: lambda a, b: int(a == b),
    0x15: lambda a: int(a == 0),
    0x16: lambda a, b: a & b,
    0x17: lambda a, b: a | b,
    0x18: lambda a, b: a ^ b,
    0x1B: lambda shift, a: a << min(shift, 256),
    0x1C: lambda shift, a: a >> shift,
}


class _Dispatched(int):
    """A value that follows from the selector. Only these are computed with, so that no loop is unrolled."""


class _AtLeast(NamedTuple):
    """The size of calldata that is not empty."""

    least: int


_Value = int | _AtLeast | None


@dataclass
class _Path:
    """Where one way through the code has got to."""

    pc: int
    stack: list[_Value]
    changed: bool
    selector: int | None  # until the dispatcher has read it
    depth: int  # how many library calls led here
    scratch: int | None = 0  # the first word of memory, where Vyper reads its jump table


class Bytecode:
    """Runtime code, and the libraries that it is linked to, by address."""

    def __init__(self, code: bytes, libraries: Mapping[int, "Bytecode"] | None = None) -> None:
        self._code = code
        self._libraries = {} if libraries is None else libraries
        self._verdicts: dict[tuple[int | None, int, bool], bool] = {}
        self._destinations: set[int] = set()
        self._steps = 0
        pc = 0
        while pc < len(code):
            if code[pc] == JUMPDEST:
                self._destinations.add(pc)
            pc += 1 + (code[pc] - PUSH0 if PUSH0 < code[pc] <= PUSH32 else 0)

    def can_change_state(
        self, selector: int | None, least_size: int = 4, payable: bool = False, depth: int = 0
    ) -> bool:
        """Whether a call can write, log, create, call out or keep ether, and then succeed.

        Without a `selector`, the answer covers every function. A `least_size` of 0 stands for empty calldata.
        `depth` is the number of library calls that led to this one.
        """
        if depth > MAX_DEPTH:
            return True
        call = selector, least_size, payable
        if call not in self._verdicts:
            self._verdicts[call] = True  # which stands if libraries call each other in a circle
            size = _AtLeast(least_size) if least_size else _Dispatched(0)
            start = _Path(0, [], payable, selector, depth)
            self._verdicts[call] = self._search(start, None if selector is None else size)
        return self._verdicts[call]

    def _search(self, start: _Path, size: _Value) -> bool:
        waiting = [start]
        seen: set[Hashable] = set()
        while waiting:
            path = waiting.pop()
            while True:
                self._steps += 1
                opcode = self._code[path.pc] if path.pc < len(self._code) else STOP
                stack = path.stack
                if self._steps > MAX_STEPS or opcode == SELFDESTRUCT or (opcode in (STOP, RETURN) and path.changed):
                    return True
                if opcode == JUMPDEST:
                    state = self._summary(path)
                    if state in seen:
                        break
                    seen.add(state)
                    path.pc += 1
                elif opcode in (JUMP, JUMPI):
                    if len(stack) < (1 if opcode == JUMP else 2):
                        break
                    target = stack.pop()
                    condition = 1 if opcode == JUMP else stack.pop()
                    if condition != 0:
                        if not isinstance(target, int):
                            return True  # a function pointer from storage or memory could lead anywhere
                        if target in self._destinations:
                            waiting.append(replace(path, pc=int(target), stack=list(stack)))
                    if condition not in (0, None):
                        break
                    path.pc += 1
                elif not self._step(path, opcode, size):
                    break
        return False

    def _summary(self, path: _Path) -> Hashable:
        """Forget the small constants, such as counters, and return what sets this path apart from others."""
        for place, value in enumerate(path.stack):
            if type(value) is int and value < 2**16 and value not in self._destinations:
                path.stack[place] = None
        # Below the reach of DUP and SWAP each value counts once, so a recursive function has finitely many states.
        near, far = tuple(path.stack[-17:]), tuple(dict.fromkeys(path.stack[:-17]))
        return path.pc, path.changed, path.selector, path.scratch, near, far

    def _step(self, path: _Path, opcode: int, size: _Value) -> bool:
        """Run one instruction that does not jump, and return whether the path goes on."""
        stack = path.stack
        path.pc += 1
        if PUSH0 <= opcode <= PUSH32:
            end = path.pc + opcode - PUSH0
            value = int.from_bytes(self._code[path.pc : end])
            is_immutable = opcode == PUSH32 and value == 0  # the constructor fills it in
            stack.append(None if is_immutable else value)
            path.pc = end
        elif DUP1 <= opcode < SWAP1 and len(stack) > opcode - DUP1:
            stack.append(stack[DUP1 - opcode - 1])
        elif SWAP1 <= opcode < LOG0 and len(stack) > opcode - SWAP1 + 1:
            other = SWAP1 - opcode - 2
            stack[-1], stack[other] = stack[other], stack[-1]
        elif opcode in _SHAPE and len(stack) >= _SHAPE[opcode][0]:
            pops, pushes = _SHAPE[opcode]
            operands = [stack.pop() for _ in range(pops)]
            if opcode in _CHANGES_STATE and not (opcode == DELEGATECALL and self._only_reads(operands[1], path)):
                path.changed = True
            if opcode in _WRITES_MEMORY:
                path.scratch = self._copied(path.scratch, operands) if opcode == CODECOPY else None
            if pushes:
                stack.append(size if opcode == CALLDATASIZE else _result(path, opcode, operands))
        else:
            return False
        return True

    def _only_reads(self, address: _Value, path: _Path) -> bool:
        """Whether a DELEGATECALL is solc's call of a library function that changes nothing."""
        if not isinstance(address, int) or address not in self._libraries or len(path.stack) < 2:
            return False
        selector = path.stack[-2]  # solc keeps it here, under the end of the calldata
        known = selector if isinstance(selector, int) else None
        return not self._libraries[address].can_change_state(known, depth=path.depth + 1)

    def _copied(self, scratch: int | None, operands: list[_Value]) -> int | None:
        """The first word of memory after a CODECOPY."""
        place, offset, length = operands
        if not (isinstance(place, int) and isinstance(offset, int) and isinstance(length, int)) or scratch is None:
            return None
        if place + length != 32 or offset + length > len(self._code):
            return None
        return int.from_bytes(scratch.to_bytes(32)[:place] + self._code[offset : offset + length])


def _result(path: _Path, opcode: int, operands: list[_Value]) -> _Value:
    """The value that an instruction pushes, if we know it."""
    if opcode == CALLDATALOAD and operands == [0] and path.selector is not None:
        selector, path.selector = path.selector, None  # Later reads are a fallback's, and may find anything.
        return _Dispatched(selector << 224)
    if opcode == MLOAD and operands == [0] and path.scratch is not None:
        return _Dispatched(path.scratch)
    if opcode in (LT, GT):
        lower, higher = operands if opcode == LT else operands[::-1]
        if isinstance(lower, _AtLeast) and isinstance(higher, int) and lower.least >= higher:
            return _Dispatched(0)
        if isinstance(higher, _AtLeast) and isinstance(lower, int) and higher.least > lower:
            return _Dispatched(1)
    if opcode == ISZERO and isinstance(operands[0], _AtLeast):
        return _Dispatched(0)
    if opcode not in _ARITHMETIC or not all(isinstance(operand, int) for operand in operands):
        return None
    value = _ARITHMETIC[opcode](*operands) % _WORD
    if any(isinstance(operand, _Dispatched) for operand in operands):
        return _Dispatched(value)
    return value if opcode == AND else None  # solc masks the address of an internal function before it jumps there
