"""Reading the formulas into desks, whose charges are made of linear forms of the exposures."""

import re
from dataclasses import dataclass
from math import gcd
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.optimize import linprog

Form = Any  # an array of a factor for each variable, and then a constant

NAME = r"[a-z]+\d+"
WEIGHT = r"(?:(\d+) \* )?"
NO_LIMIT = 10**20


class Input(NamedTuple):
    """An argument: where it is in the calldata, and the largest size that it usually has and that it may have."""

    offset: int
    usual: int
    most: int


class Adjustment(NamedTuple):
    """A step after a charge. `number` is a factor, a divisor or a limit."""

    kind: Literal["affine", "haircut", "floor", "cap"]
    number: int
    addend: int = 0
    grade: int = 0  # where a haircut's input is
    table: tuple[int, ...] = ()


@dataclass
class Charge:
    """A part of a desk's margin. `kind` is the stem of its formula's name.

    - `worst` is the greatest of the `forms`. `stress` is that too, but 0 if its one test is negative.
    - `excess` is the sum of their positive parts, and `basis` the sum of their sizes.
    - `volatility` is the sum of each exposure times its form, over the `divisor`.
    - `funding` is the size of a form of the positions, times a form of the rates.
    - `tiers` is the sum of the positive parts of forms of the gross exposure.
    - `limits` is the gross exposure over the `divisor`, and a penalty for each of the `tests` that is not negative.
      A penalty is the size of a form without its constant, plus that constant.
    """

    kind: str
    forms: list[Form]
    tests: list[Form]
    divisor: int
    adjustments: list[Adjustment]


class Desk(NamedTuple):
    """Six assets, and the charges on them."""

    positions: list[Input]
    prices: list[Input]
    net: Form
    charges: list[Charge]


