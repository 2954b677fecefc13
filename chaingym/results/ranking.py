"""Ranks configurations on what they were all asked. The index, `compare` and the report all use these rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations_with_replacement
from statistics import fmean
from typing import NamedTuple

from chaingym.results.card import Card
from chaingym.results.config import digest
from chaingym.results.rows import Rate, Row, instances


class Instance(NamedTuple):
    """A task on one seed. Two runs share it only if they also had the same `terms`.

    Seeds that are drawn from a secret are samples of one benchmark. There `seed` is the number of the draw, so that
    runs with different secrets are ranked together.
    """

    task: str
    seed: int
    terms: str  # a hash of the task's fingerprint, its budgets and the options


class OtherBenchmark(NamedTuple):
    """One version of a benchmark that is not chaingym."""

    id: str
    manifest: str | None


Question = Instance | OtherBenchmark


@dataclass
class Contender:
    """One configuration, with all that it was asked."""

    name: str
    attempts: dict[Instance, list[Row]] = field(default_factory=dict)
    other_scores: dict[OtherBenchmark, float] = field(default_factory=dict)
    stale: set[Question] = field(default_factory=set)

    @classmethod
    def of(cls, name: str, cards: Iterable[Card]) -> "Contender":
        """Merge runs. Where several have an instance the largest counts, so playing one task again changes nothing."""
        contender = cls(name)
        for card in sorted(cards, key=lambda card: (len(instances(card.rows)), card.started)):
            contender.attempts |= attempts_of(card)
        return contender

    @property
    def questions(self) -> frozenset[Question]:
        """The instances and other benchmarks that it has results for."""
        return frozenset([*self.attempts, *self.other_scores])


class Place(NamedTuple):
    """A contender's place in a ranking."""

    rank: int  # Equal scores share one.
    score: float  # on the shared questions. An unscored episode counts as no pass, so that it cannot raise a rank.
    finished: bool  # whether all of those episodes are scored


class Ranking(NamedTuple):
    """The questions that the contenders were ranked on, and their places."""

    shared: frozenset[Question]
    places: list[Place | None]  # one for each contender, and None for one that was not asked all of `shared`


def attempts_of(card: Card) -> dict[Instance, list[Row]]:
    """Return a card's rows, grouped by the instance that they attempt."""
    plan = card.plan
    is_drawn = plan.secret is not None
    limits = [plan.options.model_dump(mode="json"), plan.time_limit, is_drawn]
    terms = {id: digest([task.model_dump(exclude={"seeds"}), limits]) for id, task in plan.tasks.items()}
    attempts = {}
    for (id, seed), rows in instances(card.rows).items():
        seeds = plan.tasks[id].seeds
        number = seeds.index(seed) if is_drawn and seed in seeds else seed
        attempts[Instance(id, number, terms[id])] = rows
    return attempts


def rank(contenders: Sequence[Contender]) -> Ranking:
    """Rank contenders on the questions that they share. Stale results count only where there are no others."""
    asked = [contender.questions - contender.stale for contender in contenders]
    if not any(asked):
        asked = [contender.questions for contender in contenders]
    shared = _most_shared([questions for questions in asked if questions])
    scores = {}
    for number, contender in enumerate(contenders):
        if shared and shared <= asked[number]:
            scores[number] = _score(contender, shared)
    places: list[Place | None] = [None] * len(contenders)
    for number, score in scores.items():
        better = sum(other > score for other in scores.values())
        finished = all(row.passed is not None for row in _rows(contenders[number].attempts, shared))
        places[number] = Place(better + 1, score, finished)
    return Ranking(shared, places)


def _most_shared(asked: Sequence[frozenset[Question]]) -> frozenset[Question]:
    """Choose the questions to rank on: those that give the most results, counted over the contenders that have all.

    So a contender with one small run is left unranked, and does not shrink what the others are ranked on.
    """
    if len(asked) == 1:
        return asked[0]
    distinct = sorted(dict.fromkeys(asked), key=len, reverse=True)
    choices = [first & second for first, second in combinations_with_replacement(distinct, 2)]
    choices += accumulate(distinct, frozenset.intersection)
    best: frozenset[Question] = frozenset()
    best_merit = (False, 0, 0)
    for choice in dict.fromkeys(choices):
        holders = sum(choice <= questions for questions in asked)
        is_ours = any(isinstance(question, Instance) for question in choice)
        merit = (is_ours, holders * len(choice), holders)
        if holders > 1 and merit > best_merit:
            best, best_merit = choice, merit
    return best


def _score(contender: Contender, shared: frozenset[Question]) -> float:
    """The mean of one score for each benchmark. All of chaingym's instances are one benchmark."""
    scores = [score for benchmark, score in contender.other_scores.items() if benchmark in shared]
    if rows := _rows(contender.attempts, shared):
        scores.append(Rate.of(rows).score)
    return round(fmean(scores), 2)


def _rows(attempts: Mapping[Instance, list[Row]], shared: frozenset[Question]) -> list[Row]:
    return [row for instance, rows in attempts.items() if instance in shared for row in rows]
