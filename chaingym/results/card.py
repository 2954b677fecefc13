"""A run's card. It has all of cenobench's fields, so that either benchmark's tools can read it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, Self, TypeVar

from pydantic import AwareDatetime, Field

from chaingym.env.task import Difficulty, Language, Track
from chaingym.errors import UsageError
from chaingym.results.files import Document, Model
from chaingym.results.optimized import Optimized, by_task
from chaingym.results.plan import Plan, Slot
from chaingym.results.record import VERSION, Record
from chaingym.results.rows import BENCHMARK, Failure, Rate, Row, Tally, instances
from chaingym.results.statistics import pass_all, pass_at
from chaingym.results.usage import CostSource, Prices, Tokens

UNRECORDED = "unrecorded"

K = TypeVar("K", bound=str)


class Benchmark(Model):
    """Says which version of a benchmark a card was scored on."""

    version: str  # the suite's, or else chaingym's
    manifest: str


class Card(Document):
    """The scores, the cost and the rows of one configuration's run."""

    noun = "card"

    format: Literal["chaingym-card"] = "chaingym-card"
    version: Literal[1] = 1
    chaingym: str = VERSION
    name: str
    model: str | None
    harness: str | None
    harness_version: str | None
    variant: str | None  # the effort, as set or else as reported
    effort: str  # the same, or "unrecorded"
    skill: str | None
    executor_cmd: str | None
    judge_cmd: str | None  # the judging model, if a task has one
    started: AwareDatetime
    benchmarks: dict[str, Benchmark]
    total: Tally
    pass_at_k: dict[int, Rate]  # for each k up to the number of attempts. Empty while an episode is unscored
    pass_hat_k: dict[int, Rate]  # pass^k: all k pass
    tracks: dict[Track, Tally]
    languages: dict[Language, Tally]
    difficulties: dict[Difficulty, Tally]
    optimized: dict[str, Optimized] = Field(default_factory=dict)  # for each task of the track `optimize`
    failures: dict[Failure, int]
    retries: int
    seconds: float
    gas_used: str
    tokens: Tokens | None  # None, like the cost, unless it is known for every scored episode
    cost_usd: float | None
    cost_source: CostSource | None  # "priced" if any part of it is
    prices: Prices | None
    plan: Plan  # all that it takes to run it again
    left_out: tuple[tuple[str, int], ...]  # tasks and seeds that nobody can play under these options
    rows: tuple[Row, ...]

    @classmethod
    def of(
        cls,
        plan: Plan,
        records: Iterable[Record],
        prices: Prices | None = None,
        left_out: Collection[tuple[str, int]] = (),
    ) -> Self:
        """Sum up a plan's records, which are read once. An episode that has no record is unscored."""
        played, starts = {}, []
        for record in records:
            played[Slot.of(record)] = Row.of(Slot.of(record), plan.tasks[record.task], record, prices)
            starts.append(record.started)
        missing = (slot for slot in plan.slots() if slot not in played and slot[:2] not in left_out)
        played |= {slot: Row.of(slot, plan.tasks[slot.task], None, None) for slot in missing}
        rows = [played[slot] for slot in sorted(played)]
        if not rows:
            raise UsageError("None of these tasks can be played with these options.")
        agent = plan.agent
        total = Tally.of(rows)
        efforts = {row.effort for row in rows if row.effort}
        effort = agent.effort or (efforts.pop() if len(efforts) == 1 else None)
        attempts = 0 if total.unscored else min(map(len, instances(rows).values()))
        ks = range(1, attempts + 1)
        scored = [row for row in rows if row.passed is not None]
        counted = scored and all(row.tokens for row in scored)
        costed = scored and all(row.cost_source for row in scored)
        return cls(
            name=agent.label(effort),
            model=agent.model,
            harness=agent.harness,
            harness_version=agent.harness_version,
            variant=effort,
            effort=effort or UNRECORDED,
            skill=agent.skill,
            executor_cmd=agent.cmd,
            judge_cmd=next((row.judge for row in rows if row.judge), None),
            started=min(starts, default=datetime.now(UTC)),
            benchmarks={BENCHMARK: Benchmark(version=plan.suite or VERSION, manifest=plan.manifest)},
            total=total,
            pass_at_k={k: _estimate(rows, pass_at, k) for k in ks},
            pass_hat_k={k: _estimate(rows, pass_all, k) for k in ks},
            tracks=_split(rows, lambda row: row.track),
            languages=_split(rows, lambda row: row.language),
            difficulties=_split(rows, lambda row: row.difficulty),
            optimized=by_task(rows),
            failures=dict(Counter(row.failure for row in rows if row.failure).most_common()),
            retries=sum(row.retries for row in rows),
            seconds=round(sum(row.seconds for row in rows), 3),
            gas_used=str(sum(int(row.gas_used or 0) for row in rows)),
            tokens=sum((row.tokens for row in rows if row.tokens), Tokens()) if counted else None,
            cost_usd=round(sum(row.cost_usd or 0 for row in rows), 9) if costed else None,
            cost_source=max(row.cost_source for row in rows if row.cost_source) if costed else None,
            prices=prices,
            plan=plan,
            left_out=tuple(sorted(left_out)),
            rows=tuple(rows),
        )


def _estimate(rows: Sequence[Row], estimator: Callable[[int, int, int], float], k: int) -> Rate:
    return Rate.of(rows, lambda attempts: estimator(k, sum(row.passed is True for row in attempts), len(attempts)))


def _split(rows: Sequence[Row], by: Callable[[Row], K | None]) -> dict[K, Tally]:
    return {key: Tally.of([row for row in rows if by(row) == key]) for key in sorted(set(filter(None, map(by, rows))))}
