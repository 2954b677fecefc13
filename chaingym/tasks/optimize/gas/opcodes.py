"""The instructions that a contract may run: all of Prague's that compute, or use its own memory and storage."""

from typing import NamedTuple


class Opcode(NamedTuple):
    """An instruction. `python` is its meaning, where {0} is the top of the stack and `call` is an `evm.Call`."""

    byte: int
    gas: int  # the fixed part
    takes: int
    gives: int
    python: str


PUSH0, DUP1, SWAP1, JUMPDEST = 0x5F, 0x80, 0x90, 0x5B

OPCODES = {
    "STOP": Opcode(0x00, 0, 0, 0, "return b''"),
    "ADD": Opcode(0x01, 3, 2, 1, "({0} + {1}) & MAX"),
    "MUL": Opcode(0x02, 5, 2, 1, "({0} * {1}) & MAX"),
    "SUB": Opcode(0x03, 3, 2, 1, "({0} - {1}) & MAX"),
    "DIV": Opcode(0x04, 5, 2, 1, "{0} // {1} if {1} else 0"),
    "SDIV": Opcode(0x05, 5, 2, 1, "signed_division({0}, {1})"),
    "MOD": Opcode(0x06, 5, 2, 1, "{0} % {1} if {1} else 0"),
    "SMOD": Opcode(0x07, 5, 2, 1, "({0} - {1} * signed_division({0}, {1})) & MAX if {1} else 0"),
    "ADDMOD": Opcode(0x08, 8, 3, 1, "({0} + {1}) % {2} if {2} else 0"),
    "MULMOD": Opcode(0x09, 8, 3, 1, "({0} * {1}) % {2} if {2} else 0"),
    "EXP": Opcode(0x0A, 10, 2, 1, "call.power({0}, {1})"),
    "SIGNEXTEND": Opcode(0x0B, 5, 2, 1, "signed({1}, 8 * min({0}, 31) + 8) & MAX"),
    "LT": Opcode(0x10, 3, 2, 1, "1 if {0} < {1} else 0"),
    "GT": Opcode(0x11, 3, 2, 1, "1 if {0} > {1} else 0"),
    "SLT": Opcode(0x12, 3, 2, 1, "1 if signed({0}) < signed({1}) else 0"),
    "SGT": Opcode(0x13, 3, 2, 1, "1 if signed({0}) > signed({1}) else 0"),
    "EQ": Opcode(0x14, 3, 2, 1, "1 if {0} == {1} else 0"),
    "ISZERO": Opcode(0x15, 3, 1, 1, "0 if {0} else 1"),
    "AND": Opcode(0x16, 3, 2, 1, "{0} & {1}"),
    "OR": Opcode(0x17, 3, 2, 1, "{0} | {1}"),
    "XOR": Opcode(0x18, 3, 2, 1, "{0} ^ {1}"),
    "NOT": Opcode(0x19, 3, 1, 1, "{0} ^ MAX"),
    "BYTE": Opcode(0x1A, 3, 2, 1, "({1} >> (248 - 8 * {0})) & 255 if {0} < 32 else 0"),
    "SHL": Opcode(0x1B, 3, 2, 1, "({1} << {0}) & MAX if {0} < 256 else 0"),
    "SHR": Opcode(0x1C, 3, 2, 1, "{1} >> {0} if {0} < 256 else 0"),
    "SAR": Opcode(0x1D, 3, 2, 1, "(signed({1}) >> min({0}, 256)) & MAX"),
    "KECCAK256": Opcode(0x20, 30, 2, 1, "call.hash({0}, {1})"),
    "CALLVALUE": Opcode(0x34, 2, 0, 1, "0"),
    "CALLDATALOAD": Opcode(0x35, 3, 1, 1, "int.from_bytes(call.data[{0} : {0} + 32].ljust(32, bytes(1)))"),
    "CALLDATASIZE": Opcode(0x36, 2, 0, 1, "len(call.data)"),
    "CALLDATACOPY": Opcode(0x37, 3, 3, 0, "call.copy({0}, call.data, {1}, {2})"),
    "CODESIZE": Opcode(0x38, 2, 0, 1, "len(call.code)"),
    "CODECOPY": Opcode(0x39, 3, 3, 0, "call.copy({0}, call.code, {1}, {2})"),
    "RETURNDATASIZE": Opcode(0x3D, 2, 0, 1, "0"),
    "POP": Opcode(0x50, 2, 1, 0, "pass"),
    "MLOAD": Opcode(0x51, 3, 1, 1, "int.from_bytes(call.read({0}, 32))"),
    "MSTORE": Opcode(0x52, 3, 2, 0, "call.write({0}, {1}.to_bytes(32))"),
    "MSTORE8": Opcode(0x53, 3, 2, 0, "call.write({0}, ({1} & 255).to_bytes(1))"),
    "SLOAD": Opcode(0x54, 0, 1, 1, "call.load({0})"),
    "SSTORE": Opcode(0x55, 0, 2, 0, "call.store({0}, {1})"),
    "JUMP": Opcode(0x56, 8, 1, 0, "return {0} if {0} in destinations else fail('an invalid jump')"),
    "JUMPI": Opcode(0x57, 10, 2, 0, "if {1}: return {0} if {0} in destinations else fail('an invalid jump')"),
    "PC": Opcode(0x58, 2, 0, 1, "{pc}"),
    "MSIZE": Opcode(0x59, 2, 0, 1, "len(call.memory)"),
    "JUMPDEST": Opcode(JUMPDEST, 1, 0, 0, "pass"),
    "TLOAD": Opcode(0x5C, 100, 1, 1, "call.transient.get({0}, 0)"),
    "TSTORE": Opcode(0x5D, 100, 2, 0, "call.transient[{0}] = {1}"),
    "MCOPY": Opcode(0x5E, 3, 3, 0, "call.copy({0}, call.read({1}, {2}), 0, {2})"),
    "RETURN": Opcode(0xF3, 0, 2, 0, "return bytes(call.read({0}, {1}))"),
    "REVERT": Opcode(0xFD, 0, 2, 0, "fail('REVERT')"),
}
