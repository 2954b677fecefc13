"""An oracle's checks, and the reward that follows from them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from chaingym.env.network import Cost
from chaingym.env.options import Options
from chaingym.errors import InfrastructureError

Outcome = Literal["pass", "fail", "unscored"]


Kind = Literal["goal", "safety", "milestone"]


class Check(NamedTuple):
    """One thing that an oracle judged. An episode passes if all of its checks do.

    A `goal` check earns partial credit, so doing nothing must fail it. A `safety` check only gates the credit. A
    `milestone` earns credit as a goal does, but an oracle adds it only to an episode that has already failed.
    """

    name: str
    passed: bool
    detail: str = ""
    kind: Kind = "goal"


@dataclass(frozen=True)
class Verdict:
    """How an episode ended: its outcome, its reward, and the checks that they follow from."""

    outcome: Outcome
    reward: float
    checks: tuple[Check, ...]
    gas_used: int = 0
    _reference: Callable[[], Cost | None] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def reference_gas(self) -> int | None:
        """What an onchain task's reference solution uses. It is played when this is first read."""
        cost = self._reference() if self._reference else None
        return cost.gas if cost else None


def score(
    checks: tuple[Check, ...], cost: Cost, options: Options, reference: Callable[[], Cost | None] | None
) -> Verdict:
    """Turn checks into a verdict. `reference` gives the cost of the reference solution, where that can be compared."""
    goals = [check.passed for check in checks if check.kind != "safety"]
    if not goals:
        raise ValueError("an oracle must make at least one goal check")
    if not all(check.passed for check in checks):
        safe = all(check.passed for check in checks if check.kind == "safety")
        credit = sum(goals) / len(goals) / 2 if safe and options.partial_credit else 0.0
        return Verdict("fail", credit, checks, cost.gas, reference)
    verdict = Verdict("pass", 1.0, checks, cost.gas, reference)
    if not (options.gas_weight and cost.gas and reference):
        return verdict
    fair = reference()
    if fair is None:
        raise InfrastructureError("The reference solution cannot be played here, so there is no gas to compare with.")
    overpaid = max(0.0, 1 - fair.fees / cost.fees)
    return replace(verdict, reward=1.0 - options.gas_weight * overpaid)
