"""A risk engine, which works out an account's margin from drawn formulas.

problem.json has:
- `inputs`: the arguments in order. Each has a `name`, a `range` and a `usual` range, both inclusive.
- `formulas`: lines of Python, each `name = expression`. The last gives `margin`.

An expression has whole numbers, names, + - * //, abs, min, max, and `a if x > y else b`. A divisor is a positive
constant, and what it divides is never negative. Every value lies between -2^100 and 2^100.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from types import CodeType
from typing import Any

from ..evm import MAX, Contract
from ..trial import Trial

SEARCH_STEPS = 15_000  # for an account that lies on a threshold. The search may end beside it.


def usual_account(inputs: list[dict[str, Any]], random: Random) -> list[int]:
    """Return the arguments of a call in the workload. Each is the mean of two even draws from its usual range."""
    ranges = (it["usual"] for it in inputs)
    return [low + int((high + 1 - low) * (random.random() + random.random()) / 2) for low, high in ranges]


class RiskEngine(Trial):
    """`margin(inputs)` must equal `exact(*inputs)` for any inputs in their ranges."""

    gas_limit = 500_000
    work_limit = 120_000_000
    rounds = 8

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.inputs: list[dict[str, Any]] = problem["inputs"]
        self.signatures = (f"margin(int256[{len(self.inputs)}])",)
        names: dict[str, Any] = {}
        heading = f"def exact({', '.join(it['name'] for it in self.inputs)}):"
        exec("\n ".join([heading, *problem["formulas"], "return margin"]), names)  # The formulas are the family's own.
        self.exact: Callable[..., int] = names["exact"]

    def probe_boundaries(self, contract: Contract, random: Random) -> None:
        for account in self.boundary_cases(random):
            self._try(contract, account)

    def workload(self, contract: Contract, random: Random) -> list[int]:
        return [self._try(contract, usual_account(self.inputs, random)) for _ in range(300)]

    def probe(self, contract: Contract, random: Random) -> None:
        for _ in range(200):
            self._try(contract, self.edge_case(random))

    def edge_case(self, random: Random) -> list[int]:
        """Return a corner of the ranges, or a usual account with some inputs moved towards the ends of theirs."""
        account = usual_account(self.inputs, random)
        if random.random() < 0.2:
            highest_prices = random.random() < 0.7
            for index, it in enumerate(self.inputs):
                low, high = it["range"]
                ends = [low, high] if highest_prices else [low, high, max(low, 0), random.randint(low, high)]
                account[index] = high if highest_prices and it["name"].startswith("price") else random.choice(ends)
            return account
        first = random.randrange(len(account))
        neighbours = range(max(first - 8, 0), min(first + 8, len(account)))
        for index in random.sample(neighbours, min(random.choice((1, 2, 4, 8, 16)), len(neighbours))):
            end = random.choice(self.inputs[index]["range"])
            account[index] += round((end - account[index]) * random.choice((1, random.random(), random.random() / 3)))
        return account

    def boundary_cases(self, random: Random) -> Iterator[list[int]]:
        """Yield corners of the usual ranges, and accounts on either side of each test of the exposures."""
        for _ in range(300):
            yield [random.choice(it["usual"]) for it in self.inputs]
        formulas = dict(line.split(" = ") for line in self.problem["formulas"])
        for name, threshold in re.findall(r" if (\w+) > (-?\d+)", "\n".join(formulas.values())):
            if name in formulas:
                in_inputs = re.sub(r"exposure\d+", lambda it: formulas[it[0]], formulas[name])
                expression = compile(in_inputs, name, "eval")
                for target in (int(threshold), int(threshold) + 1):
                    yield self._aim(expression, target, "usual", random)
                    yield self._aim(expression, target, "range", random)

    def _aim(self, expression: CodeType, target: int, within: str, random: Random) -> list[int]:
        """Search for an account on which an expression, which is linear in each input, equals `target`."""
        limits = {it["name"]: it[within] for it in self.inputs}
        account = dict(zip(limits, usual_account(self.inputs, random), strict=True))
        for _ in range(SEARCH_STEPS):
            value = eval(expression, {}, account)
            if value == target:
                break
            name = random.choice(expression.co_names)
            start = account[name]
            account[name] += 1
            slope = eval(expression, {}, account) - value
            step = round((target - value) / slope) if slope else 0
            low, high = limits[name]
            account[name] = min(max(start + (step or random.choice((-1, 1))), low), high)
        return list(account.values())

    def _try(self, contract: Contract, account: list[int]) -> int:
        contract.storage.clear()
        return self.expect(contract, self.exact(*account) & MAX, *(it & MAX for it in account))

    def show(self, arguments: Sequence[int], function: int = 0) -> str:
        return super().show([it - (it >> 255 << 256) for it in arguments], function)
