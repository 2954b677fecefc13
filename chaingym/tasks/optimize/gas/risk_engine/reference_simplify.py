"""Turning the formulas into forms, with folding, range analysis, tables for small inputs, and speculation.

A choice that nearly always goes one way is assumed to, and leaves a guard: a form that must not be negative.
"""

import ast
import operator
from collections.abc import Callable, Hashable
from functools import reduce
from itertools import combinations
from math import gcd
from typing import Any

import numpy as np

from .reference_forms import Atom, Form, Kind

TABLE_ENTRIES = 32


class Simplifier:
    """Simplifies one engine. It speculates on choices that go the other way in under `rarity` of the sample.

    The `sealed` names are worked out once, and the rest are merged into the forms that use them.
    """

    def __init__(self, problem: dict[str, Any], sample: Any, rarity: float, sealed: frozenset[str]) -> None:
        self._inputs = {it["name"]: (index, *it["range"]) for index, it in enumerate(problem["inputs"])}
        self._formulas = dict(line.split(" = ") for line in problem["formulas"])
        self._sample, self._rarity, self._sealed = sample, rarity, sealed
        self._atoms: dict[Hashable, Atom] = {}
        self._names: dict[str, Form] = {}
        self._guards: dict[Hashable, Form] = {}
        self.result = self._name("margin")
        self.guards = list(self._guards.values())  # The bounds of each hold if those before it do.

    def _atom(self, kind: Kind, operands: tuple[Form, ...], detail: Any, bounds: tuple[int, int], sample: Any) -> Form:
        key = kind, tuple(it.key for it in operands), detail
        if key not in self._atoms:
            self._atoms[key] = Atom(kind, operands, detail, *bounds, sample, len(self._atoms))
        return Form.of(self._atoms[key])

    def _name(self, name: str) -> Form:
        if name in self._inputs:
            index, low, high = self._inputs[name]
            return self._atom("input", (), index, (low, high), self._sample[:, index])
        if name not in self._names:
            form = self._evaluate(ast.parse(self._formulas[name], mode="eval").body)
            self._names[name] = self._seal(form) if name in self._sealed or not _is_linear(form) else form
        return self._names[name]

    def _seal(self, form: Form) -> Form:
        if len(form.terms) < 2:
            return form
        factor, inner = (form - form.constant).primitive()
        return self._atom("sum", (inner,), None, (inner.low, inner.high), inner.sample) * factor + form.constant

    def _evaluate(self, node: ast.expr) -> Form:
        match node:
            case ast.Constant(int(number)):
                return Form.of(number)
            case ast.Name(name):
                return self._name(name)
            case ast.UnaryOp(ast.USub(), operand):
                return self._evaluate(operand) * -1
            case ast.BinOp(left, kind, right):
                one, other = self._evaluate(left), self._evaluate(right)
                if isinstance(kind, ast.Mult):
                    return self._tabulated(operator.mul, one, other) or self._product(one, other)
                if isinstance(kind, ast.FloorDiv):
                    return self._tabulated(operator.floordiv, one, other) or self._quotient(one, other.constant)
                total = one + other if isinstance(kind, ast.Add) else one - other
                return (len(total.terms) > 1 and self._tabulated(int, total)) or total
            case ast.Call(ast.Name("abs"), [operand]):
                form = self._operand(operand)
                return self._tabulated(abs, form) or self._absolute(form)
            case ast.Call(ast.Name(name), operands):
                sign = 1 if name == "max" else -1
                forms = [self._operand(it) * sign for it in operands]
                return (self._tabulated(max, *forms) or self._maximum(forms)) * sign
            case ast.IfExp(ast.Compare(left, [ast.Gt()], [right]), yes, no):
                return self._choice(self._evaluate(left) - self._evaluate(right) - 1, yes, no)
        raise ValueError(f"{ast.unparse(node)} is not an expression of the formulas.")

    def _operand(self, node: ast.expr) -> Form:
        """Evaluate something that will appear in several forms."""
        form = self._evaluate(node)
        return form if _is_linear(form) else self._seal(form)

    def _tabulated(self, function: Callable[..., int], *forms: Form) -> Form | None:
        """Return a function of some forms as a table, if they depend on only one small input."""
        sources = {_small_input(atom) for form in forms for atom in form.terms}
        if not sources:
            return Form.of(function(*(form.constant for form in forms)))
        source = sources.pop()
        if sources or source is None:
            return None

        def value(form: Form, index: int) -> int:
            entries = ((atom.detail[index] if atom.kind == "table" else index, it) for atom, it in form.terms.items())
            return form.constant + sum(entry * factor for entry, factor in entries)

        table = tuple(function(*(value(form, index) for form in forms)) for index in range(source.high + 1))
        return self._atom("table", (Form.of(source),), table, (min(table), max(table)), np.array(table)[source.sample])

    def _product(self, one: Form, other: Form) -> Form:
        if not one.terms or not other.terms:
            return one * other.constant if one.terms else other * one.constant
        (a, one), (b, other) = sorted((one.primitive(), other.primitive()), key=lambda it: max(map(hash, it[1].terms)))
        ends = [x * y for x in (one.low, one.high) for y in (other.low, other.high)]
        return self._atom("product", (one, other), None, (min(ends), max(ends)), one.sample * other.sample) * (a * b)

    def _quotient(self, form: Form, divisor: int) -> Form:
        common = gcd(divisor, *form.terms.values())
        form, divisor = form.within(0, form.high).divided(common), divisor // common
        if divisor == 1:
            return form
        atom = next(iter(form.terms))
        if atom.kind == "quotient" and form.key == Form.of(atom).key:
            return self._quotient(atom.operands[0], atom.detail * divisor)
        bounds = form.low // divisor, form.high // divisor
        return self._atom("quotient", (form,), divisor, bounds, form.sample // divisor)

    def _holds(self, form: Form) -> bool:
        """Return whether a form is never negative, or may be assumed not to be, in which case it becomes a guard."""
        if form.low >= 0:
            return True
        if form.high < 0 or np.mean(form.sample < 0) >= self._rarity:
            return False
        form = form.divided(gcd(*form.terms.values()))
        key = frozenset(form.terms.items())
        old = self._guards.get(key, form)
        self._guards[key] = old + min(form.constant - old.constant, 0)
        return True

    def _positive(self, form: Form) -> Form:
        if self._holds(form):
            return form.within(0, form.high)
        if self._holds(form * -1):
            return Form.of(0)
        atom = next(iter(form.terms))
        if atom.kind == "positive" and len(form.terms) == 1 and form.constant * form.terms[atom] < 0:
            # Cutting a ramp off again is another ramp on the same operand.
            line = atom.operands[0] * form.terms[atom] + form.constant
            ramp = self._positive(line) if form.constant < 0 else form + self._positive(line * -1)
            return ramp.within(0, form.high)
        factor = gcd(form.constant, *form.terms.values())
        inner = form.divided(factor)
        return self._atom("positive", (inner,), None, (0, inner.high), np.maximum(inner.sample, 0)) * factor

    def _absolute(self, form: Form) -> Form:
        return (self._positive(form) * 2 - form).within(0, max(form.high, -form.low))

    def _maximum(self, forms: list[Form]) -> Form:
        forms = _undominated(forms)
        low, high = max(it.low for it in forms), max(it.high for it in forms)
        if len(forms) > 2:
            return self._atom("max", tuple(forms), None, (low, high), reduce(np.maximum, [it.sample for it in forms]))
        forms.sort(key=lambda it: len(it.terms))
        return (forms[0] + self._positive(forms[-1] - forms[0])).within(low, high)

    def _choice(self, test: Form, yes: ast.expr, no: ast.expr) -> Form:
        """Return `yes` where a test is not negative, and `no` elsewhere."""
        is_small = all(map(_small_input, test.terms))
        if not is_small and self._holds(test):
            return self._evaluate(yes)
        if not is_small and self._holds(test * -1 - 1):
            return self._evaluate(no)
        one, other = self._evaluate(yes), self._evaluate(no)
        if table := self._tabulated(lambda it, a, b: a if it >= 0 else b, test, one, other):
            return table
        change = one - other
        bounds = min(change.low, 0), max(change.high, 0)
        return other + self._atom("when", (test, change), None, bounds, (test.sample >= 0) * change.sample)


def _small_input(atom: Atom) -> Atom | None:
    """Return the small input that an atom is, or is a table of."""
    if atom.kind == "table":
        return next(iter(atom.operands[0].terms))
    return atom if atom.kind == "input" and atom.low == 0 and atom.high < TABLE_ENTRIES else None


def _is_linear(form: Form) -> bool:
    """Whether a form is short, and has only atoms that many other forms are likely to share."""
    return len(form.terms) < 8 and all(atom.kind in ("input", "product", "sum") for atom in form.terms)


def _undominated(forms: list[Form]) -> list[Form]:
    """Drop the forms that lie halfway between two others, which can never be the only greatest."""
    distinct = {form.key: form for form in forms}
    if len(distinct) < 3:
        return list(distinct.values())
    sums = {(one + other).key for one, other in combinations(distinct.values(), 2)}
    return [form for form in distinct.values() if (form * 2).key not in sums]
