"""Compiles a policy to Solidity, by running it once on symbols.

The contract works in fixed point, and loops over the pools once more for each sum over them that it must wait for.
What is the same for all pools is computed between the loops.
A word holds eight numbers of the memo, or eight weights of a network, which one multiplication then applies.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from chaingym.tasks.optimize.strategy.learning.policy import LANES, Notes, PoolPolicy
from chaingym.tasks.optimize.strategy.simulator import Array

ONE = 2**16
WEIGHT_ONE = 2**8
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
    np.less: "shl(16, slt({0}, {1}))",
    np.greater: "shl(16, sgt({0}, {1}))",
    np.equal: "shl(16, eq({0}, {1}))",
    np.bitwise_and: "and({0}, {1})",
    np.bitwise_or: "or({0}, {1})",
}
_AGAINST_ZERO: dict[np.ufunc, str] = {np.maximum: "mul({0}, sgt({0}, 0))", np.minimum: "and({0}, sar(255, {0}))"}


class Symbol(NDArrayOperatorsMixin):
    """A Yul expression, as a template and its operands. `stage` is the first loop in which it can be computed."""

    __hash__ = object.__hash__

    def __init__(self, template: str, *operands: Any, table: Array | None = None, role: str = "plain") -> None:
        self.template = template
        self.operands = [each if isinstance(each, Symbol) else _constant(each) for each in operands]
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
            finer = [each if isinstance(each, Symbol) else np.asarray(each) * ONE for each in operands]
            return Symbol("sar(32, mul({0}, {1}))", *finer)
        if ufunc in _AGAINST_ZERO and _is_zero(operands[1]):
            return Symbol(_AGAINST_ZERO[ufunc], operands[0])
        return Symbol(_OPERATIONS[ufunc], *operands)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.concatenate:
            return Symbol(" ".join(f"{{{pool}}}" for pool in range(len(arguments[0]))), *arguments[0], role="join")
        if function is np.clip:
            return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
        if function is np.where and _is_zero(arguments[2]):
            return Symbol("mul({1}, shr(16, {0}))", *arguments[:2])
        if function is np.where:
            return Symbol("xor({1}, mul(xor({1}, {2}), iszero({0})))", *arguments)
        return NotImplemented

    def __getitem__(self, key: tuple[slice, slice]) -> "Symbol":
        """Return an observation or a remembered number of one pool."""
        return Symbol(self.template.replace("pool", str(32 * key[1].start)))

    def sum(self, axis: int, keepdims: bool) -> "Symbol":
        """Return the sum over the pools."""
        return Symbol("{0}", self, role="sum")

    def through(self, inputs: Sequence["Symbol"], first: Array, second: Array) -> list["Symbol"]:
        """Return a network's outputs for these inputs."""
        hidden = []
        for rows in np.split(first, len(first) // LANES):
            word = _layer(inputs, rows)
            positive = Symbol(f"and({{0}}, mul(and(shr(31, {{0}}), {SIGNS >> 31}), 0x7fffffff))", word)
            hidden += [Symbol(f"and(shr({32 * lane + 8}, {{0}}), 0xffffff)", positive) for lane in range(LANES)]
        outputs = Symbol(f"xor({{0}}, {SIGNS})", _layer(hidden, second))
        return [Symbol(f"sar(232, shl({224 - 32 * lane}, {{0}}))", outputs) for lane in range(LANES)]


def _is_zero(value: object) -> bool:
    return isinstance(value, int) and value == 0


def _constant(value: float | Array) -> Symbol:
    fixed = np.rint(np.asarray(value, float) * ONE).astype(np.int64)
    if fixed.ndim:
        return Symbol("", table=fixed)
    return Symbol(str(fixed) if fixed >= 0 else f"not({~fixed})")


def _layer(inputs: Sequence[Symbol], rows: Array) -> Symbol:
    """Return a word with each row's weighted sum in a lane, whose top bit is set unless the sum is negative."""
    columns = [sum(round(each * WEIGHT_ONE) << 32 * lane for lane, each in enumerate(column)) for column in rows.T]
    template = str((columns[-1] * ONE + SIGNS) % 2**256)
    for index, column in enumerate(columns[:-1]):
        template = f"add(mul({{{index}}}, {column % 2**256}), {template})"
    return Symbol(template, *inputs)


def compile_policy(policy: PoolPolicy) -> str:
    """Return the source of a strategy that does what the policy does."""
    pools, stride = policy.pools, len(policy.by_pool)
    words = -(-len(policy.remembered) // LANES)
    first = 4 + 32 * len(policy.shared)
    seen = {name: Symbol(f"shl(16, calldataload({4 + 32 * index}))") for index, name in enumerate(policy.shared)}
    for index, name in enumerate(policy.by_pool):
        seen[name] = Symbol(f"shl(16, calldataload(add({first + 32 * index}, mul(pool, {stride}))))")
    noted: list[tuple[Notes, str]] = []

    def recall(notes: Notes, name: str) -> Symbol:
        lane_start = first + 32 * pools * (stride + words) + 4 * len(noted)
        noted.append((notes, name))
        return Symbol(f"sar(224, calldataload({lane_start}))")

    memory = policy.memory_with_notes(recall)
    for index, name in enumerate(policy.remembered):
        word, lane = divmod(index, LANES)
        lane_start = first + 32 * pools * (stride + word) + 4 * lane
        setattr(memory, name, Symbol(f"sar(224, calldataload(add({lane_start}, pool)))"))
    actions = policy.decide(SimpleNamespace(**seen), memory)

    notes_start = (len(actions) + words) * pools
    program = _Program(pools, results=notes_start - (-len(noted) // LANES))
    outputs = []
    for index, action in enumerate(actions):
        place = f"add({_Program.START + 32 * index}, mul(pool, {len(actions)}))"
        outputs.append(Symbol(f"mstore({place}, sar(16, add({{0}}, {ONE // 2})))", action))
    for word in range(words):
        values = [getattr(memory, name) for name in policy.remembered[LANES * word : LANES * (word + 1)]]
        outputs.append(_store(f"add({_Program.START + 32 * pools * (len(actions) + word)}, pool)", values))
    for at in range(0, len(noted), LANES):
        values = [getattr(*each) for each in noted[at : at + LANES]]
        outputs.append(_store(str(_Program.START + 32 * notes_start + 4 * at), values))
    return program.source(outputs)


def _store(place: str, values: Sequence[Symbol]) -> Symbol:
    """Return a statement that packs these values into a word of the new memo."""
    packed = "{0}"
    for lane in range(1, len(values)):
        packed = f"or(and({{{lane}}}, 0xffffffff), shl(32, {packed}))"
    return Symbol(f"mstore({place}, shl({32 * (LANES - len(values))}, {packed}))", *values)


def _append_store(block: list[str], slot: str, text: str) -> None:
    # A 0 that the optimizer cannot see makes it forget the stored values, which would overflow the stack.
    place = f"add(returndatasize(), {slot})" if len(block) % 7 == 0 else slot
    block.append(f"mstore({place}, {text})")


class _Program:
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

    def source(self, outputs: Sequence[Symbol]) -> str:
        for output in outputs:
            self._visit(output)
        tables = [symbol for symbol in self._order if symbol.table is not None]
        tables_start = self._free
        texts = {table: f"sar(192, mload(add({self._allocate(8 * self._pools)}, shr(2, pool))))" for table in tables}
        data = b"".join(np.asarray(table.table, ">i8").tobytes() for table in tables)
        lines = [f"mstore({tables_start + at}, 0x{data[at : at + 32].hex():0<64})" for at in range(0, len(data), 32)]
        self._allocate(32)

        stages = range(1 + max(output.stage for output in outputs))
        blocks: dict[tuple[int, bool], list[str]] = {
            (stage, is_loop): [] for stage in stages for is_loop in (False, True)
        }
        for symbol in self._order:
            if symbol.joined:
                start = self._allocate(32 * self._pools)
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
        body = "\n".join(lines)
        return f'contract Strategy {{ function act() external pure {{ assembly ("memory-safe") {{\n{body}\n}} }} }}\n'

    def _visit(self, symbol: Symbol) -> None:
        if symbol in self._last_stage:
            return
        self._last_stage[symbol] = symbol.stage
        for operand, uses in self._operand_uses(symbol):
            self._visit(operand)
            self._uses[operand] += uses
            if (symbol.varies or symbol.summed) and not symbol.joined:
                self._needed_in_loops.add(operand)
            self._last_stage[operand] = max(self._last_stage[operand], symbol.stage - symbol.summed)
        self._order.append(symbol)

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
            slot = str(self._allocate(32))
            blocks[symbol.stage - 1, True].append(f"mstore({slot}, add(mload({slot}), {text}))")
        elif not is_constant and (self._uses[symbol] > 1 or (is_repeated and symbol.operands)):
            slot = f"add({self._allocate(32 * self._pools)}, pool)" if outlives_loop else str(self._allocate(32))
            _append_store(blocks[symbol.stage, symbol.varies], slot, text)
        else:
            return text
        return f"mload({slot})"

    def _allocate(self, size: int) -> int:
        self._free += size
        return self._free - size
