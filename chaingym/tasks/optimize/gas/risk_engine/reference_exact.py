"""The slow path, which is short, and right for all inputs. Each value has a word of its own."""

from collections.abc import Sequence

from ..assembler import Program
from .reference_nodes import NEGATIVE_PART, POSITIVE_PART, SIZE, Adjuster, Node, argument, dot, total
from .reference_reading import Charge, Desk, Engine, Form, undominated
from .reference_schedule import Step, chained, write


def exposures_of(desk: Desk) -> list[Node]:
    """Return a desk's exposures."""
    pairs = zip(desk.positions, desk.prices, strict=True)
    return [Node((argument(position.offset), argument(price.offset)), ["MUL"]) for position, price in pairs]


def exact_program(engine: Engine) -> Program:
    """Return code that leaves the margin on top of the stack."""
    steps, nets = [], []
    for desk in engine.desks:
        exposures, adjuster = exposures_of(desk), Adjuster()
        gross = total(it.then(*SIZE) for it in exposures)
        if engine.scenarios:
            nets.append(dot(desk.net, exposures))
            steps.append(Step(None, nets[-1]))
        for charge in desk.charges:
            value = adjuster.adjusted(_charge(charge, engine, desk, exposures, gross), charge.adjustments)
            steps.append(Step("margin", value.less(0)))
    if engine.scenarios:
        steps.append(Step("margin", _greatest(engine.scenarios, nets).over(engine.divisor)))
    return write(chained(steps, {}))


def _charge(charge: Charge, engine: Engine, desk: Desk, exposures: list[Node], gross: Node) -> Node:
    def if_passed(test: Form, node: Node) -> Node:
        return Node((dot(test, exposures).then("NOT", 255, "SHR"), node), ["MUL"])

    if charge.kind in ("worst", "stress"):
        box = [position.most * price.most for position, price in zip(desk.positions, desk.prices, strict=True)]
        worst = _greatest(undominated(charge.forms, charge.tests, box), exposures)
        return if_passed(charge.tests[0], worst) if charge.tests else worst
    if charge.kind == "funding":
        size = dot(charge.forms[0], [argument(it.offset) for it in desk.positions]).then(*SIZE)
        return Node((size, dot(charge.forms[1], [argument(it.offset) for it in engine.rates])), ["MUL"])
    if charge.kind == "tiers":
        return total(dot(form, [gross]).then(*POSITIVE_PART) for form in charge.forms)
    if charge.kind == "volatility":
        return products(charge.forms, exposures, exposures).over(charge.divisor)
    if charge.kind == "limits":
        penalties = [dot([*form[:-1], 0], exposures).then(*SIZE).plus(form[-1]) for form in charge.forms]
        return total([gross.over(charge.divisor), *map(if_passed, charge.tests, penalties)])
    part = SIZE if charge.kind == "basis" else POSITIVE_PART
    return total(dot(form, exposures).then(*part) for form in charge.forms)


def products(forms: Sequence[Form], factors: Sequence[Node], variables: Sequence[Node]) -> Node:
    """Return the sum of each form times its factor."""
    pairs = zip(forms, factors, strict=True)
    return total(Node((dot(form, variables), factor), ["MUL"]) for form, factor in pairs if any(form))


def _greatest(forms: Sequence[Form], variables: Sequence[Node]) -> Node:
    best = dot(forms[0], variables)
    for form in forms[1:]:
        best = Node((best, dot(-form, variables)), ["DUP2", "ADD", *NEGATIVE_PART, "SWAP1", "SUB"])
    return best
