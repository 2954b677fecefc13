"""Compute a drawn rate curve in fixed point, within a stated error, for the least gas."""

from collections.abc import Iterator
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.gas.curve.spec import TOLERANCE, Curve
from chaingym.tasks.optimize.gas.problem import CORRECT, GasProblem, compiling


class CurveProblem(GasProblem):
    """`size` is the number of decimals that must be right."""

    sizes = range(3, 14)
    default_size = 10
    trial_kind = Curve

    def draw_problem(self, random: Random) -> dict[str, Any]:
        one = TOLERANCE * 10**self.size
        end = random.randrange(one, 2 * one)
        bends = []
        for _ in range(2 + self.size // 2):
            width = end * random.randrange(100, 200) // 50_000 * 2 ** random.randrange(5)
            centre = random.randrange(end // 20, end - end // 20)
            bends.append([centre, width, random.randrange(50, 900), random.randrange(one // 200, one // 20)])
        busy = []
        for _ in range(4):
            length = random.randrange(end // 12, end // 4)
            low = random.randrange(end - length)
            busy.append([low, low + length])
        base = random.randrange(one // 50, one // 10)
        code_limit = 4096 * max(3, self.size - 7)
        return {"end": end, "base": base, "bends": sorted(bends), "busy": busy, "code_limit": code_limit}

    def request(self) -> str:
        return (
            "Write the cheapest contract with the function `rate(uint256 x) returns (uint256)`, a lending market's "
            f"rate curve with {self.size + 3} decimals. The curve is `base` plus, for each (centre, width, kink, step) "
            "of `bends`, kink * (r + d) / 1000 + step * (r + d) / r, where d = x - centre and r = sqrt(d^2 + width^2). "
            f"For every x under {self.trial.problem['end']} the result must be within {TOLERANCE} of the curve. For "
            "every other x the call must fail, in any way. Storage is emptied between calls."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        end = self.trial.problem["end"]
        guard = f"assert x < {end}"
        yield Variant("it follows the formula in Vyper", compiling("Rate.vy", self._vyper(guard)), passes=True)
        mistakes = {
            "it accepts the end itself": f"assert x <= {end}",
            "it is wrong on one thousandth of the inputs": f"{guard}\n    if x // {end // 1000} == 7: return 0",
            "it is wrong at 0 alone": f"{guard}\n    if x == 0: return 0",
        }
        for name, start in mistakes.items():
            yield Variant(name, compiling("Rate.vy", self._vyper(start)), fails_on=CORRECT)

    def _vyper(self, start: str) -> str:
        return f"""\
@external
@pure
def rate(x: uint256) -> uint256:
    {start}
    total: uint256 = {self.trial.problem["base"]}
    for bend: uint256[4] in {self.trial.problem["bends"]}:
        distance: uint256 = max(x, bend[0]) - min(x, bend[0])
        root: uint256 = isqrt(distance * distance + bend[1] * bend[1])
        ramp: uint256 = root + x - bend[0]
        total += bend[2] * ramp // 1000 + bend[3] * ramp // root
    return total
"""


PROBLEM = CurveProblem
