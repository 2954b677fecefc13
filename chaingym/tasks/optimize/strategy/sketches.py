"""Fills a reference's Solidity sketch with a market's figures and with trained constants. The agent never sees this."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.simulator import Figures

Matrix = Sequence[Sequence[float]]

LANES = 8  # A word holds this many signed numbers of 32 bits.
ONES = sum(1 << 32 * lane for lane in range(LANES))
SIGNS = ONES << 31  # Added to a word, it keeps its lanes from borrowing.
HIDDEN_BITS = 12  # after the point, in a weight of the hidden layer

HELPERS = """\
function min(int256 a, int256 b) pure returns (int256 c) { assembly { c := xor(a, mul(xor(a, b), sgt(a, b))) } }
function max(int256 a, int256 b) pure returns (int256 c) { assembly { c := xor(a, mul(xor(a, b), slt(a, b))) } }
function clip(int256 x, int256 low, int256 high) pure returns (int256) { return min(max(x, low), high); }
function lane(uint256 word, int256 i) pure returns (int256 x) { assembly { x := signextend(3, shr(shl(5, i), word)) } }
function pack(int256 a, int256 b, int256 c, int256 d) pure returns (uint256) {
    return uint256((a & 0xffffffff) | (b & 0xffffffff) << 32 | (c & 0xffffffff) << 64 | (d & 0xffffffff) << 96);
}"""


def thousandths(ratios: Mapping[str, float]) -> dict[str, int]:
    """Return ratios as the sketches count them."""
    return {name: round(1000 * value) for name, value in ratios.items()}


def network(name: str, weights: Mapping[str, Matrix], scale: int) -> str:
    """Return the function `_name`, which applies a network to features in thousandths, and its weights as `NAME`.

    `inner` has a row for each feature, and `outer` one for each feature and then each hidden unit. `biases` has a row
    for the hidden units of each `kind` of pool. The results are words with an output in each lane, times `scale`.
    The number of features must be a multiple of 4.
    """
    inner = [_words(row, 2**HIDDEN_BITS) for row in weights["inner"]]
    outer = [_words(row, scale) for row in weights["outer"]]
    biases = [_words(row, 1000 * 2**HIDDEN_BITS) for row in weights["biases"]]
    hidden = [f"hidden{index}" for index in range(len(inner[0]))]
    outputs = [f"output{index}" for index in range(len(outer[0]))]
    rows = [*biases, *(first + second for first, second in zip(inner, outer, strict=False)), *outer[len(inner) :]]

    lines = [f"let at := add(weights, add(32, mul(kind, {32 * len(hidden)})))"]
    lines += [f"let {each} := add({SIGNS}, mload(add(at, {32 * index})))" for index, each in enumerate(hidden)]
    lines += [f"{each} := {SIGNS}" for each in outputs]
    lines.append(f"at := add(weights, {32 + 32 * len(hidden) * len(biases)})")
    lines.append(f"for {{ let end := add(f, {32 * len(inner)}) }} lt(f, end) {{ f := add(f, 128) }} {{")
    lines += [*_multiply([f"mload(add(f, {32 * index}))" for index in range(4)], hidden + outputs), "}"]
    for each in hidden:
        lines.append(f"{each} := and({each}, mul(and(shr(31, {each}), {ONES}), 0x7fffffff))")
        units = [f"and(shr({32 * lane + HIDDEN_BITS}, {each}), 0x7ffff)" for lane in range(LANES)]
        lines += _multiply(units, outputs)
    lines += [f"{each} := xor({each}, {SIGNS})" for each in outputs]

    data = "".join(f"{word:064x}" for row in rows for word in row)
    arguments = f"bytes memory weights, int256[{len(inner)}] memory f, uint256 kind"
    results = ", ".join(f"uint256 {each}" for each in outputs)
    head = f'function _{name}({arguments}) private pure returns ({results}) {{ assembly ("memory-safe") {{'
    return "\n".join([f'bytes constant {name.upper()} = hex"{data}";', head, *lines, "} }"])


def _multiply(inputs: Sequence[str], sums: Sequence[str]) -> Iterator[str]:
    """Yield the Yul that adds each input, times its row of weights, to the sums. One product serves 8 weights."""
    for row, value in enumerate(inputs):
        yield f"{{ let x := {value}"
        for index, total in enumerate(sums, row * len(sums)):
            yield f"{total} := add({total}, mul(x, mload(add(at, {32 * index}))))"
        yield "}"
    yield f"at := add(at, {32 * len(inputs) * len(sums)})"


def pool_figures(figures: Figures, units: Mapping[str, float]) -> str:
    """Return the body of a function that gives up to 8 of a pool's figures in a word, each multiplied by its unit."""
    cases = []
    for pool in range(figures["pools"]):
        (word,) = _words([figures["by_pool"][name][pool] * unit for name, unit in units.items()], 1)
        cases.append(f"case {pool} {{ word := {word} }}")
    return f"assembly {{ switch pool {' '.join(cases)} default {{}} }}"


def fill(sketch: str, values: Mapping[str, Any]) -> str:
    """Return the text of a sketch in the workspace, with these values for its `$names`."""
    return Template(Path(sketch).read_text()).substitute(values, helpers=HELPERS)


def deliver(values: Mapping[str, Any]) -> None:
    """Write reference.sol as the strategy."""
    Path(SOURCE).write_text(fill("reference.sol", values))


def _words(row: Sequence[float], scale: int) -> list[int]:
    parts = [row[start : start + LANES] for start in range(0, len(row), LANES)]
    return [sum(round(scale * each) << 32 * lane for lane, each in enumerate(part)) % 2**256 for part in parts]
