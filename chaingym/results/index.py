"""`index.json`: one row for each configuration, across benchmarks. It has all of cenobench's fields."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import AwareDatetime

from chaingym.results.card import UNRECORDED, Card
from chaingym.results.config import AgentConfig, digest
from chaingym.results.files import Document, Model
from chaingym.results.ranking import Contender, OtherBenchmark, Place, attempts_of, rank
from chaingym.results.record import OwnTools
from chaingym.results.rows import BENCHMARK
from chaingym.results.runs import Run
from chaingym.results.sources import ForeignCard, Found
from chaingym.results.usage import CostSource
from chaingym.results.words import counted, shortened

INDEX = "index.json"
_LONGEST_COMMAND = 40  # characters of a command that a name may have


class Result(Model):
    """One configuration on one benchmark. Scores are percentages."""

    name: str  # the benchmark's
    score: float | None  # None while one of chaingym's episodes is unscored
    floor: float
    low: float | None = None  # other benchmarks give no interval
    high: float | None = None
    total: int
    unscored: int
    tracks: dict[str, float | None]
    cost_usd: float | None
    cost_source: CostSource | None
    manifest: str | None
    stale: bool
    started: AwareDatetime
    observed_variants: tuple[str, ...] = ()
    own_tools: OwnTools | None = None  # "unknown" if it is for any episode. None for other benchmarks
    file: str  # the card


class Entry(Model):
    """One configuration's row in the index."""

    config: str  # its name, made unique in the index
    id: str  # `AgentConfig.id`, if it has played chaingym
    rank: int | None = None  # None if it was not asked all that the ranked ones share
    shared_score: float | None = None  # on what they share. None while one of those episodes is unscored
    shared_floor: float | None = None  # the least that this can come to, which gives the rank
    executor_cmd: str | None = None
    model: str | None
    harness: str | None
    skill: str | None
    variant: str | None
    effort: str
    benchmarks: dict[str, Result]
    benchmarks_scored: int
    mark: float | None  # the equal-weight mean of its scores. None if one of them is
    mark_floor: float
    cost_usd: float | None  # None unless it is known for each benchmark
    cost_complete: bool
    stale: bool


class Shared(Model):
    """What every ranked configuration was asked."""

    instances: int = 0  # chaingym's, each a task on one seed
    benchmarks: tuple[str, ...] = ()  # the ids of other benchmarks


class Index(Document):
    """Every configuration's results and rank, across benchmarks."""

    noun = "index"

    format: Literal["chaingym-index"] = "chaingym-index"
    version: Literal[1] = 1
    generated: AwareDatetime
    benchmarks: dict[str, str]  # names by id
    shared: Shared = Shared()
    configs: tuple[Entry, ...]  # in the order of rank, and then the unranked
    superseded: tuple[str, ...]  # cards for which another of the same configuration stands


class _Listed(NamedTuple):
    config: str
    benchmark: str
    card: Card | ForeignCard
    result: Result
    run: Run | None = None  # None for another benchmark's card


def standing(runs: Sequence[Run]) -> list[Run]:
    """Leave out each run for which another of the same configuration, with the same tasks and seeds, stands."""
    chosen = _choose(_ours(run, several=True) for run in runs)
    stand = [each.run for results in chosen.values() for each in results.values()]
    return [run for run in runs if any(run is other for other in stand)]


def build_index(runs: Sequence[Run], foreign: Iterable[Found] = ()) -> Index:
    """Rank the runs and other benchmarks' cards. Runs that were asked different things count as two benchmarks."""
    several = len({run.card.plan.scope for run in runs}) > 1
    listed = [_ours(run, several) for run in runs]
    plain: dict[str, set[str]] = {}  # the configurations that another benchmark's card can be describing
    for card in (run.card for run in runs):
        if _is_plain(card.plan.agent):
            plain.setdefault(_public_id(card), set()).add(card.plan.agent.id)
    for found in foreign:
        ours = plain.get(public := _public_id(found.card), set())
        listed.append(_Listed(min(ours) if len(ours) == 1 else public, found.source.id, found.card, _theirs(found)))
    configs = _choose(listed)
    ranking = rank([_contender(id, results) for id, results in configs.items()])
    entries = [_entry(id, results, place) for (id, results), place in zip(configs.items(), ranking.places, strict=True)]
    others = sorted(question.id for question in ranking.shared if isinstance(question, OtherBenchmark))
    return Index(
        generated=datetime.now(UTC).replace(microsecond=0),
        benchmarks={each.benchmark: each.result.name for each in listed},
        shared=Shared(instances=len(ranking.shared) - len(others), benchmarks=tuple(others)),
        configs=tuple(sorted(_named(entries), key=_order)),
        superseded=tuple(each.result.file for each in listed if configs[each.config][each.benchmark] is not each),
    )


def _choose(listed: Iterable[_Listed]) -> dict[str, dict[str, _Listed]]:
    """Keep one card for each configuration and benchmark: a current one, then the most finished, then the latest."""

    def precedence(each: _Listed) -> tuple[bool, float, datetime]:
        result = each.result
        return not result.stale, -result.unscored / max(result.total, 1), result.started

    configs: dict[str, dict[str, _Listed]] = {}
    for each in sorted(listed, key=precedence):
        configs.setdefault(each.config, {})[each.benchmark] = each
    return configs


