"""Values as linear forms of atoms, with their bounds and a sample from the workload.

Equal atoms are one object, so sums that are written in different orders come out the same.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from math import gcd
from typing import Any, Literal

Kind = Literal["input", "table", "sum", "product", "quotient", "positive", "max", "when"]


@dataclass(eq=False)
class Atom:
    """A value that is not a linear form of others.

    A `table` is a function of one small input. A `sum` hides a form so that it is worked out only once. A `positive`
    is its operand or 0, whichever is more. A `when` is its second operand if the first is not negative, or else 0.
    """

    kind: Kind
    operands: tuple["Form", ...]
    detail: Any  # an input's index, a table's entries, or a divisor
    low: int
    high: int
    sample: Any
    number: int  # the order in which atoms were made

    def __hash__(self) -> int:
        return self.number


@dataclass(frozen=True)
class Form:
    """A constant plus multiples of atoms. The bounds may be tighter than those of the atoms imply."""

    terms: dict[Atom, int] = field(default_factory=dict)
    constant: int = 0
    low: int = 0
    high: int = 0

    @classmethod
    def of(cls, value: "int | Atom") -> "Form":
        """Return the form of a number or an atom."""
        if isinstance(value, Atom):
            return cls({value: 1}, 0, value.low, value.high)
        return cls({}, value, value, value)

    @classmethod
    def summing(cls, terms: Iterable[tuple[Atom, int]], constant: int = 0) -> "Form":
        """Return the form with these terms, and the bounds that their atoms imply."""
        kept = {atom: factor for atom, factor in terms if factor}
        low = sum(factor * (atom.low if factor > 0 else atom.high) for atom, factor in kept.items())
        high = sum(factor * (atom.high if factor > 0 else atom.low) for atom, factor in kept.items())
        return cls(kept, constant, low + constant, high + constant)

    @property
    def key(self) -> Hashable:
        """What equal forms share."""
        return frozenset(self.terms.items()), self.constant

    @property
    def sample(self) -> Any:
        """The form's value in each call of the sample."""
        return sum((factor * atom.sample for atom, factor in self.terms.items()), self.constant)

    def within(self, low: int, high: int) -> "Form":
        """Return the form with these bounds, where they are tighter."""
        return replace(self, low=max(low, self.low), high=min(high, self.high))

    def __add__(self, other: "Form | int") -> "Form":
        if isinstance(other, int):
            return Form(self.terms, self.constant + other, self.low + other, self.high + other)
        terms = self.terms | {atom: self.terms.get(atom, 0) + factor for atom, factor in other.terms.items()}
        total = Form.summing(terms.items(), self.constant + other.constant)
        return total.within(self.low + other.low, self.high + other.high)

    def __mul__(self, factor: int) -> "Form":
        low, high = sorted((self.low * factor, self.high * factor))
        return Form({atom: it * factor for atom, it in self.terms.items() if factor}, self.constant * factor, low, high)

    def __sub__(self, other: "Form | int") -> "Form":
        return self + other * -1

    def divided(self, divisor: int) -> "Form":
        """Return the form over a divisor of all its factors, rounded down."""
        terms = {atom: factor // divisor for atom, factor in self.terms.items()}
        low, high = sorted((self.low // divisor, self.high // divisor))
        return Form(terms, self.constant // divisor, low, high)

    def primitive(self) -> tuple[int, "Form"]:
        """Return a factor, and the form that its multiples share, whose oldest atom has a positive factor."""
        factor = gcd(self.constant, *self.terms.values())
        if self.terms[min(self.terms, key=hash)] < 0:
            factor = -factor
        return factor, self.divided(factor)
