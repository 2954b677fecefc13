"""An EVM for one contract that can see nothing but its calldata and its storage. It charges Prague's gas.

Each stretch of code is turned into a Python function when it is first reached, so that many cases can be tried.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from Crypto.Hash import keccak as _keccak

from .opcodes import DUP1, JUMPDEST, OPCODES, PUSH0, SWAP1

MAX = 2**256 - 1
MAX_STACK = 1024
BASE_GAS = 21_000
HASH_WORK = 400  # A hash takes as long here as this much other gas.

_BY_BYTE = {opcode.byte: opcode for opcode in OPCODES.values()}
_LAST_IN_BLOCK = {OPCODES[name].byte for name in ("STOP", "JUMP", "JUMPI", "RETURN", "REVERT")}


class Failed(Exception):
    """The call reverted, or halted for another reason."""


class Result(NamedTuple):
    """How a call ended."""

    output: bytes | None  # None if it failed
    gas: int  # what a transaction pays after its refund, without the 21,000 and the price of its calldata
    cause: str = ""  # of a failure


def keccak(data: bytes) -> bytes:
    """Return Ethereum's hash of `data`."""
    return _keccak.new(data=data, digest_bits=256).digest()


def fail(cause: str) -> NoReturn:
    """End the call as a failure."""
    raise Failed(cause)


def signed(word: int, bits: int = 256) -> int:
    """Read the low bits of a word in two's complement."""
    sign = 1 << (bits - 1)
    return (word & (sign - 1)) - (word & sign)


def signed_division(a: int, b: int) -> int:
    """Divide as SDIV does, rounding towards zero."""
    a, b = signed(a), signed(b)
    quotient = abs(a) // abs(b) if b else 0
    return (quotient if (a < 0) == (b < 0) else -quotient) & MAX


