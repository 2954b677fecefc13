"""Compute a drawn hash over a small prime field, built like Poseidon, for the least gas."""

from collections.abc import Iterator
from itertools import count
from math import gcd, isqrt
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.gas.field_hash.spec import FieldHash
from chaingym.tasks.optimize.gas.problem import CORRECT, GasProblem, compiling

MATRICES = 3


class FieldHashProblem(GasProblem):
    """`size` is the number of field elements in the state."""

    sizes = range(2, 14)
    default_size = 10
    trial_kind = FieldHash

    def draw_problem(self, random: Random) -> dict[str, Any]:
        # Five sums of products fit in a word with room to spare, and not even single products fit six times. So
        # nothing is gained by lanes that overflow rarely.
        prime = next(n for n in count(random.randrange(2**22, 5 * 2**20)) if _suits(n))
        everywhere = range(self.size)

        def elements() -> list[int]:
            return [random.randrange(1, prime) for _ in everywhere]

        partial = [sorted(random.sample(everywhere, random.choice((1, 1, 1, 2)))) for _ in range(4 * self.size)]
        rounds = [
            {
                "matrix": random.randrange(MATRICES),
                "constants": elements(),
                "sboxes": sboxes,
                "exponent": random.choice((3, 3, 5)),
            }
            for sboxes in (list(everywhere), *partial, list(everywhere))
        ]
        matrices = [[elements() for _ in everywhere] for _ in range(MATRICES)]
        return {"prime": prime, "width": self.size, "matrices": matrices, "rounds": rounds}

    def request(self) -> str:
        return (
            f"Write the cheapest contract with the function `hash(uint256[{self.size}] words) returns (uint256)`. All "
            f"arithmetic is modulo the prime {self.trial.problem['prime']}, and the state starts as the words, which "
            f"may have any value. Each of the {len(self.trial.problem['rounds'])} `rounds` multiplies the state by "
            "its `matrix`, adds its `constants`, and raises the elements at the positions `sboxes` to its `exponent`. "
            "The hash is the sum of the last state's elements. Storage is emptied between calls."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        yield Variant("it follows the rounds in Solidity", compiling("Hash.sol", self._solidity()), passes=True)
        mistakes = {
            "it is wrong for words of 0, which the workload lacks": "if (state[0] == 0) return 0;",
            "it drops the top bit of a word": "state[0] &= type(uint256).max >> 1;",
        }
        for name, start in mistakes.items():
            yield Variant(name, compiling("Hash.sol", self._solidity(start)), fails_on=CORRECT)

    def _solidity(self, start: str = "") -> str:
        problem, width = self.trial.problem, self.size
        numbers = [entry for matrix in problem["matrices"] for row in matrix for entry in row]
        for step in problem["rounds"]:
            powers = [step["exponent"] if position in step["sboxes"] else 1 for position in range(width)]
            numbers += [step["matrix"], *step["constants"], *powers]
        return f"""\
pragma solidity ^0.8.0;

contract Hash {{
    uint256 constant P = {problem["prime"]};
    uint256 constant W = {width};

    function hash(uint256[W] memory state) external pure returns (uint256 total) {{
        {start}
        bytes memory table = hex"{"".join(f"{number:06x}" for number in numbers)}";
        unchecked {{
            for (uint256 step = {MATRICES} * W * W; step < {len(numbers)}; step += 1 + 2 * W) {{
                uint256[W] memory next;
                for (uint256 i; i < W; i++) {{
                    uint256 row = (entry(table, step) * W + i) * W;
                    uint256 sum = entry(table, step + 1 + i);
                    for (uint256 j; j < W; j++) sum += mulmod(entry(table, row + j), state[j], P);
                    next[i] = (sum % P) ** entry(table, step + 1 + W + i) % P;
                }}
                state = next;
            }}
        }}
        for (uint256 i; i < W; i++) total = addmod(total, state[i], P);
    }}

    function entry(bytes memory table, uint256 index) private pure returns (uint256 found) {{
        assembly ("memory-safe") {{
            found := shr(232, mload(add(add(table, 32), mul(index, 3))))
        }}
    }}
}}
"""


def _suits(n: int) -> bool:
    """Whether n is a prime modulo which cubes and fifth powers are permutations."""
    return gcd(n - 1, 15) == 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1))


PROBLEM = FieldHashProblem