class Engine:
    """The desks, the rates, and the `scenarios` on the desks' net exposures, whose worst is added over `divisor`."""

    def __init__(self, problem: dict[str, Any]) -> None:
        self._formulas: dict[str, str] = dict(line.split(" = ") for line in problem["formulas"])
        self._inputs = {
            it["name"]: Input(4 + 32 * index, max(map(abs, it["usual"])), max(it["range"]))
            for index, it in enumerate(problem["inputs"])
        }
        self._rates = [name for name in self._inputs if name.startswith("rate")]
        self.rates = [self._inputs[name] for name in self._rates]
        exposures, nets = self._named("exposure"), self._named("net")
        count = len(exposures) // len(nets)
        self.desks = [
            self._desk(desk, exposures[count * index : count * (index + 1)], nets[index])
            for index, desk in enumerate(self._named("desk"))
        ]
        scan = re.search(rf"({NAME}) // (\d+)", self._formulas["margin"])
        self.scenarios = self._losses(scan[1], nets) if scan else []
        self.divisor = int(scan[2]) if scan else 1

    def _named(self, stem: str) -> list[str]:
        return [name for name in self._formulas if name.rstrip("0123456789") == stem]

    def _value(self, expression: str, known: dict[str, Any]) -> Any:
        names = {it: self._value(self._formulas[it], known) for it in re.findall(NAME, expression) if it not in known}
        return eval(expression, {}, known | names)

    def _form(self, expression: str, variables: list[str]) -> Form:
        def value(unit: str) -> int:
            return int(self._value(expression, {name: int(name == unit) for name in variables}))

        constant = value("")
        return np.array([*(value(name) - constant for name in variables), constant], dtype=object)

    def _losses(self, worst: str, variables: list[str]) -> list[Form]:
        return [self._form(it, variables) for it in ["0", *re.findall(NAME, self._formulas[worst])]]

    def _desk(self, name: str, exposures: list[str], net: str) -> Desk:
        pairs = [self._formulas[it].split(" * ") for it in exposures]
        positions = [position for position, _ in pairs]
        charges = [self._charge(it, exposures, positions) for it in self._formulas[name].split(" + ")]
        prices = [self._inputs[price] for _, price in pairs]
        return Desk([self._inputs[it] for it in positions], prices, self._form(net, exposures), charges)

    def _charge(self, name: str, exposures: list[str], positions: list[str]) -> Charge:
        text, kind = self._formulas[name], name.rstrip("0123456789")
        names = re.findall(NAME, text)
        if kind == "charge":
            charge = self._charge(names[0], exposures, positions)
            self._adjust(charge, text)
            return charge

        def form(expression: str) -> Form:
            return self._form(expression, exposures)

        def weighted(pattern: str, variables: list[str] = exposures) -> list[Form]:
            return [int(weight or 1) * self._form(it, variables) for weight, it in re.findall(WEIGHT + pattern, text)]

        def test(choice: str) -> Form:
            return form(choice.partition(" if ")[2].removesuffix(" else 0").replace(">", "- 1 -"))

        charge = Charge(kind, [], [], int(text.partition("//")[2] or 1), [])
        if kind == "worst":
            charge.forms = self._losses(name, exposures)
        elif kind == "stress":
            charge.forms, charge.tests = self._losses(names[0], exposures), [test(text)]
        elif kind == "excess":
            charge.forms = weighted(r"max\((.*?), 0\)")
        elif kind == "basis":
            charge.forms = weighted(r"abs\((\w+)")
        elif kind == "volatility":
            charge.forms = self._products(names[0], exposures, exposures)
        elif kind == "funding":
            rows = self._products(names[0], positions, self._rates)
            of_rates = rows[0] // gcd(*rows[0])
            charge.forms = [np.array([*(row[0] // of_rates[0] for row in rows), 0], dtype=object), of_rates]
        elif kind == "tiers":
            rates = [0, *(int(it or 1) for it in re.findall(WEIGHT + "min", text))]
            starts = [self._form(it, names[:1]) for it in re.findall(r"max\((.*?), 0\)", text)]
            charge.forms = [(rates[index + 1] - rates[index]) * start for index, start in enumerate(starts)]
        else:
            penalties = [self._formulas[it] for it in names[:-1]]
            charge.forms = [form(it.partition(" if ")[0].removeprefix("abs")) for it in penalties]
            charge.tests = list(map(test, penalties))
        return charge

    def _products(self, name: str, firsts: list[str], seconds: list[str]) -> list[Form]:
        """Return the form of the second factors that each first factor is multiplied by in a sum of products."""
        rows = np.zeros((len(firsts), len(seconds) + 1), dtype=object)
        for weight, first, second in re.findall(rf"{WEIGHT}({NAME}) \* ({NAME})", self._formulas[name]):
            rows[firsts.index(first), seconds.index(second)] += int(weight or 1)
        return list(rows)

    def _adjust(self, charge: Charge, text: str) -> None:
        name, *haircut = re.findall(NAME, text)
        numbers = [int(it) for it in re.findall(r" (\d+)", text)]
        if haircut:
            (grade,) = set(re.findall(NAME, self._formulas[haircut[0]]))
            table = tuple(self._value(haircut[0], {grade: it}) for it in range(self._inputs[grade].most + 1))
            divisor = int(np.prod(numbers))
            charge.adjustments.append(Adjustment("haircut", divisor, grade=self._inputs[grade].offset, table=table))
        elif text.startswith("("):
            factor, addend = self._form(text, [name])
            if charge.kind in ("tiers", "funding") and not charge.adjustments:
                charge.forms, factor = _scaled(charge, factor), 1
            charge.adjustments.append(Adjustment("affine", factor, addend))
        elif text.startswith("min") and numbers[-1] < NO_LIMIT:
            charge.adjustments.append(Adjustment("cap", numbers[-1]))
        elif text.startswith("max") and charge.kind == "worst" and not charge.adjustments:
            charge.forms[0][-1] = numbers[0]  # The floor takes the place of the scenario with no loss.
        elif text.startswith("max") and numbers[0]:
            charge.adjustments.append(Adjustment("floor", numbers[0]))


def _scaled(charge: Charge, factor: int) -> list[Form]:
    """Return the forms of a charge that is some times as large, whose lanes have room to spare."""
    if charge.kind == "funding":
        return [charge.forms[0], factor * charge.forms[1]]
    return [factor * form for form in charge.forms]


def reach(form: Form, box: Any) -> int:
    """Return the largest size that a form has, when no variable's size is above its entry in `box`."""
    return int(abs(form[:-1]) @ box + abs(form[-1]))


def undominated(forms: list[Form], tests: list[Form], box: Any) -> list[Form]:
    """Drop the forms that are never the only greatest, within a box and where no test is negative."""
    kept = list(forms)
    for index in reversed(range(len(forms))):
        # The last unknown is the form's lead over the others, which the program maximises.
        rows = [(other - forms[index], 1) for place, other in enumerate(kept) if place != index]
        rows += [(-test, 0) for test in tests]
        left = [[*map(float, form[:-1]), lead] for form, lead in rows]
        right = [-float(form[-1]) for form, _ in rows]
        best = linprog([0] * len(box) + [-1], left, right, bounds=[*((-it, it) for it in box), (None, 1)])
        if len(kept) > 1 and best.success and -best.fun < 0.5:
            del kept[index]
    return kept
