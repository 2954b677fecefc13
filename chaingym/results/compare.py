"""Two configurations on the same tasks and seeds."""

from chaingym.errors import UsageError
from chaingym.results.card import Card
from chaingym.results.files import Model
from chaingym.results.optimized import Optimized, by_task
from chaingym.results.ranking import Contender, rank
from chaingym.results.rows import Rate, Row, mean_score
from chaingym.results.statistics import Sample, difference


class Comparison(Model):
    """How two configurations did on the tasks and seeds that both were scored on."""

    first: str
    second: str
    ranks: tuple[int, ...]  # the first's and the second's, in a report of these two alone
    pairs: int  # the tasks and seeds that both were scored on
    unpaired: int  # the others, which count for neither
    wins: int  # where the first scored more
    losses: int
    ties: int
    difference: Rate  # the first's score less the second's, in points
    optimized: tuple[dict[str, Optimized], dict[str, Optimized]]  # each one's `optimize` tasks, on the pairs


def compare(first: Card, second: Card) -> Comparison:
    """Compare two runs pair by pair. Raises `UsageError` if they have nothing in common."""
    if first.plan.secret != second.plan.secret:
        raise UsageError(f"{first.name} and {second.name} played other seeds. Run both with the same --secret.")
    return compare_contenders(Contender.of(first.name, [first]), Contender.of(second.name, [second]))


def compare_contenders(first: Contender, second: Contender) -> Comparison:
    """Compare two configurations that may each have several runs."""
    samples, paired = [], set()
    firsts: list[Row] = []
    seconds: list[Row] = []
    for instance in sorted(first.attempts.keys() & second.attempts.keys()):
        sides = (first.attempts[instance], second.attempts[instance])
        rows = [row for side in sides for row in side]
        if all(row.passed is not None and row.seed == rows[0].seed for row in rows):
            one, other = map(mean_score, sides)
            firsts += sides[0]
            seconds += sides[1]
            samples.append(Sample(rows[0].family, rows[0].weight, one - other))
            paired.add((rows[0].id, rows[0].seed))
    if not samples:
        raise UsageError(f"{first.name} and {second.name} were scored on no task and seed under the same terms.")
    played = {(rows[0].id, rows[0].seed) for rows in (*first.attempts.values(), *second.attempts.values())}
    return Comparison(
        first=first.name,
        second=second.name,
        ranks=tuple(place.rank for place in rank([first, second]).places if place),
        pairs=len(samples),
        unpaired=len(played - paired),
        wins=sum(sample.value > 0 for sample in samples),
        losses=sum(sample.value < 0 for sample in samples),
        ties=sum(sample.value == 0 for sample in samples),
        difference=Rate.percent(*difference(samples)),
        optimized=(by_task(firsts), by_task(seconds)),
    )
