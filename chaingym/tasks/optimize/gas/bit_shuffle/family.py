"""Move the bits of a word by a drawn permutation, as a cipher's diffusion layer does, for the least gas."""

from collections.abc import Iterator
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.gas.bit_shuffle.spec import BitShuffle
from chaingym.tasks.optimize.gas.problem import CORRECT, GasProblem, compiling


class BitShuffleProblem(GasProblem):
    """`size` is the number of bits."""

    sizes = range(24, 129)
    default_size = 128
    trial_kind = BitShuffle

    def draw_problem(self, random: Random) -> dict[str, Any]:
        return {"targets": random.sample(range(self.size), self.size)}

    def request(self) -> str:
        return (
            "Write the cheapest contract with the function `shuffle(uint256 x) returns (uint256)`, which permutes the "
            f"low {self.size} bits of x. Bit i, counted from the lowest, goes to bit `targets[i]` of the result. "
            "Higher bits of x may be set, and must be ignored. Storage is emptied between calls."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        yield Variant("it moves one bit at a time in Yul", compiling("Shuffle.yul", self._yul()), passes=True)
        mistakes = {
            "it is right only without higher bits, as in the workload": f"if shr({self.size}, x) {{ x := 0 }}",
            "it is wrong when 20 particular bits are all set": "if iszero(and(not(x), 0xfffff)) { x := 0 }",
        }
        for name, start in mistakes.items():
            yield Variant(name, compiling("Shuffle.yul", self._yul(start)), fails_on=CORRECT)

    def _yul(self, start: str = "") -> str:
        targets = enumerate(self.trial.problem["targets"])
        moves = "\n".join(f"y := or(y, shl({target}, and(shr({bit}, x), 1)))" for bit, target in targets)
        return f"{{\nlet x := calldataload(4)\nlet y := 0\n{start}\n{moves}\nmstore(0, y)\nreturn(0, 32)\n}}\n"


PROBLEM = BitShuffleProblem
