"""A permutation of a word's low bits, as in the diffusion layer of a cipher."""

from functools import cached_property
from random import Random

from ..evm import MAX, Contract
from ..trial import Trial


class BitShuffle(Trial):
    """`shuffle(x)` must equal `exact(x)` for any x."""

    signatures = ("shuffle(uint256)",)
    gas_limit = 40_000
    rounds = 40

    @cached_property
    def _sources(self) -> list[int]:
        """For each binary digit of the result, highest first, the index of the digit of x that it copies."""
        targets = self.problem["targets"]
        return [255 - targets.index(target) for target in reversed(range(len(targets)))]

    def exact(self, x: int) -> int:
        """Return the number that has bit `targets[i]` set for each bit i of x. Higher bits of x are ignored."""
        digits = f"{x:0256b}"
        return int("".join([digits[source] for source in self._sources]), 2)

    def workload(self, contract: Contract, random: Random) -> list[int]:
        return [self._try(contract, random.getrandbits(len(self._sources))) for _ in range(300)]

    def probe(self, contract: Contract, random: Random) -> None:
        """Try sparse and dense words, with and without higher bits. A rare carry is likely in a dense word."""
        for ones in (MAX, 2 ** len(self._sources) - 1):
            for thinning in (0, 1, 2, 3, 4, 5, 6):
                for _ in range(15):
                    sparse = ones
                    for _ in range(thinning):
                        sparse &= random.getrandbits(256)
                    self._try(contract, sparse)
                    self._try(contract, sparse ^ ones)

    def _try(self, contract: Contract, x: int) -> int:
        contract.storage.clear()
        return self.expect(contract, self.exact(x), x)
