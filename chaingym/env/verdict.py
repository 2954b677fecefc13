"""An oracle's checks, and the reward that follows from them."""

import math
from collections.abc import Callable, Sequence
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


PARITY_REWARD = 0.8

# The reward is an arctangent of the shortfall, which these put through 0.8 at parity and 0.6 at 5% short. Its tails
# fall slowly, so a weak attempt still earns more than a weaker one.
_AT_PARITY = math.tan((PARITY_REWARD - 0.5) * math.pi)
_SLOPE = (_AT_PARITY - math.tan(0.1 * math.pi)) / 0.05
_MAX_SHORTFALL = 1e6  # which keeps a rounded reward from 0 and from 1


class Quantity(NamedTuple):
    """What an `optimize` task measured in a valid result, beside the same for the best known solution."""

    name: str  # with its unit, as in "gas" or "surplus in USD"
    value: float
    best_known: float
    lower_is_better: bool

    @property
    def shortfall(self) -> float:
        """How much worse it is than the best known, as a share of that. It is negative if it is better."""
        excess = (self.value - self.best_known) / abs(self.best_known)
        return excess if self.lower_is_better else -excess

    @property
    def reward(self) -> float:
        """The reward: 0.8 at parity, 0.6 when 5% short, and always between 0 and 1."""
        shortfall = max(-_MAX_SHORTFALL, min(self.shortfall, _MAX_SHORTFALL))
        return round(0.5 + math.atan(_AT_PARITY - _SLOPE * shortfall) / math.pi, 12)


@dataclass(frozen=True)
class Verdict:
    """How an episode ended: its outcome, its reward, and the checks that they follow from."""

    outcome: Outcome
    reward: float
    checks: tuple[Check, ...]
    gas_used: int = 0
    _reference: Callable[[], Cost | None] | None = field(default=None, repr=False, compare=False)
    quantity: Quantity | None = None  # of an `optimize` task that passed

    @cached_property
    def reference_gas(self) -> int | None:
        """What an onchain task's reference solution uses. It is played when this is first read."""
        cost = self._reference() if self._reference else None
        return cost.gas if cost else None


def score(
    findings: Sequence[Check | Quantity], cost: Cost, options: Options, reference: Callable[[], Cost | None] | None
) -> Verdict:
    """Turn an oracle's findings into a verdict. `reference` gives the reference solution's cost, where that counts."""
    checks = tuple(finding for finding in findings if isinstance(finding, Check))
    quantity = next((finding for finding in findings if isinstance(finding, Quantity)), None)
    goals = [check.passed for check in checks if check.kind != "safety"]
    if not goals:
        raise ValueError("an oracle must make at least one goal check")
    if not all(check.passed for check in checks):
        safe = all(check.passed for check in checks if check.kind == "safety")
        credit = sum(goals) / len(goals) / 2 if safe and options.partial_credit else 0.0
        return Verdict("fail", credit, checks, cost.gas, reference)
    if quantity:
        return Verdict("pass", quantity.reward, checks, cost.gas, quantity=quantity)
    verdict = Verdict("pass", 1.0, checks, cost.gas, reference)
    if not (options.gas_weight and cost.gas and reference):
        return verdict
    fair = reference()
    if fair is None:
        raise InfrastructureError("The reference solution cannot be played here, so there is no gas to compare with.")
    overpaid = max(0.0, 1 - fair.fees / cost.fees)
    return replace(verdict, reward=1.0 - options.gas_weight * overpaid)