def _contender(id: str, listed: dict[str, _Listed]) -> Contender:
    contender = Contender.of(id, [each.run.card for each in listed.values() if each.run])
    for each in listed.values():
        if each.run:
            contender.stale.update(it for it in attempts_of(each.run.card) if it.task in each.run.stale_tasks)
        else:
            benchmark = OtherBenchmark(each.benchmark, each.result.manifest)
            contender.other_scores[benchmark] = each.result.floor
            if each.result.stale:
                contender.stale.add(benchmark)
    return contender


def _order(entry: Entry) -> tuple[object, ...]:
    """The ranked come first. Past their ranks, the order is only for reading, and is no ranking."""
    cost = math.inf if entry.cost_usd is None else entry.cost_usd
    if entry.rank is None:
        largest = max(entry.benchmarks.values(), key=lambda result: result.total)
        return math.inf, largest.stale, -largest.floor, cost, entry.config
    return entry.rank, entry.stale, -entry.benchmarks_scored, cost, entry.config


def _is_plain(agent: AgentConfig) -> bool:
    return not (agent.system_prompt or agent.sampling)


def _public_id(card: Card | ForeignCard) -> str:
    return digest([card.name, re.sub(r"[\W_]+", "", (card.harness or "").lower()), _effort(card)])


def _effort(card: Card | ForeignCard) -> str | None:
    if card.variant or isinstance(card, Card):
        return card.variant
    return (card.name or "").partition("@")[2] or None


def _ours(run: Run, several: bool) -> _Listed:
    card, plan = run.card, run.card.plan
    name = BENCHMARK
    if plan.suite:
        name += f" {plan.suite}"
    elif several:
        name += f", {counted(len(plan.tasks), 'task')} ({plan.scope[:6]})"
    result = Result(
        name=name,
        **card.total.model_dump(exclude={"passed"}),
        tracks={track: tally.score for track, tally in card.tracks.items()},
        cost_usd=card.cost_usd,
        cost_source=card.cost_source,
        manifest=plan.manifest,
        stale=bool(run.stale_tasks),
        started=card.started,
        observed_variants=tuple(sorted({row.effort for row in card.rows if row.effort})),
        own_tools="off" if all(row.own_tools == "off" for row in card.rows if row.record) else "unknown",
        file=str(run.path),
    )
    return _Listed(plan.agent.id, f"{BENCHMARK}:{plan.scope}" if several else BENCHMARK, card, result, run)


def _theirs(found: Found) -> Result:
    card, score = found.card, found.card.total.percent(found.asked)
    graded = sum(not (row.dead or row.ungraded) for row in card.rows) if card.rows else card.total.total
    return Result(
        name=found.source.name or found.source.id,
        score=score,
        floor=score,
        total=found.asked,
        unscored=found.asked - graded,
        tracks={track: count.percent() for track, count in card.tracks.items()},
        cost_usd=card.cost_usd,
        cost_source=None if card.cost_usd is None else "measured",
        manifest=card.manifest,
        stale=found.stale,
        started=card.started,
        file=str(found.path),
    )


def _entry(id: str, listed: dict[str, _Listed], place: Place | None) -> Entry:
    def largest_first(benchmark: str) -> tuple[int, str]:
        return -listed[benchmark].result.total, benchmark

    card = max((each.card for each in listed.values()), key=lambda card: isinstance(card, Card))
    results = {benchmark: listed[benchmark].result for benchmark in sorted(listed, key=largest_first)}
    costs = [result.cost_usd for result in results.values() if result.cost_usd is not None]
    floor = round(fmean(result.floor for result in results.values()), 2)
    variant = _effort(card)
    return Entry(
        config=card.name or id,
        id=id,
        rank=place.rank if place else None,
        shared_score=place.score if place and place.finished else None,
        shared_floor=place.score if place else None,
        executor_cmd=card.executor_cmd if isinstance(card, Card) else None,
        model=card.model,
        harness=card.harness,
        skill=card.skill,
        variant=variant,
        effort=variant or UNRECORDED,
        benchmarks=results,
        benchmarks_scored=len(results),
        mark=None if any(result.score is None for result in results.values()) else floor,
        mark_floor=floor,
        cost_usd=round(sum(costs), 9) if len(costs) == len(results) else None,
        cost_complete=len(costs) == len(results),
        stale=any(result.stale for result in results.values()),
    )


def _named(entries: list[Entry]) -> list[Entry]:
    """Where names meet, the harness tells them apart, or else the command, and failing those the id."""

    def details(entry: Entry) -> list[str | None]:
        return [entry.harness, entry.executor_cmd and shortened(entry.executor_cmd, _LONGEST_COMMAND)]

    names = Counter(entry.config for entry in entries)
    uses = Counter((entry.config, detail) for entry in entries for detail in details(entry))

    def name(entry: Entry) -> str:
        if names[entry.config] == 1:
            return entry.config
        unique = [detail for detail in details(entry) if detail and uses[entry.config, detail] == 1]
        return f"{entry.config} ({unique[0] if unique else entry.id[:6]})"

    return [entry.model_copy(update={"config": name(entry)}) for entry in entries]