class Call:
    """One transaction under way. Its methods charge the gas that depends on an instruction's operands."""

    def __init__(self, code: bytes, data: bytes, storage: dict[int, int], limit: int) -> None:
        self.code, self.data, self.storage, self.limit = code, data, storage, limit
        self.memory = bytearray()
        self.transient: dict[int, int] = {}
        self.warm: dict[int, int] = {}  # the present value of each slot that was touched
        self.gas = self.storage_gas = self.refund = self.hashes = 0

    def charge(self, gas: int) -> None:
        self.gas += gas
        if self.gas > self.limit:
            fail("out of gas")

    def _expand(self, end: int) -> None:
        old, new = len(self.memory) // 32, (end + 31) // 32
        self.charge(3 * (new - old) + new * new // 512 - old * old // 512)
        self.memory += bytes(32 * (new - old))

    def read(self, at: int, size: int) -> bytearray:
        if size and at + size > len(self.memory):
            self._expand(at + size)
        return self.memory[at : at + size]

    def write(self, at: int, data: bytes) -> None:
        if data and at + len(data) > len(self.memory):
            self._expand(at + len(data))
        self.memory[at : at + len(data)] = data

    def copy(self, to: int, source: bytes, at: int, size: int) -> None:
        self.charge(3 * ((size + 31) // 32))
        self.write(to, source[at : at + size].ljust(size, b"\0"))

    def power(self, base: int, exponent: int) -> int:
        self.charge(50 * ((exponent.bit_length() + 7) // 8))
        return pow(base, exponent, MAX + 1)

    def hash(self, at: int, size: int) -> int:
        self.charge(6 * ((size + 31) // 32))
        self.hashes += 1
        return int.from_bytes(keccak(bytes(self.read(at, size))))

    def _touch(self, slot: int, if_warm: int) -> int:
        """Charge for reaching a slot, and return its value."""
        self._charge_storage(if_warm if slot in self.warm else 2100)
        return self.warm.setdefault(slot, self.storage.get(slot, 0))

    def _charge_storage(self, gas: int) -> None:
        self.storage_gas += gas
        self.charge(gas)

    def load(self, slot: int) -> int:
        return self._touch(slot, 100)

    def store(self, slot: int, new: int) -> None:
        """Write a slot, at the prices of EIP-2200, EIP-2929 and EIP-3529."""
        original, current = self.storage.get(slot, 0), self._touch(slot, 0)
        first_write = 2900 if original else 20_000
        self._charge_storage(first_write if original == current != new else 100)
        if new != current:
            if original:
                self.refund += 4800 * ((new == 0) - (current == 0))
            if new == original:
                self.refund += first_write - 100
        self.warm[slot] = new


class _Block(NamedTuple):
    run: Callable[[list[int], Call], int | bytes]  # returns where to go next, or the call's output
    gas: int
    needs: int  # items on the stack
    room: int  # the most items that the stack may hold on entry


class Contract:
    """Deployed runtime code. `work` adds up what its calls have cost to simulate, in gas."""

    def __init__(self, code: bytes, gas_limit: int) -> None:
        self.code, self.gas_limit = code, gas_limit
        self.storage: dict[int, int] = {}
        self.work = 0
        self._blocks: dict[int, _Block] = {}
        destinations, pc = set(), 0
        while pc < len(code):
            if code[pc] == JUMPDEST:
                destinations.add(pc)
            pc += 1 + (code[pc] - PUSH0 if PUSH0 <= code[pc] < DUP1 else 0)
        self._names: dict[str, Any] = {"destinations": destinations, "MAX": MAX, "fail": fail}
        self._names |= {"signed": signed, "signed_division": signed_division}

    def call(self, data: bytes) -> Result:
        """Run one transaction, in which every slot starts cold."""
        call = Call(self.code, data, self.storage, self.gas_limit)
        try:
            output = self._run(call)
        except Failed as failure:
            return Result(None, min(call.gas, call.limit), str(failure))
        finally:
            self.work += min(call.gas, call.limit) - call.storage_gas + HASH_WORK * call.hashes
        self.storage.update(call.warm)
        if call.refund:
            fixed = BASE_GAS + 16 * len(data) - 12 * data.count(0)
            call.gas -= min(call.refund, (fixed + call.gas) // 5)
        return Result(output, call.gas)

    def _run(self, call: Call) -> bytes:
        stack: list[int] = []
        step: int | bytes = 0
        while isinstance(step, int):
            run, gas, needs, room = self._blocks.get(step) or self._translate(step)
            call.charge(gas)
            if not needs <= len(stack) <= room:
                fail("a stack underflow or overflow")
            step = run(stack, call)
        return step

    def _translate(self, start: int) -> _Block:
        """Turn the code from `start` to the next jump into a function, in which stack items are local variables."""
        lines: list[str] = []
        top: list[str] = []  # the names of the items that are not in the list `stack`
        pc, gas, needs, growth, ending = start, 0, 0, 0, ""

        def reach(depth: int) -> None:
            nonlocal needs
            while len(top) < depth:
                needs += 1
                lines.append(f"old{needs} = stack.pop()")
                top.insert(0, f"old{needs}")

        while not ending:
            byte = self.code[pc] if pc < len(self.code) else 0
            if byte == JUMPDEST and gas > 20:  # Otherwise much code could be translated many times.
                ending = "pass"
                break
            if PUSH0 <= byte < DUP1:
                size = byte - PUSH0
                top.append(f"({int.from_bytes(self.code[pc + 1 : pc + 1 + size].ljust(size, bytes(1)))})")
                gas += 3 if size else 2
                pc += size
            elif DUP1 <= byte < SWAP1:
                reach(byte - DUP1 + 1)
                top.append(top[DUP1 - byte - 1])
                gas += 3
            elif SWAP1 <= byte < SWAP1 + 16:
                depth = byte - SWAP1 + 2
                reach(depth)
                top[-1], top[-depth] = top[-depth], top[-1]
                gas += 3
            elif byte in _BY_BYTE:
                opcode = _BY_BYTE[byte]
                reach(opcode.takes)
                python = opcode.python.format(*[top.pop() for _ in range(opcode.takes)], pc=pc)
                gas += opcode.gas
                if byte in _LAST_IN_BLOCK:
                    ending = python
                elif opcode.gives:
                    lines.append(f"new{pc} = {python}")
                    top.append(f"new{pc}")
                else:
                    lines.append(python)
            else:
                ending = f"fail('the instruction {byte:#04x}, which is invalid or not allowed')"
            growth = max(growth, len(top) - needs)
            pc += 1
        lines += [f"stack += [{', '.join(top)}]" if top else "pass", ending, f"return {pc}"]
        # The text holds only our own templates and numbers, whatever the code is.
        exec("def block(stack, call):\n " + "\n ".join(lines), self._names)
        self._blocks[start] = _Block(self._names["block"], gas, needs, MAX_STACK - growth)
        return self._blocks[start]
