"""Planning the hash: which S-box inputs share a word, and from which earlier values each word is summed.

Every S-box input is an affine form of the hash's inputs and earlier S-box outputs, so the state is never computed.
Such a form grows with each partial round. But the last few S-box inputs and outputs determine the state, so a form can
be rewritten over those alone.
"""

from typing import NamedTuple

from .spec import FieldHash

LANES = 5
MAX_TERMS = 60  # with more, a word could overflow

Value = tuple[str, int]  # ("input", position), ("x", S-box), ("y", S-box) or ONE
Form = dict[Value, int]
ONE: Value = ("one", 0)


class Word(NamedTuple):
    """The inputs of consecutive S-boxes, which are summed together."""

    first: int
    forms: list[Form]

    @property
    def terms(self) -> set[Value]:
        return {value for form in self.forms for value in form}


class Planner:
    """The hash as a list of S-boxes. The result counts as one more, whose exponent is 1."""

    def __init__(self, spec: FieldHash) -> None:
        self.prime, self.width = spec.prime, spec.width
        self.forms: list[Form] = []
        self.exponents: list[int] = []
        state: list[Form] = [{("input", position): 1} for position in range(spec.width)]
        for step in spec.problem["rounds"]:
            rows = zip(spec.problem["matrices"][step["matrix"]], step["constants"], strict=True)
            state = [self._sum([({ONE: 1}, constant), *zip(state, row, strict=True)]) for row, constant in rows]
            for position in step["sboxes"]:
                self.forms.append(state[position])
                state[position] = {("y", len(self.exponents)): 1}
                self.exponents.append(step["exponent"])
        self.forms.append(self._sum([(form, 1) for form in state]))
        self.exponents.append(1)
        lengths = (0, *range(max(1, self.width - 2), self.width + 2))
        self._choices = [
            [self._rewritten(first, length) for length in lengths if length <= first]
            for first in range(len(self.forms))
        ]

    def _sum(self, parts: list[tuple[Form, int]]) -> Form:
        total: Form = {}
        for form, factor in parts:
            for value, coefficient in form.items():
                total[value] = (total.get(value, 0) + coefficient * factor) % self.prime
        return {value: coefficient for value, coefficient in total.items() if coefficient}

    def _rewritten(self, first: int, length: int) -> list[Form]:
        """Return a word's forms, after the last `length` S-box inputs have each replaced one of the oldest values."""
        forms = self.forms[first : first + LANES]
        zeros = [{**self.forms[box], ("x", box): -1} for box in range(first - length, first)]
        while zeros:
            zero = zeros.pop(0)
            oldest = min((value for value in zero if value[0] in ("input", "y")), default=None)
            if oldest:
                inverse = pow(zero[oldest], -1, self.prime)
                forms = [self._sum([(form, 1), (zero, -form.get(oldest, 0) * inverse)]) for form in forms]
                zeros = [self._sum([(form, 1), (zero, -form.get(oldest, 0) * inverse)]) for form in zeros]
        return forms

    def plan(self, gas_to_keep: float) -> list[Word]:
        """Return the cheapest words, if it costs this much to keep an S-box input for one of them."""
        best: dict[int, tuple[float, list[Word]]] = {0: (0, [])}
        for first, choices in enumerate(self._choices):
            gas_before, words = best[first]
            for forms in choices:
                for lanes in range(1, len(forms) + 1):
                    word = Word(first, forms[:lanes])
                    terms = word.terms
                    gas = gas_before + sum(
                        13 + gas_to_keep * (kind == "x") + 4 * (kind == "y" and box >= first) for kind, box in terms
                    )
                    end = first + lanes
                    if len(terms) <= MAX_TERMS and (end not in best or gas < best[end][0]):
                        best[end] = (gas, [*words, word])
        return best[len(self.forms)][1]
