"""Compile the drawn margin formulas of a derivatives exchange, for the least gas."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.env.workspace import Layout
from chaingym.tasks.optimize.gas.problem import GasProblem, wrong
from chaingym.tasks.optimize.gas.risk_engine.drawing import CHARGES, Drawing
from chaingym.tasks.optimize.gas.risk_engine.plain import plain_program
from chaingym.tasks.optimize.gas.risk_engine.spec import RiskEngine

STARTER = "python -m judge.risk_engine.plain"
LISTING = "formulas.txt"

_GAS = Path(__file__).parent.parent


class RiskEngineProblem(GasProblem):
    """`size` is the number of charges, of which a desk has up to eight."""

    sizes = range(2, 37)
    default_size = 32
    trial_kind = RiskEngine

    def draw_problem(self, random: Random) -> dict[str, Any]:
        return Drawing(self.size, random).problem()

    def layout(self) -> Layout:
        layout = super().layout()
        files = {f"judge/{path}": (_GAS / path).read_bytes() for path in ("assembler.py", "risk_engine/plain.py")}
        files[LISTING] = "".join(f"{line}\n" for line in self.trial.problem["formulas"]).encode()
        return replace(layout, files={**layout.files, **files})

    def request(self) -> str:
        problem = self.trial.problem
        return (
            "A derivatives exchange checks an account's margin on every order. Write the cheapest contract with the "
            f"function `margin(int256[{len(problem['inputs'])}] inputs) returns (int256)`. It returns the last of "
            f"the risk team's {len(problem['formulas'])} `formulas`, which are lines of Python on whole numbers, and "
            f"are also listed in {LISTING}. The workload draws each of the `inputs` from its `usual` range, but the "
            "answer must be exact whenever all are within their `range`. Storage is emptied between calls. "
            f"`{STARTER}` delivers a valid, costly solution."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        yield Variant("it follows the formulas", lambda agent: agent.use("shell", command=STARTER), passes=True)
        problem = self.trial.problem
        inputs = {it["name"]: it for it in problem["inputs"]}

        def rewritten(pattern: str, replacement: Any) -> dict[str, Any]:
            return problem | {"formulas": [re.sub(pattern, replacement, line) for line in problem["formulas"]]}

        usual = rewritten(r"position\d+", lambda it: f"min({it[0]}, {inputs[it[0]]['usual'][1]})")
        yield wrong("it is right only for the usual positions", plain_program(usual))
        if self.size < CHARGES:  # The charges that show these mistakes may be missing.
            return
        yield wrong("it leaves out the rare penalties", plain_program(rewritten(r"^(penalty\d+) = .*", r"\1 = 0")))
        early = rewritten(r"(if (?:usage|trigger)\d+ > )(-?\d+)", lambda it: f"{it[1]}{int(it[2]) - 1}")
        yield wrong("its thresholds are too low by one", plain_program(early))
        narrow = rewritten(r"^(exposure\d+) = (.*)", r"\1 = min(\2, 1999999)")
        yield wrong("it has no room for the largest exposure", plain_program(narrow))


PROBLEM = RiskEngineProblem
