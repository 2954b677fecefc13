"""From an oracle's checks to a reward."""

from dataclasses import replace
from typing import TYPE_CHECKING

from chaingym.env.reference import Reference
from chaingym.env.task import Check, Verdict
from chaingym.errors import InfrastructureError

if TYPE_CHECKING:
    from chaingym.env.episode import Episode


def score(episode: "Episode", checks: tuple[Check, ...]) -> Verdict:
    goals = [check.passed for check in checks if check.kind == "goal"]
    if not goals:
        raise ValueError("an oracle must make at least one goal check")
    gas, options = episode.gas_used, episode.options
    reference = Reference.of(episode) if episode.task.track == "execute" else None
    if not all(check.passed for check in checks):
        safe = all(check.passed for check in checks if check.kind == "safety")
        credit = sum(goals) / len(goals) / 2 if safe and options.partial_credit else 0.0
        return Verdict("fail", credit, checks, gas, reference)
    verdict = Verdict("pass", 1.0, checks, gas, reference)
    if not (options.gas_weight and gas and reference):
        return verdict
    if reference.cost is None:
        raise InfrastructureError("The reference solution cannot be played here, so there is no gas to compare with.")
    overpaid = max(0.0, 1 - reference.cost.fees / episode.fees_paid)
    return replace(verdict, reward=1.0 - options.gas_weight * overpaid)
