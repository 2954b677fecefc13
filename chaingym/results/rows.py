"""A card's rows, one for each episode, and what is summed from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field

from chaingym.env.task import Difficulty, Language, Track
from chaingym.env.verdict import Outcome
from chaingym.results.files import Model
from chaingym.results.folder import record_path
from chaingym.results.plan import Planned, Slot
from chaingym.results.record import PARTIAL, UNFINISHED, OwnTools, Quantity, Record
from chaingym.results.statistics import Sample, rate
from chaingym.results.usage import CostSource, Prices, Tokens, cost_of

BENCHMARK = "chaingym"
NOT_PLAYED = "It has not been played."
REPLY_CHARS = 2000

Failure = Literal["time-limit", "did-nothing", "step-budget", "safety-check", "not-submitted", "wrong-result"]
_ACTS = ("send_transaction", "shell", "write_file", "edit_file")


class Aliased(Model):
    """A model whose stored names, such as `pass`, differ from its attributes."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)


class Subscore(Aliased):
    """How many of an episode's checks passed."""

    kind: str = "checks"
    passed: int = Field(validation_alias="pass", serialization_alias="pass")
    total: int


class Row(Aliased):
    """One episode. The defaults are those of one that has not been played."""

    id: str
    benchmark: str = BENCHMARK
    track: Track
    kind: Literal["exec", "goal", "quiz"]
    language: Language | None
    difficulty: Difficulty
    family: str
    weight: int = 1
    model_judged: bool = False
    judge: str | None = None
    seed: int
    attempt: int
    passed: bool | None = Field(default=None, validation_alias="pass", serialization_alias="pass")  # None: unscored
    outcome: Outcome = "unscored"
    ungraded: bool = True  # cenobench's word for unscored
    failure: Failure | None = None
    reward: float | None = None
    quantity: Quantity | None = None
    subscore: Subscore | None = None
    retries: int = 0
    steps: int = 0
    gas_used: str | None = None
    reference_gas: str | None = None
    seconds: float = 0
    tokens: Tokens | None = None
    cost_usd: float | None = None
    cost_source: CostSource | None = None
    effort: str | None = None  # as the harness reported it
    rc: None = None  # cenobench's exit code of the executor, which no verdict here depends on
    own_tools: OwnTools = "unknown"
    reply: str = ""
    refused: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    detail: str = NOT_PLAYED  # the checks that failed, or why it is unscored
    record: str | None = None  # relative to the card

    @property
    def score(self) -> float:
        """What it adds to a score: its reward on the `optimize` track, and on any other 1 for a pass."""
        if self.quantity and self.reward:
            return self.reward
        return float(self.passed is True)

    @classmethod
    def of(cls, slot: Slot, task: Planned, record: Record | None, prices: Prices | None) -> Self:
        """Sum up an episode. With no record, it has not been played."""
        return cls(
            id=slot.task,
            seed=slot.seed,
            attempt=slot.attempt,
            kind="goal" if task.model_judged else "quiz" if task.track == "quiz" else "exec",
            **task.model_dump(include={"track", "language", "difficulty", "family", "weight", "model_judged", "judge"}),
            **(_played(record, prices) if record else {}),
        )


def _played(record: Record, prices: Prices | None) -> dict[str, Any]:
    verdict, usage = record.verdict, record.usage
    path = record_path(Path(), record)
    scored = verdict.outcome != "unscored"
    cost, source = cost_of(usage, prices)
    passes = sum(check.passed for check in verdict.checks)
    return {
        "passed": verdict.outcome == "pass" if scored else None,
        "outcome": verdict.outcome,
        "ungraded": not scored,
        "failure": _failure(record) if verdict.outcome == "fail" else None,
        "reward": verdict.reward,
        "quantity": verdict.quantity,
        "subscore": Subscore(passed=passes, total=len(verdict.checks)) if scored else None,
        "retries": len(record.earlier),
        "steps": len(record.steps),
        "gas_used": None if verdict.gas_used is None else str(verdict.gas_used),
        "reference_gas": None if verdict.reference_gas is None else str(verdict.reference_gas),
        "seconds": round((record.ended - record.started).total_seconds(), 3),
        "tokens": usage and usage.tokens,
        "cost_usd": cost,
        "cost_source": source,
        "effort": usage and usage.effort,
        "reply": (record.answer or "")[-REPLY_CHARS:],
        "refused": record.refused,
        "own_tools": record.own_tools,
        "files": tuple(file.path for file in record.deliverables or ()),
        "detail": verdict.cause or "; ".join(check.name for check in verdict.checks if not check.passed),
        "record": (path.with_suffix(PARTIAL) if verdict == UNFINISHED else path).as_posix(),
    }


def _failure(record: Record) -> Failure:
    submitted = bool(record.steps) and record.steps[-1].name == "submit" and record.steps[-1].ok
    if record.timed_out:
        return "time-limit"
    if not submitted and len(record.steps) == record.options.max_steps:
        return "step-budget"
    if not (record.moves or record.answer or record.refused or any(step.name in _ACTS for step in record.steps)):
        return "did-nothing"
    if any(check.kind == "safety" and not check.passed for check in record.verdict.checks):
        return "safety-check"
    return "wrong-result" if submitted else "not-submitted"


def instances(rows: Iterable[Row]) -> dict[tuple[str, int], list[Row]]:
    """Group rows by their task and seed."""
    found = defaultdict(list)
    for row in rows:
        found[row.id, row.seed].append(row)
    return found


def mean_score(attempts: list[Row]) -> float:
    """Return the score of some attempts at one instance. Where they only pass or fail, that is pass@1."""
    return fmean(row.score for row in attempts)


class Rate(Model):
    """Percentages: an estimate and its 95% interval."""

    score: float
    low: float
    high: float

    @classmethod
    def of(cls, rows: Iterable[Row], measure: Callable[[list[Row]], float] = mean_score) -> Self:
        """Estimate the mean of a `measure` of each instance's attempts. An unscored episode counts as no pass."""
        samples = [Sample(group[0].family, group[0].weight, measure(group)) for group in instances(rows).values()]
        return cls.percent(*rate(samples))

    @classmethod
    def percent(cls, mean: float, low: float, high: float) -> Self:
        """Turn shares of 1 into percentages."""
        return cls(score=round(100 * mean, 2), low=round(100 * low, 2), high=round(100 * high, 2))


class Tally(Aliased):
    """How many of some episodes passed, and their score with its 95% interval."""

    passed: int = Field(validation_alias="pass", serialization_alias="pass")
    total: int
    unscored: int
    score: float | None  # by weight. None with an unscored episode, which is no 0 and may not drop out
    low: float | None
    high: float | None
    floor: float  # the least that the score can come to, once everything is scored

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        """Count and score these rows."""
        passed, unscored = sum(row.passed is True for row in rows), sum(row.passed is None for row in rows)
        first = Rate.of(rows)
        known = dict.fromkeys(Rate.model_fields) if unscored else dict(first)
        return cls.model_validate(
            {"pass": passed, "total": len(rows), "unscored": unscored, "floor": first.score} | known
        )
