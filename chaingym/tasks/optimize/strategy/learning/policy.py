"""A policy that is written once, and then both trained and compiled."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from chaingym.tasks.optimize.strategy.learning.gradients import Traced, plain
from chaingym.tasks.optimize.strategy.simulator import Array, Figures

Value = Any  # by [path, pool]: an array, a traced array, or a symbol for the compiler
LANES = 8  # numbers in a word. A network has this many outputs, and a multiple of this many hidden units.


class Notes:
    """Numbers that a policy remembers once for a path. Each is declared by its first use, and is 0 at first."""

    def __init__(self, recall: Callable[["Notes", str], Value]) -> None:
        self._recall = recall

    def __getattr__(self, name: str) -> Value:
        setattr(self, name, self._recall(self, name))
        return getattr(self, name)

    def __setattr__(self, name: str, value: Value) -> None:
        vars(self)[name] = value


class PoolPolicy(ABC):
    """The same rule for each pool, with numbers to learn.

    `decide` may use arithmetic, comparisons, `abs`, numpy's `minimum`, `maximum`, `clip` and `where`, a `sum` over the
    pools, `[:, pool : pool + 1]` on what it was given, `side_by_side` and `self.network`.
    Its memory has the `remembered` numbers of each pool, the `common` notes, and the `notes` on each pool.
    The contract has 16 binary places, and what it remembers must stay within 32,768.
    """

    shared: ClassVar[Sequence[str]]  # the names of the first observations
    by_pool: ClassVar[Sequence[str]]  # and of those that follow for each pool
    remembered: ClassVar[Sequence[str]]

    def __init__(self, figures: Figures) -> None:
        self.figures = figures
        self.pools: int = figures["pools"]
        self.pool = SimpleNamespace(**{name: np.array(each) for name, each in figures.items() if type(each) is list})
        self.numbers: dict[str, Value] = {}
        self.rates: dict[str, float] = {}
        self._random = np.random.Generator(np.random.PCG64(0))

    @abstractmethod
    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        """Return each pool's actions, and change `memory`, which is all 0 at first."""

    def learned(self, name: str, start: float | Array, rate: float = 1) -> Value:
        """Return a number to learn, or one for each pool if `start` is an array. `rate` scales its steps."""
        if name not in self.numbers:
            self.numbers[name], self.rates[name] = np.array(start, float), rate
        return self.numbers[name]

    def each(self, name: str, start: float | Array, rate: float = 1) -> Value:
        """Return a number to learn for each pool."""
        return self.learned(name, np.zeros(self.pools) + start, rate)

    def network(self, name: str, inputs: Sequence[Value], hidden: int) -> list[Value]:
        """Apply a network with one hidden layer, whose outputs are 0 at first. Inputs should be of about unit size."""
        if f"{name} in" not in self.numbers:
            self.learned(f"{name} in", self._random.standard_normal((hidden, len(inputs) + 1)) / len(inputs) ** 0.5, 2)
            self.learned(f"{name} out", np.zeros((LANES, hidden + 1)), 0.5)
        return apply_network(inputs, self.numbers[f"{name} in"], self.numbers[f"{name} out"])

    def blank_memory(self, paths: int) -> SimpleNamespace:
        """Return the memory of a path's first round."""
        memory = self.memory_with_notes(lambda notes, name: np.zeros((paths, 1)))
        vars(memory).update(dict.fromkeys(self.remembered, np.zeros((paths, self.pools))))
        return memory

    def memory_with_notes(self, recall: Callable[[Notes, str], Value]) -> SimpleNamespace:
        """Return a memory that has only notes, whose values come from `recall` until they are set."""
        return SimpleNamespace(common=Notes(recall), notes=[Notes(recall) for _ in range(self.pools)])

    def play(self, observations: Value, memory: SimpleNamespace) -> Value:
        """Return the market's rows of actions for its rows of observations."""
        first, stride = len(self.shared), len(self.by_pool)
        seen = {name: observations[:, index : index + 1] for index, name in enumerate(self.shared)}
        seen |= {name: observations[:, first + index :: stride] for index, name in enumerate(self.by_pool)}
        actions = self.decide(SimpleNamespace(**seen), memory)
        return np.stack(actions, axis=2).reshape(observations.shape[0], -1)


def apply_network(inputs: Sequence[Value], first: Value, second: Value) -> list[Value]:
    """Return the outputs of a network with these two layers of weights, of which there are at most `LANES`."""
    if hasattr(inputs[0], "through"):
        outputs: list[Value] = inputs[0].through(inputs, first, second)
        return outputs
    result = _apply(inputs, first, second)
    return [result[index] for index in range(second.shape[0])]


def root(value: Value, usual: float, steps: int) -> Value:
    """Approximate a square root by Newton's method, which is most exact where the root is near `usual`."""
    guess = usual / 2 + value / (2 * usual)
    for _ in range(steps):
        guess = (guess + value / guess) / 2
    return guess


def side_by_side(columns: Sequence[Value]) -> Value:
    """Join a value for each pool, none of which may depend on a learned number."""
    if all(isinstance(column, int | float | np.ndarray) for column in columns):
        columns = np.broadcast_arrays(*map(np.atleast_2d, columns))
    return np.concatenate(columns, axis=1)


def _apply(inputs: Sequence[Value], first: Value, second: Value) -> Value:
    """Return a network's outputs, by [output, path, pool]. The last weight of each row is its bias."""
    shape = np.broadcast_shapes(*(each.shape for each in inputs))
    rows = np.ones((len(inputs) + 1, *shape))
    for row, each in zip(rows, inputs, strict=False):
        row[:] = plain(each)
    rows = rows.reshape(len(rows), -1)
    hidden = np.ones((first.shape[0] + 1, rows.shape[1]))
    np.maximum(plain(first) @ rows, 0, out=hidden[:-1])
    result = (plain(second) @ hidden).reshape(-1, *shape)
    if not isinstance(first, Traced):
        return result
    gradients: list[Array] = []

    def gradient_of(gradient: Array, index: int) -> Array:
        if not gradients:
            gradient = gradient.reshape(second.shape[0], -1)
            inner = (second.value[:, :-1].T @ gradient) * (hidden[:-1] > 0)
            gradients.extend([inner @ rows.T, gradient @ hidden.T, *(first.value.T @ inner).reshape(-1, *shape)])
        return gradients[index]

    return first.derive(result, [first, second, *inputs], gradient_of)
