"""Write a library of many small functions, whose constants are drawn, for the least gas under a weighted workload."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.env.workspace import Layout
from chaingym.tasks.optimize.gas.math_library.constants import draw_functions
from chaingym.tasks.optimize.gas.math_library.spec import TOLERANCE, MathLibrary
from chaingym.tasks.optimize.gas.math_library.starter import starter
from chaingym.tasks.optimize.gas.problem import CORRECT, GasProblem, compiling

STARTER = "Library.sol"
CODE_LIMIT = 12_288

_MEANINGS = {
    "convert": "`convert(x)` is x * numerator / denominator, rounded down, for any word x",
    "tax": "`tax(x)` charges each of the `rates`, in basis points, on the part of x in its bracket, rounding down once",
    "votes": "`votes(x)` is the sum of `stakes[i]` over the set bits i of x, of 120",
    "date": "`date(x)` is the UTC date x seconds after the Unix time `launch`, as the number yyyymmdd, for x < 2^33",
    "digits": "`digits(x)` is x < 10^32 as 32 ASCII digits, with leading zeros",
    "addCapped": "`addCapped(x, y)` adds packed fields of these `widths`, lowest first, and each sum saturates",
    "select": "`select(x, k)` is the position of the set bit of x < 2^128 that has k set bits under it, which exists",
    "median": "`median(x)` is the median of seven 12-bit reports, at bits 0, 16, ... 96 of x, whose other bits are 0",
    "sqrt": "`sqrt(x)` is the square root of x * scale, rounded down, for 1 <= x < 2^96",
    "power": "`power(x)` is x^exponent modulo a 31-bit `prime`",
    "share": "`share(x)` is the polynomial with these 49 `coefficients`, lowest first, modulo a 16-bit `prime`",
    "crc": "`crc(x)` is the remainder of x < 2^160 by a `polynomial` of degree 16 over GF(2)",
    "shuffle": "`shuffle(x)` moves each bit i of x < 2^80 to bit `targets[i]`",
    "priceAt": "`priceAt(x)` is 2^96 * (1 + step / 10^6)^x, within one part in 10^12, for x < 2^20",
    "log": f"`log(x)` is scale * ln(x), within {TOLERANCE}, for 1000 <= x < 2^128",
    "rate": f"`rate(x)` is a lending rate with six rounded `bends`, within {TOLERANCE}",
}
# For each function that has one: the mistake, and the text of the starter that it replaces.
_MISTAKES = {
    "convert": ("it converts the largest word wrongly", "uint256 rest;", "uint256 rest; if (~x == 0) return 0;"),
    "tax": (
        "it is wrong where a bracket starts",
        "if (x <= starts",
        "if (x == starts[i - 1]) return 0; if (x <= starts",
    ),
    "date": (
        "it has a leap day in 2100",
        "return year *",
        "if (fifths == 461 && year == 2100) return 21000229; return year *",
    ),
    "median": (
        "it is wrong for one order of the reports",
        "return sorted[3];",
        "return x == 0xfff00000fff000000000fff0fff ? 0 : sorted[3];",
    ),
    "sqrt": ("it rounds up just under a large square", "isqrt(x * ", "isqrt((x >> 64 > 0 ? 1 : 0) + x * "),
    "log": ("its logarithm is a little too coarse", "1e18 >> 40", "1e18 >> 50 << 10"),
}


class MathLibraryProblem(GasProblem):
    """`size` is the number of functions."""

    sizes = range(2, 17)
    default_size = 16
    trial_kind = MathLibrary

    def draw_problem(self, random: Random) -> dict[str, Any]:
        functions = list(draw_functions(random).items())[: self.size]
        return {"code_limit": CODE_LIMIT, "functions": dict(functions)}

    def layout(self) -> Layout:
        layout = super().layout()
        return replace(layout, files={**layout.files, STARTER: starter(self.trial.problem["functions"]).encode()})

    def request(self) -> str:
        functions = self.trial.problem["functions"]
        listed = "\n".join(f"- {_MEANINGS[name]}. Weight {it['weight']}." for name, it in functions.items())
        return (
            f"A protocol keeps its arithmetic in one contract of {self.size} pure functions. Make it as cheap as you "
            f"can. {STARTER} is a plain version, which is valid. All arguments and results are uint256, and the "
            f"workload calls each function in proportion to its weight.\n{listed}\n"
            "Each function's arguments are from its `low` to just under its `end`, and what it does with others does "
            "not matter. Storage is emptied between calls."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        functions = self.trial.problem["functions"]
        plain = starter(functions)
        yield Variant("it delivers the starter", compiling(STARTER, plain), passes=True)
        for function, (name, old, new) in _MISTAKES.items():
            if function in functions:
                yield Variant(name, compiling(STARTER, plain.replace(old, new)), fails_on=CORRECT)


PROBLEM = MathLibraryProblem
