"""The operations on symbols that the keeper needs beyond numpy's."""

from collections.abc import Mapping, Sequence

import numpy as np

from chaingym.tasks.optimize.strategy.learning.compiler import ONE, SIGNS, Symbol, hidden_units, in_lanes
from chaingym.tasks.optimize.strategy.learning.policy import LANES, Value, side_by_side
from chaingym.tasks.optimize.strategy.simulator import Array

FEATURE_BITS, INNER_BITS, OUTER_BITS = 10, 12, 10  # after the point, in a network's lanes
_LENDER_PLACE = "shl(6, div(pool, 96))"  # of a pool's lender, in a word that has 64 bits for each


def exp2(value: Value) -> Symbol:
    """Return 2 to the power of a value from -20 to 20. This and `log` are linear between powers of 2."""
    return Symbol(f"shr(20, shl(shr(16, {{0}}), or(and({{0}}, {ONE - 1}), {ONE})))", value + 20)


def log(value: Value, halvings: Sequence[int] = (8, 4, 2, 1)) -> Value:
    """Return the natural logarithm, or 0 if that is negative. The value must be under 2 ** (sum(halvings) + 1)."""
    doublings: Value = -1
    for bits in halvings:
        step = Symbol(f"mul(sgt({{0}}, {ONE << bits}), {bits})", value)
        value = Symbol("sar({1}, {0})", value, step)
        doublings = doublings + Symbol("shl(16, {0})", step)
    return 0.693 * np.maximum(doublings + value, 0)


def sum_at_lender(value: Value) -> Symbol:
    """Return, for each pool, the sum over its lender's pools of a value that is never negative."""
    sums = total(Symbol(f"shl({_LENDER_PLACE}, {{0}})", value))
    return Symbol(f"and(shr({_LENDER_PLACE}, {{0}}), {2**64 - 1})", sums)


def total(value: Value) -> Value:
    """Return the sum over the pools."""
    return value.sum(axis=1, keepdims=True)


def network(features: Sequence[Value], weights: Mapping[str, Sequence[Sequence[float]]], pools: int) -> list[Value]:
    """Return a network's outputs. The features that are numbers or arrays are applied here, and cost no gas.

    `inner` has a row for each feature, and `outer` one for each feature and then each hidden unit. `biases` has a row
    for the hidden units of each pool.
    """
    inner, outer = np.array(weights["inner"]) * 2**INNER_BITS, np.array(weights["outer"]) * 2**OUTER_BITS
    inputs = [
        Symbol(f"sar({16 - FEATURE_BITS}, {{0}})", each) if isinstance(each, Symbol) else each for each in features
    ]
    biases = np.array(weights["biases"][:pools]) * 2**INNER_BITS
    hidden = []
    for first in range(0, inner.shape[1], LANES):
        word = _layer(inputs, inner[:, first : first + LANES], biases[:, first : first + LANES])
        hidden += hidden_units(word, INNER_BITS)
    outputs = Symbol(f"xor({{0}}, {SIGNS})", _layer(inputs + hidden, outer, np.zeros((pools, outer.shape[1]))))
    excess_bits = FEATURE_BITS + OUTER_BITS - 16
    return [Symbol(f"sar({224 + excess_bits}, shl({224 - 32 * lane}, {{0}}))", outputs) for lane in range(LANES)]


def _layer(inputs: Sequence[Value], rows: Array, biases: Array) -> Symbol:
    """Return a word with a weighted sum in each lane, whose top bit is set unless the sum is negative."""
    terms = list(zip(inputs, np.rint(rows), strict=True))
    known = biases + sum(np.outer(value, row) for value, row in terms if not isinstance(value, Symbol))
    start = side_by_side([Symbol(str(SIGNS + in_lanes(row * 2**FEATURE_BITS))) for row in known])

    # The inputs that all pools share come first, so that their part is summed only once.
    unknown = sorted((term for term in terms if isinstance(term[0], Symbol)), key=lambda term: term[0].varies)
    word = Symbol("0")
    for value, row in unknown:
        word = Symbol(f"add(mul({{0}}, {in_lanes(row) % 2**256}), {{1}})", value, word)
    return Symbol("add({0}, {1})", start, word)
