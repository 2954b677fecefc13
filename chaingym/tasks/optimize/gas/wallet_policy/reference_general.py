"""The code that decides any call, by matching all the rules at once with a bit for each."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from ..assembler import Program, gas_of
from .reference_space import Axis, axes_of
from .spec import MOST, WalletPolicy

# Places in the calldata. A load at NUMBERS joins the amount to the terms.
RECIPIENT, NUMBERS = 68, 112
BOOK_MASK = 63 * 32  # The address book is a perfect hash table of 64 words.
BIT_MODULUS = 269  # The powers of 2 in a word all differ modulo this.


def word_of(values: list[int]) -> int:
    """Return the word whose bytes, from the first, are these values."""
    return int.from_bytes(bytes(values).ljust(32, b"\0"))


class General:
    """The blocks `route`, which finds the rules for any target and selector, and `match`, which applies them."""

    def __init__(self, policy: WalletPolicy) -> None:
        self.policy, self.axes = policy, axes_of(policy)
        self.tables: dict[str, bytes] = {}
        payees = self.policy.labels["recipient"]
        self._modulus = next(n for n in count(2**16) if len({it % n & BOOK_MASK for it in payees}) == len(payees))
        book = bytearray(b"\xff" * (BOOK_MASK + 32))
        for payee, group in payees.items():
            at = payee % self._modulus & BOOK_MASK
            book[at : at + 32] = (payee << 8 | self.axes[-1].starts.index(group)).to_bytes(32)
        self.tables["book"] = bytes(book)
        self.blocks = {"route": self._route(), "match": self._match()}
        self.gas = gas_of(self.blocks["match"]) + 3 * self.blocks["match"].count("CODECOPY") + 40

    def rule_set(self, indices: Iterable[int]) -> int:
        """Return the word with a bit for each of these rules, and one for the default verdict."""
        return sum(1 << index for index in (*indices, len(self.policy.rules)))

    @property
    def group_lookup(self) -> Program:
        """Code that turns a word into its byte for the recipient's group, or 0 for a stranger. It uses memory.

        The book's entry differs from the recipient by the group's number, or else by so much that BYTE gives 0.
        """
        slot: Program = [self._modulus, RECIPIENT, "CALLDATALOAD", "MOD", BOOK_MASK, "AND", "@book", "ADD"]
        entry: Program = [32, *slot, 0, "CODECOPY", 0, "MLOAD"]
        return [*entry, RECIPIENT + 1, "CALLDATALOAD", "XOR", "BYTE"]

    def _route(self) -> Program:
        program: Program = []
        for field, at, shift in (("target", 4, 0), ("selector", 36, 224)):
            others = self._allowing_label(field, "other")
            program += [at, "CALLDATALOAD", shift, "SHR", others]
            for value, label in self.policy.labels[field].items():
                program += ["DUP2", value, "EQ", self._allowing_label(field, label) ^ others, "MUL", "XOR"]
        return [*program, "DUP3", "AND", "@match", "JUMP"]

    def _allowing_label(self, field: str, label: str) -> int:
        return self.rule_set(n for n, rule in enumerate(self.policy.rules) if label in rule.get(field, [label]))

    def _allowing(self, axis: Axis, index: int) -> int:
        return self.rule_set(n for n, rule in enumerate(self.policy.rules) if axis.allowed_by(rule) >> index & 1)

    def _allowing_flags(self, flags: list[Axis], values: int) -> int:
        rules = -1
        for bit, axis in enumerate(flags):
            rules &= self._allowing(axis, values >> bit & 1)
        return rules

    def _match(self) -> Program:
        program: Program = []

        def narrow(offset: Program, rows: int, rules: Callable[[int], int]) -> None:
            name = f"rows{len(self.tables)}"
            self.tables[name] = b"".join(rules(row).to_bytes(32) for row in range(rows))
            program.extend([32, *offset, f"@{name}", "ADD", 0, "CODECOPY", 0, "MLOAD", "AND"])

        flags = [axis for axis in self.axes if axis.field == "flags"]
        for axis in self.axes:
            if axis not in flags:
                narrow(self._row_offset(axis), len(axis.starts), partial(self._allowing, axis))
        for first in (0, 4):
            offset: Program = [NUMBERS, "CALLDATALOAD", 5 - first, "SHL", 15 * 32, "AND"]
            narrow(offset, 16, partial(self._allowing_flags, flags[first : first + 4]))
        verdicts = bytearray(BIT_MODULUS)
        for index, verdict in enumerate(self.policy.verdicts):
            verdicts[pow(2, index, BIT_MODULUS)] = verdict
        self.tables["verdicts"] = bytes(verdicts)
        lowest: Program = [BIT_MODULUS, "DUP3", "DUP1", 0, "SUB", "AND", "MOD"]
        return [*program, 1, *lowest, "@verdicts", "ADD", 63, "CODECOPY", 32, 32, "RETURN"]

    def _row_offset(self, axis: Axis) -> Program:
        """Return code that gives 32 times the class of an axis."""
        if axis.field == "recipient":
            return [word_of([32 * index for index in range(len(axis.starts))]), *self.group_lookup]
        last_byte = NUMBERS - axis.shift // 8  # A load here ends with the number.
        if axis.is_dense:
            return [last_byte + 1, "CALLDATALOAD", 3, "SHR", 7 * 32, "AND"]
        value: Program = [last_byte, "CALLDATALOAD"]
        if axis.field != "amount":
            value += [2**axis.bits - 1, "AND"]
        if MOST[axis.field] < 32:
            offsets = bytes(32 * (sum(start <= it for start in axis.starts) - 1) for it in range(32))
            return [int.from_bytes(offsets), *value, "BYTE"]
        # A copy of the number is compared with each limit, and the remainder counts the limits that it reaches.
        width = axis.bits
        lanes = [width * index for index in range(len(axis.starts) - 1)]
        top = 1 << axis.bits - 1
        addend = sum(top - start << lane for start, lane in zip(axis.starts[1:], lanes, strict=True))
        copies = sum(1 << lane for lane in lanes)
        reached: Program = [*value, copies, "MUL", addend, "ADD", copies * top, "AND"]
        return [2**width - 1, *reached, axis.bits - 6, "SHR", "MOD"]
