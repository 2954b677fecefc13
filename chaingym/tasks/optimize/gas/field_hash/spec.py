"""A hash like Poseidon over a small prime field, whose matrices, constants and S-boxes are drawn."""

from operator import mul
from random import Random
from typing import Any

from ..evm import MAX, Contract
from ..trial import Trial


class FieldHash(Trial):
    """`hash(words)` must equal `exact(words)` for any words."""

    gas_limit = 2_000_000
    rounds = 150

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.prime: int = problem["prime"]
        self.width: int = problem["width"]
        self.signatures = (f"hash(uint256[{self.width}])",)

    def exact(self, words: list[int]) -> int:
        """Return the hash."""
        state = [word % self.prime for word in words]
        for step in self.problem["rounds"]:
            rows = zip(self.problem["matrices"][step["matrix"]], step["constants"], strict=True)
            state = [(sum(map(mul, row, state)) + constant) % self.prime for row, constant in rows]
            for position in step["sboxes"]:
                state[position] = pow(state[position], step["exponent"], self.prime)
        return sum(state) % self.prime

    def workload(self, contract: Contract, random: Random) -> list[int]:
        return [self._try(contract, [random.getrandbits(256) for _ in range(self.width)]) for _ in range(12)]

    def probe(self, contract: Contract, random: Random) -> None:
        edges = [0, 1, self.prime - 1, self.prime, 2**255, MAX - MAX % self.prime - 1, MAX]
        for edge in random.sample(edges, 5):
            self._try(contract, [edge] * self.width)
        for _ in range(5):
            small = random.getrandbits(random.randrange(1, 256))
            self._try(contract, [random.choice([*edges, small]) for _ in range(self.width)])

    def _try(self, contract: Contract, words: list[int]) -> int:
        contract.storage.clear()
        return self.expect(contract, self.exact(words), *words)
