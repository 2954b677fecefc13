"""Reverse-mode differentiation of plain numpy code, such as a market's."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from chaingym.tasks.optimize.strategy.simulator import Array

Tape = list[tuple["Traced", Sequence[Any], Callable[[Array, int], Array]]]

# For each operand, its gradient, given the result's gradient, the result and the operands.
_RULES: dict[np.ufunc, Sequence[Callable[..., Any]]] = {
    np.add: (lambda g, y, a, b: g, lambda g, y, a, b: g),
    np.subtract: (lambda g, y, a, b: g, lambda g, y, a, b: -g),
    np.multiply: (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    np.divide: (lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b),
    np.maximum: (lambda g, y, a, b: g * (a > b), lambda g, y, a, b: g * (a <= b)),
    np.minimum: (lambda g, y, a, b: g * (a < b), lambda g, y, a, b: g * (a >= b)),
    np.negative: (lambda g, y, a: -g,),
    np.absolute: (lambda g, y, a: g * np.sign(a),),
    np.sqrt: (lambda g, y, a: g / (2 * y),),
    np.exp: (lambda g, y, a: g * y,),
    np.tanh: (lambda g, y, a: g * (1 - y * y),),
}
_STEPS = {np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.sign, np.floor}  # whose gradient is 0


class Traced(NDArrayOperatorsMixin):
    """An array that records what is computed from it on a tape. Comparisons give plain arrays."""

    def __init__(self, value: Array, tape: Tape) -> None:
        self.value = value
        self.shape = value.shape
        self.tape = tape
        self.gradient: Array | None = None

    def derive(self, value: Array, operands: Sequence[Any], gradient: Callable[[Array, int], Array]) -> "Traced":
        """Record a result. `gradient` is given the result's gradient and an operand's index."""
        result = Traced(value, self.tape)
        self.tape.append((result, operands, gradient))
        return result

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *operands: Any, **options: Any) -> Any:
        if ufunc in _STEPS:
            return ufunc(*map(plain, operands))
        values = [*map(plain, operands)]
        result = ufunc(*values)
        return self.derive(result, operands, lambda g, index: _RULES[ufunc][index](g, result, *values))

    # The commonest operators skip numpy's dispatch, which takes longer than the arithmetic.

    def __add__(self, other: Any) -> "Traced":
        return self.derive(self.value + plain(other), (self, other), lambda g, _: g)

    def __sub__(self, other: Any) -> "Traced":
        return self.derive(self.value - plain(other), (self, other), lambda g, index: -g if index else g)

    def __mul__(self, other: Any) -> "Traced":
        factors = (plain(other), self.value)
        return self.derive(factors[0] * factors[1], (self, other), lambda g, index: g * factors[index])

    __radd__, __rmul__ = __add__, __mul__

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.clip:
            return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
        if function is np.where:
            holds, *choices = arguments
            result = np.where(holds, *map(plain, choices))
            return self.derive(result, choices, lambda g, index: g * (~holds if index else holds))
        parts, axis = arguments[0], options["axis"]
        result = function([plain(part) for part in parts], axis=axis)
        before = (slice(None),) * axis
        if function is np.stack:
            return self.derive(result, parts, lambda g, index: g[(*before, index)])
        if function is np.concatenate:
            ends = np.cumsum([0, *(part.shape[axis] for part in parts)])
            return self.derive(result, parts, lambda g, index: g[(*before, slice(ends[index], ends[index + 1]))])
        return NotImplemented

    def __getitem__(self, key: Any) -> "Traced":
        def scatter(gradient: Array, _: int) -> Array:
            whole = np.zeros(self.shape)
            whole[key] = gradient
            return whole

        return self.derive(self.value[key], [self], scatter)

    def reshape(self, *shape: int) -> "Traced":
        """As for an array."""
        return self.derive(self.value.reshape(shape), [self], lambda g, _: g.reshape(self.shape))

    def sum(self, axis: int, keepdims: bool = False) -> "Traced":
        """As for an array."""
        kept = self.value.sum(axis, keepdims=True)
        result = kept if keepdims else kept.squeeze(axis)
        return self.derive(result, [self], lambda g, _: np.broadcast_to(g.reshape(kept.shape), self.shape))


def plain(value: Any) -> Any:
    """Return a value without its history."""
    return value.value if type(value) is Traced else value


def propagate(costs: Sequence[Traced | Array]) -> None:
    """Give all that these costs came from the gradient of their sum, and clear the tape."""
    traced = [cost for cost in costs if isinstance(cost, Traced)]
    for cost in traced:
        cost.gradient = np.ones(cost.shape)
    tape = traced[0].tape
    while tape:
        result, operands, gradient_of = tape.pop()
        if result.gradient is None:
            continue
        for index, operand in enumerate(operands):
            if type(operand) is Traced:
                gradient = gradient_of(result.gradient, index)
                if gradient.shape != operand.shape:
                    gradient = _sum_to(gradient, operand.shape)
                operand.gradient = gradient if operand.gradient is None else operand.gradient + gradient


def _sum_to(gradient: Array, shape: tuple[int, ...]) -> Array:
    """Undo broadcasting."""
    if not shape:
        return np.asarray(gradient.sum())
    while gradient.ndim > len(shape):
        gradient = gradient.sum(axis=0)
    summed: Array = gradient.sum(axis=tuple(axis for axis, size in enumerate(shape) if size == 1), keepdims=True)
    return summed
