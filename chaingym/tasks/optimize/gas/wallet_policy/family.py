"""Compile a smart wallet's drawn policy, under a skewed workload, for the least gas."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.env.workspace import Layout
from chaingym.tasks.optimize.gas.problem import GasProblem, wrong
from chaingym.tasks.optimize.gas.wallet_policy.drawing import Drawing
from chaingym.tasks.optimize.gas.wallet_policy.plain import plain_program
from chaingym.tasks.optimize.gas.wallet_policy.spec import WalletPolicy

STARTER = "python -m judge.wallet_policy.plain"

_GAS = Path(__file__).parent.parent


class WalletPolicyProblem(GasProblem):
    """The policy has 15 * `size` rules, and the workload 2 * `size` flows."""

    sizes = range(1, 18)
    default_size = 16
    trial_kind = WalletPolicy

    def draw_problem(self, random: Random) -> dict[str, Any]:
        return Drawing(self.size, random).problem()

    def layout(self) -> Layout:
        layout = super().layout()
        starter = {f"judge/{path}": (_GAS / path).read_bytes() for path in ("assembler.py", "wallet_policy/plain.py")}
        return replace(layout, files={**layout.files, **starter})

    def request(self) -> str:
        return (
            "A smart wallet checks each transaction against its policy. Write the cheapest contract with the function "
            "`check(address target, bytes4 selector, address recipient, uint32 amount, bytes12 terms) returns "
            f"(uint256)`. It returns the `verdict` of the first of the {len(self.trial.problem['rules'])} `rules` "
            "whose conditions all hold, or 0 if there is none. `terms` packs nine more fields. The workload is the "
            "wallet's usual `flows`, but the answer must be right for any addresses and selector, and any numbers up "
            f"to the limits `MOST` in the specification. Storage is emptied between calls. `{STARTER}` "
            "delivers a valid, costly solution."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        yield Variant("it tries the rules in turn", lambda agent: agent.use("shell", command=STARTER), passes=True)
        problem = self.trial.problem
        narrowed = deepcopy(problem)
        for rule in narrowed["rules"]:
            for condition in rule["when"]:
                if "min" in condition and 0 < condition["min"] < condition["max"]:
                    condition["min"] += 1
        yield wrong("it leaves out the lower ends of the ranges", plain_program(narrowed))
        scoped = [rule for rule in problem["rules"] if rule["when"][0]["field"] in ("target", "selector")]
        yield wrong("it lacks the broad rules, which seldom match", plain_program(problem | {"rules": scoped}))
        shortened = deepcopy(problem)
        for values in shortened["known"]["target"].values():
            values[0] = values[0][:-8]
        program = plain_program(shortened)
        yield wrong("it ignores the last four bytes of a target", [*program[:2], 32, "SHR", *program[2:]])


PROBLEM = WalletPolicyProblem
