"""Compiles a policy to Solidity, by running it once on symbols.

The contract works in fixed point, and loops over the pools once more for each sum over them that it must wait for.
What is the same for all pools is computed between the loops.
A word holds eight numbers of the memo, or eight weights of a network, which one multiplication then applies.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from chaingym.tasks.optimize.strategy.learning.policy import LANES, Notes, PoolPolicy
from chaingym.tasks.optimize.strategy.simulator import Array

ONE = 2**16
WEIGHT_BITS = 8
FACTOR_BITS = 24
SIGNS = sum(2**31 << 32 * lane for lane in range(LANES))  # Added to a word, it keeps its lanes from borrowing.

_OPERATIONS = {
    np.add: "add({0}, {1})",
    np.subtract: "sub({0}, {1})",
    np.multiply: "sar(16, mul({0}, {1}))",
    np.divide: "sdiv(shl(16, {0}), {1})",
    np.negative: "sub(0, {0})",
    np.absolute: "mul({0}, or(sar(255, {0}), 1))",
    np.maximum: "xor({0}, mul(xor({0}, {1}), slt({0}, {1})))",
    np.minimum: "xor({0}, mul(xor({0}, {1}), sgt({0}, {1})))",
}
_COMPARISONS: dict[np.ufunc, str] = {np.less: "slt({0}, {1})", np.greater: "sgt({0}, {1})", np.equal: "eq({0}, {1})"}
_CONNECTIVES: dict[np.ufunc, str] = {np.bitwise_and: "and({0}, {1})", np.bitwise_or: "or({0}, {1})"}
_SCRATCH = re.compile(r"<\d+>")
_FROM_BIT = "shl(16, {0})"
_AGAINST_ZERO: dict[np.ufunc, str] = {np.maximum: "mul({0}, sgt({0}, 0))", np.minimum: "and({0}, sar(255, {0}))"}


class Symbol(NDArrayOperatorsMixin):
    """A Yul expression, as a template and its operands. `stage` is the first loop in which it can be computed."""

    __hash__ = object.__hash__

    def __init__(self, template: str, *operands: Any, table: Array | None = None, role: str = "plain") -> None:
        self.template = template
        self.operands = [*map(_symbol, operands)]
        self.table = table  # of a constant that differs between pools
        self.summed = role == "sum"
        self.joined = role == "join"  # of an operand for each pool
        self.stage: int = max((each.stage for each in self.operands), default=0) + self.summed
        is_by_pool = "pool" in template or table is not None or self.joined
        self.varies: bool = not self.summed and (is_by_pool or any(each.varies for each in self.operands))

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *operands: Any, **options: Any) -> "Symbol":
        if ufunc is np.divide and not isinstance(operands[1], Symbol):
            ufunc, operands = np.multiply, (operands[0], 1 / np.asarray(operands[1]))
        if ufunc is np.multiply and any(isinstance(each, int) for each in operands):
            return Symbol("mul({0}, {1})", *(each / ONE if isinstance(each, int) else each for each in operands))
        if ufunc is np.multiply and not all(isinstance(each, Symbol) for each in operands):
            return _scaled(*sorted(operands, key=lambda each: not isinstance(each, Symbol)))
        if ufunc in _COMPARISONS:
            return Symbol(_FROM_BIT, Symbol(_COMPARISONS[ufunc], *operands))
        if ufunc in _CONNECTIVES:
            return Symbol(_FROM_BIT, Symbol(_CONNECTIVES[ufunc], *map(_bit, operands)))
        if ufunc in _AGAINST_ZERO and _is_zero(operands[1]):
            return Symbol(_AGAINST_ZERO[ufunc], operands[0])
        return Symbol(_OPERATIONS[ufunc], *operands)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.concatenate:
            return Symbol(" ".join(f"{{{pool}}}" for pool in range(len(arguments[0]))), *arguments[0], role="join")
        if function is np.clip:
            return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
        if function is np.where:
            return _choice(*arguments)
        return NotImplemented

    def __getitem__(self, key: tuple[slice, slice]) -> "Symbol":
        """Return an observation or a remembered number of one pool."""
        return Symbol(self.template.replace("pool", str(32 * key[1].start)))

    def sum(self, axis: int, keepdims: bool) -> "Symbol":
        """Return the sum over the pools."""
        return Symbol("{0}", self, role="sum")

    def through(self, inputs: Sequence["Symbol"], first: Array, second: Array) -> list["Symbol"]:
        """Return a network's outputs for these inputs."""
        inputs, hidden = [*map(_symbol, inputs)], []
        for rows in np.split(first, len(first) // LANES):
            hidden += hidden_units(_layer(inputs, rows), WEIGHT_BITS)
        outputs = Symbol(f"xor({{0}}, {SIGNS % 2 ** (32 * len(second))})", _layer(hidden, second))
        return [Symbol(f"sar(232, shl({224 - 32 * lane}, {{0}}))", outputs) for lane in range(len(second))]


def _is_zero(value: object) -> bool:
    return isinstance(value, int) and value == 0


def _bit(condition: Symbol) -> Symbol:
    """Return a condition as the whole number 0 or 1."""
    return condition.operands[0] if condition.template == _FROM_BIT else Symbol("shr(16, {0})", condition)


def _choice(condition: Symbol, then: Any, otherwise: Any) -> Symbol:
    """Choose without a jump, in the form that names a computed value least often."""
    bit = _bit(condition)
    if _is_zero(otherwise):
        return Symbol(_FROM_BIT, bit) if isinstance(then, int) and then == 1 else Symbol("mul({1}, {0})", bit, then)
    if _is_zero(then):
        return Symbol("mul({1}, iszero({0}))", bit, otherwise)
    if isinstance(otherwise, Symbol) and not isinstance(then, Symbol):
        return Symbol("xor({1}, mul(xor({1}, {2}), iszero({0})))", bit, then, otherwise)
    return Symbol("xor({2}, mul(xor({1}, {2}), {0}))", bit, then, otherwise)


def _symbol(value: Symbol | float | Array) -> Symbol:
    if isinstance(value, Symbol):
        return value
    fixed = np.rint(np.asarray(value, float) * ONE).astype(np.int64)
    if fixed.ndim:
        if abs(fixed).max() >= 2**31:
            raise ValueError(f"The constants {value} do not fit in a lane.")
        return Symbol("", table=fixed)

    # The optimizer would write a negative number out in 32 bytes, if it could see the 0.
    return Symbol(str(fixed) if fixed >= 0 else f"sub(returndatasize(), {-fixed})")


def _scaled(symbol: Symbol, factor: float | Array) -> Symbol:
    """Multiply by a constant, of which the leading bits are kept however large it is."""
    mantissa, exponent = np.frexp(np.abs(factor).max())
    if mantissa == 0.5 and exponent < 1 and np.all(factor == 2.0 ** (exponent - 1)):
        return Symbol(f"sar({1 - exponent}, {{0}})", symbol)
    shift = max(FACTOR_BITS - int(exponent), 0)
    return Symbol(f"sar({shift}, mul({{0}}, {{1}}))", symbol, np.asarray(factor) * 2.0**shift / ONE)


def in_lanes(numbers: Array) -> int:
    """Round up to eight numbers, and return their sum with each in a lane. It may be negative."""
    return sum(round(each) << 32 * lane for lane, each in enumerate(numbers))


def hidden_units(sums: Symbol, weight_bits: int) -> list[Symbol]:
    """Given a layer's word of sums, return each sum without the weights' binary places, or 0 if it is negative."""
    positive = Symbol(f"and({{0}}, mul(and(shr(31, {{0}}), {SIGNS >> 31}), 0x7fffffff))", sums)
    mask = 2 ** (32 - weight_bits) - 1
    return [Symbol(f"and(shr({32 * lane + weight_bits}, {{0}}), {mask:#x})", positive) for lane in range(LANES)]


def _layer(inputs: Sequence[Symbol], rows: Array) -> Symbol:
    """Return a word with each row's weighted sum in a lane, whose top bit is set unless the sum is negative."""
    columns = [in_lanes(column * 2**WEIGHT_BITS) for column in rows.T]
    modulus = 2 ** (32 * len(rows))
    word = Symbol(str((columns[-1] * ONE + SIGNS) % modulus))

    # The inputs that all pools share come first, so that their part is summed only once.
    for value, column in sorted(zip(inputs, columns[:-1], strict=True), key=lambda term: term[0].varies):
        word = Symbol(f"add(mul({{0}}, {column % modulus}), {{1}})", value, word)
    return word


def compile_policy(policy: PoolPolicy) -> str:
    """Return the source of a strategy that does what the policy does."""
    pools, stride = policy.pools, len(policy.by_pool)
    starts, memo_size = _layout(len(policy.remembered), pools)
    first = 4 + 32 * len(policy.shared)
    seen = {name: Symbol(f"shl(16, calldataload({4 + 32 * index}))") for index, name in enumerate(policy.shared)}
    for index, name in enumerate(policy.by_pool):
        seen[name] = Symbol(f"shl(16, calldataload(add({first + 32 * index}, mul(pool, {stride}))))")
    noted: list[tuple[Notes, str]] = []

    def recall(notes: Notes, name: str) -> Symbol:
        lane_start = first + 32 * pools * stride + memo_size + 4 * len(noted)
        noted.append((notes, name))
        return Symbol(f"sar(224, calldataload({lane_start}))")

    memory = policy.memory_with_notes(recall)
    for index, name in enumerate(policy.remembered):
        word, lane = divmod(index, LANES)
        lane_start = first + 32 * pools * (stride + word) + 4 * lane
        setattr(memory, name, Symbol(f"sar(224, calldataload(add({lane_start}, {starts[word]})))"))
    actions = policy.decide(SimpleNamespace(**seen), memory)

    notes_start = len(actions) * pools + memo_size // 32
    program = Program(pools, results=notes_start - (-len(noted) // LANES))
    outputs = []
    for index, action in enumerate(actions):
        place = f"add({Program.START + 32 * index}, mul(pool, {len(actions)}))"
        outputs.append(Symbol(f"mstore({place}, sar(16, add({{0}}, {ONE // 2})))", action))
    for word, start in enumerate(starts):
        values = [getattr(memory, name) for name in policy.remembered[LANES * word : LANES * (word + 1)]]
        outputs.append(store_lanes(f"add({Program.START + 32 * pools * (len(actions) + word)}, {start})", values))
    for at in range(0, len(noted), LANES):
        values = [getattr(*each) for each in noted[at : at + LANES]]
        outputs.append(store_lanes(str(Program.START + 32 * notes_start + 4 * at), values))
    body = program.code(outputs)
    return f'contract Strategy {{ function act() external pure {{ assembly ("memory-safe") {{\n{body}\n}} }} }}\n'


def _layout(numbers: int, pools: int) -> tuple[list[str], int]:
    """Return where a pool's part starts in each row of remembered numbers, and the bytes that all the rows take.

    A last row that is at most half full has half a word for each pool, whose store the next pool's partly covers.
    """
    full, rest = divmod(numbers, LANES)
    if 0 < rest <= LANES // 2:
        return [*["pool"] * full, "shr(1, pool)"], 32 * (full * pools + pools // 2 + 1)
    rows = full + (rest > 0)
    return ["pool"] * rows, 32 * rows * pools


def store_lanes(place: str, values: Sequence[Symbol]) -> Symbol:
    """Return a statement that packs these values into a word of the new memo."""
    packed = "{0}"
    for lane in range(1, len(values)):
        packed = f"or(and({{{lane}}}, 0xffffffff), shl(32, {packed}))"
    return Symbol(f"mstore({place}, shl({32 * (LANES - len(values))}, {packed}))", *values)


def _append_store(block: list[str], slot: str, text: str) -> None:
    # A 0 that the optimizer cannot see makes it forget the stored values, which would overflow the stack.
    place = f"add(returndatasize(), {slot})" if len(block) % 7 == 0 else slot
    block.append(f"mstore({place}, {text})")


class Program:
    """Lays out the memory and the loops. In them, `pool` is 32 times the pool's index."""

    START = 0x1000  # of the memory in use. The compiler may keep its own variables below.

    def __init__(self, pools: int, results: int) -> None:
        self._pools = pools
        self._results_size = 32 * results
        self._free = self.START + self._results_size
        self._uses: Counter[Symbol] = Counter()
        self._last_stage: dict[Symbol, int] = {}
        self._order: list[Symbol] = []
        self._needed_in_loops: set[Symbol] = set()
        self._scratch = count()

    def code(self, outputs: Sequence[Symbol]) -> str:
        """Return the Yul that runs these statements, and then returns the results, which lie at `START`."""
        for output in outputs:
            self._visit(output)
        self._put_off(outputs)
        texts: dict[Symbol, str] = {}
        lines = list(self._fill_tables(texts))

        stages = range(1 + max(output.stage for output in outputs))
        blocks: dict[tuple[int, bool], list[str]] = {
            (stage, is_loop): [] for stage in stages for is_loop in (False, True)
        }
        for symbol in self._order:
            if symbol.joined:
                start = self.allocate(32 * self._pools)
                for pool, operand in enumerate(symbol.operands):
                    _append_store(blocks[symbol.stage, False], str(start + 32 * pool), texts[operand])
                texts[symbol] = f"mload(add({start}, pool))"
            elif symbol.table is None:
                text = symbol.template.format(*(texts[operand] for operand in symbol.operands))
                texts[symbol] = self._place(symbol, text, blocks)
        for output in outputs:
            blocks[output.stage, output.varies].append(texts[output])
        loop = f"for {{ let pool := 0 }} lt(pool, {32 * self._pools}) {{ pool := add(pool, 32) }} {{"
        for stage in stages:
            lines += [*blocks[stage, False], loop, *blocks[stage, True], "}"]
        lines.append(f"return({self.START}, {self._results_size})")
        return "\n".join(self._share_scratch(lines))

    def _fill_tables(self, texts: dict[Symbol, str]) -> Iterator[str]:
        """Yield the statements that store each pool's constants, and add to `texts` what reads them."""
        readers: dict[bytes, list[Symbol]] = defaultdict(list)
        for symbol in self._order:
            if symbol.table is not None:
                readers[symbol.table.astype(">i4").tobytes()].append(symbol)
        tables = list(readers)
        for at in range(0, len(tables), LANES):
            start, lanes = self.allocate(32 * self._pools), tables[at : at + LANES]
            for lane, table in enumerate(lanes):
                texts |= dict.fromkeys(readers[table], f"sar(224, mload(add({start + 4 * lane}, pool)))")
            for pool in range(self._pools):
                word = b"".join(table[4 * pool : 4 * pool + 4] for table in lanes)
                yield f"mstore({start + 32 * pool}, 0x{word.hex():0<64})"

    def _share_scratch(self, lines: Sequence[str]) -> Iterator[str]:
        """Give each `<n>` a slot, which is free again after the last line that names it. Memory costs gas."""
        last_line = {name: index for index, line in enumerate(lines) for name in _SCRATCH.findall(line)}
        slots: dict[str, int] = {}
        free: list[int] = []
        for index, line in enumerate(lines):
            names = dict.fromkeys(_SCRATCH.findall(line))
            for name in names:
                if name not in slots:
                    slots[name] = free.pop() if free else self.allocate(32)
            yield _SCRATCH.sub(lambda match: str(slots[match[0]]), line)
            free += [slots[name] for name in names if last_line[name] == index]

    def _visit(self, symbol: Symbol) -> None:
        if symbol in self._last_stage:
            return
        self._last_stage[symbol] = symbol.stage
        for operand, uses in self._operand_uses(symbol):
            self._visit(operand)
            self._uses[operand] += uses
            if (symbol.varies or symbol.summed) and not symbol.joined:
                self._needed_in_loops.add(operand)
        self._order.append(symbol)

    def _put_off(self, outputs: Sequence[Symbol]) -> None:
        """Move each value of a pool to the first loop that needs it, which leaves fewer to carry between loops."""
        needed_in = {output: output.stage for output in outputs}
        for symbol in reversed(self._order):
            if symbol.varies and not symbol.joined:
                symbol.stage = needed_in[symbol]
            stage = symbol.stage - symbol.summed
            for operand in symbol.operands:
                needed_in[operand] = min(needed_in.get(operand, stage), stage)
                self._last_stage[operand] = max(self._last_stage[operand], stage)

    @staticmethod
    def _operand_uses(symbol: Symbol) -> Iterator[tuple[Symbol, int]]:
        for index, operand in enumerate(symbol.operands):
            yield operand, symbol.template.count(f"{{{index}}}")

    def _place(self, symbol: Symbol, text: str, blocks: dict[tuple[int, bool], list[str]]) -> str:
        """Store a value if it is needed more than once, and return the expression that gives it."""
        outlives_loop = symbol.varies and self._last_stage[symbol] > symbol.stage
        is_repeated = outlives_loop or (not symbol.varies and symbol in self._needed_in_loops)
        is_constant = not symbol.operands and "calldataload" not in text
        if symbol.summed:
            slot = str(self.allocate(32))
            blocks[symbol.stage - 1, True].append(f"mstore({slot}, add(mload({slot}), {text}))")
        elif not is_constant and (self._uses[symbol] > 1 or (is_repeated and symbol.operands)):
            if outlives_loop:
                slot = f"add({self.allocate(32 * self._pools)}, pool)"
            elif is_repeated:
                slot = str(self.allocate(32))
            else:
                slot = f"<{next(self._scratch)}>"
            _append_store(blocks[symbol.stage, symbol.varies], slot, text)
        else:
            return text
        return f"mload({slot})"

    def allocate(self, size: int) -> int:
        """Set aside so many bytes of memory, and return where they start."""
        self._free += size
        return self._free - size
