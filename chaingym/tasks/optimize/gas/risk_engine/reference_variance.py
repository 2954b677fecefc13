"""A word with all of a desk's exposures, which gives their sizes, and most of the variance in one multiplication."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from .reference_exact import products
from .reference_lanes import packed, sizes
from .reference_nodes import Node, dot
from .reference_reading import Form, reach

STRIDE = 46  # the most that leaves the sixth lane room for any exposure
TOP_BITS = 256 - 5 * STRIDE
SIGN_BIT = 22
FACTOR_LANES = 5


class Exposures:
    """The packed exposures. `alarms` is not 0 if one is outside the box, and `rows` is the variance's matrix."""

    def __init__(self, variables: Sequence[Node], box: Any, rows: Sequence[Form]) -> None:
        count = len(variables)
        matrix = np.array(rows)[:, :-1] if rows else np.zeros((count, count), dtype=object)
        self._matrix = matrix + matrix.T - np.diag(matrix.diagonal())
        self._variables, self._box = variables, box
        self._order, self._count = next(it for it in self._layouts() if self._fits(*it))
        self._word = dot([*(2 ** (STRIDE * self._order.index(it)) for it in range(count)), 0], variables)
        ones = packed([1] * count, STRIDE)
        each = self._word.plus(ones * (2**SIGN_BIT - 1)).then(*sizes(ones, SIGN_BIT + 1))
        headroom = packed([2**SIGN_BIT - 1 - box[it] for it in self._order], STRIDE)
        self.alarms = each.plus(headroom).then(ones << SIGN_BIT, "AND")
        self.gross = each.lane_sum(STRIDE)

    def _layouts(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Yield orders of the exposures, each with how many rows the multiplication takes. The cheapest are first."""
        used = [it for it in range(len(self._box)) if self._matrix[it, it]]
        others = [it for it in range(len(self._box)) if it not in used]
        for count in reversed(range(min(len(used), FACTOR_LANES) + 1)):
            for order in permutations(used):
                yield (*order, *others), count

    def _rows(self, order: Sequence[int]) -> list[Form]:
        """Return what each exposure is multiplied by, in which those before it have no part."""
        variables = range(len(order))
        return [
            np.array([*(self._matrix[one, it] * (it in order[place:]) for it in variables), 0], dtype=object)
            for place, one in enumerate(order)
        ]

    def _range(self, order: Sequence[int], count: int) -> tuple[int, int]:
        """Return bounds on the sum of the first rows. Among their own exposures, that is never negative."""
        box, first, rest = self._box, order[:count], order[count:]
        most = sum(box[one] * reach(row, box) for one, row in zip(first, self._rows(order), strict=False))
        return -sum(self._matrix[one, other] * box[one] * box[other] for one in first for other in rest), most

    def _fits(self, order: Sequence[int], count: int) -> bool:
        """Return whether the product's lane holds its sum, and the lanes under it stay within half a unit."""
        low, high = self._range(order, count)
        reaches = [reach(row, self._box) for row in reversed(self._rows(order)[:count])]
        noise = sum(
            self._box[order[one]] * reaches[other] << STRIDE * (one + other)
            for one in range(count)
            for other in range(count - 1 - one)
        )
        return not count or (high - low < 2**STRIDE and 2 * noise < 2 ** (STRIDE * (count - 1)))

    def is_passed(self, test: Form) -> Node:
        """Return 1 unless a form is negative, and else 0. The form must fit in `TOP_BITS` with its sign."""
        factors = packed([test[it] for it in reversed(self._order)], STRIDE)
        return self._word.then(factors, "MUL", (-2 * test[-1] - 1) << 255 - TOP_BITS, "SLT")

    def volatility(self, divisor: int) -> Node:
        """Return the variance over a divisor."""
        rows, count = self._rows(self._order), self._count
        factors = [self._variables[it] for it in self._order]
        if not count:
            return products(rows, factors, self._variables).over(divisor)
        unit, (low, _) = 2 ** (STRIDE * (count - 1)), self._range(self._order, count)
        product = Node((dot(packed(reversed(rows[:count]), STRIDE), self._variables), self._word), ["MUL"])
        scaled = product.plus(unit // 2 - low * unit).then((2**STRIDE - 1) * unit, "AND")
        if any(map(any, rows[count:])):
            rest = products([row * unit for row in rows[count:]], factors[count:], self._variables)
            scaled = Node((scaled, rest), ["ADD"]).plus(low * unit)
        return scaled.over(divisor * unit)
