"""A rate curve with rounded kinks and steps, which must be computed to within a tolerance."""

from math import isqrt
from random import Random

from ..evm import MAX, Contract
from ..trial import Trial, Wrong

TOLERANCE = 1000


class Curve(Trial):
    """`rate(x)` must be within `TOLERANCE` of `exact(x)` for each x under `end`, and must fail for any other x."""

    signatures = ("rate(uint256)",)
    gas_limit = 30_000
    rounds = 20

    def exact(self, x: int) -> int:
        """Return the curve's value."""
        total: int = self.problem["base"]
        for centre, width, kink, step in self.problem["bends"]:
            root = isqrt((x - centre) ** 2 + width**2)
            total += kink * (root + x - centre) // 1000 + step * (root + x - centre) // root
        return total

    def draw_input(self, random: Random) -> int:
        """Draw an x of the workload. A tenth are anywhere, and the rest are in the busy ranges."""
        if random.randrange(10) == 0:
            return random.randrange(self.problem["end"])
        low, high = random.choice(self.problem["busy"])
        return (random.randrange(low, high) + random.randrange(low, high)) // 2

    def workload(self, contract: Contract, random: Random) -> list[int]:
        return [self._try(contract, self.draw_input(random))[1] for _ in range(500)]

    def probe(self, contract: Contract, random: Random) -> None:
        end = self.problem["end"]
        inputs = [0, 1, end - 1, *(random.randrange(end * i // 500, end * (i + 1) // 500) for i in range(500))]
        for centre, width, _, _ in self.problem["bends"]:
            inputs += [centre, *(centre + random.randrange(-3 * width, 3 * width) for _ in range(20))]
        for _ in range(50):  # where a table's cells are likely to meet
            unit = random.choice((2, 10)) ** random.randrange(1, end.bit_length())
            boundary = random.randrange(end) // unit * unit
            inputs += [boundary - 1, boundary]
        errors = sorted((self._try(contract, x)[0], x) for x in inputs if 0 <= x < end)
        for error, x in errors[-6:]:  # Climb from the worst errors, to find a peak that is just over the tolerance.
            for halvings in range(9, 29):
                near = [y for y in (x - (end >> halvings), x + (end >> halvings)) if 0 <= y < end]
                error, x = max((error, x), *((self._try(contract, y)[0], y) for y in near))
        dirty = [end, end + 1, MAX, *(random.randrange(end, 3 * end) for _ in range(40))]
        dirty += [random.randrange(end) | 1 << bit for bit in range(end.bit_length(), 256) if random.randrange(3) == 0]
        for x in dirty:
            self.ask(contract, x, refused=True)

    def _try(self, contract: Contract, x: int) -> tuple[int, int]:
        """Return the error and the gas of one call."""
        contract.storage.clear()
        answer, gas = self.ask(contract, x)
        error = abs(answer - self.exact(x))
        if error > TOLERANCE:
            raise Wrong(f"rate({x}) returned {answer}, which is {error} away from {self.exact(x)}.")
        return error, gas
