"""The best known compiler of the formulas.

The fast path assumes a usual account, whose values are small enough for many to share a word. If any of its guards
raises an alarm, the slow path starts again with no assumptions.
"""

from random import Random
from typing import Any

import numpy as np

from ..assembler import Program, assemble, deliver
from ..trial import read_problem
from .reference_exact import exact_program
from .reference_fast import FastDesk, Net, box_of
from .reference_lanes import Tournament, packed
from .reference_nodes import Node, argument, dot
from .reference_reading import Engine, reach, undominated
from .reference_schedule import Step, chained, ordered, write
from .spec import usual_account

SAMPLES = 2000
RATE_BITS = 16
SCAN_BITS = 32
RETURN: Program = [0, "MSTORE", 32, 0, "RETURN"]


def compile_engine(problem: dict[str, Any]) -> bytes:
    """Return the runtime code."""
    random, engine = Random(0), Engine(problem)
    sample = np.array([usual_account(problem["inputs"], random) for _ in range(SAMPLES)])
    return assemble([*_fast_program(engine, sample, random), ":slow", *exact_program(engine), *RETURN])


def _fast_program(engine: Engine, sample: Any, random: Random) -> Program:
    nets, scan = _scan(engine) if engine.scenarios else ([None], None)
    shared, rates = _rates(engine)
    sums: dict[str, Node] = {}
    roots, constant = list(shared), 0
    for desk, net, factor in zip(engine.desks, nets, rates, strict=True):
        positions, prices = (sample[:, [it.offset // 32 for it in inputs]] for inputs in (desk.positions, desk.prices))
        fast = FastDesk(desk, net, factor, positions * prices, random)
        roots += chained(ordered(fast.steps, sums, shared, random), sums)
        constant += fast.constant
    if scan:
        tournament, offset = scan
        worst = tournament.winner(sums["nets"].plus(offset), SCAN_BITS).over(engine.divisor)
        roots += chained([Step("margin", worst)], sums)
    result = Node((sums["margin"].plus(constant), sums["alarms"]), ["@slow", "JUMPI"])
    return [*write([*roots, result]), *RETURN]


def _scan(engine: Engine) -> tuple[list[Net | None], tuple[Tournament, int]]:
    """Plan the scan of the net exposures, which are limited until it fits its lanes. Its word needs an offset."""
    limits = np.array([reach(desk.net, box_of(desk)) for desk in engine.desks], dtype=object)
    forms = undominated(engine.scenarios, [], limits)
    tournament = Tournament(forms, limits)
    while tournament.width > SCAN_BITS:
        limits = np.minimum(limits, 2 ** ((max(limits) - 1).bit_length() - 1))
        tournament = Tournament(forms, limits)
    word = tournament.word(SCAN_BITS)
    return list(map(Net, limits, word[:-1])), (tournament, word[-1] - word[:-1] @ limits)


def _rates(engine: Engine) -> tuple[list[Node], list[Node | None]]:
    """Return the nodes that the desks share, and each desk's form of the rates. Three or more share a word."""
    rates = [argument(it.offset) for it in engine.rates]
    forms = [next((it.forms[1] for it in desk.charges if it.kind == "funding"), None) for desk in engine.desks]
    wanted = [form for form in forms if form is not None]
    if len(wanted) < 3:
        return [], [None if form is None else dot(form, rates) for form in forms]
    word = dot(packed(wanted, RATE_BITS), rates)
    lanes = [word.over(2 ** (RATE_BITS * lane)) for lane in range(len(wanted))]
    factors = iter([*(lane.then(2**RATE_BITS - 1, "AND") for lane in lanes[:-1]), lanes[-1]])
    return [word], [None if form is None else next(factors) for form in forms]


if __name__ == "__main__":
    deliver(compile_engine(read_problem()))
