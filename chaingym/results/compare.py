"""Two configurations on the same tasks and seeds."""

from statistics import fmean

from chaingym.errors import UsageError
from chaingym.results.card import Card
from chaingym.results.files import Model
from chaingym.results.rows import Rate, instances
from chaingym.results.statistics import Sample, difference


class Comparison(Model):
    first: str
    second: str
    pairs: int  # the tasks and seeds that both were scored on
    unpaired: int  # the others, which count for neither
    wins: int  # where the first passed more often
    losses: int
    ties: int
    difference: Rate  # the first's pass@1 less the second's, in points


def compare(first: Card, second: Card) -> Comparison:
    """Raises `UsageError` if they have nothing in common."""
    ours, theirs, samples = instances(first.rows), instances(second.rows), []
    for id, seed in sorted(ours.keys() & theirs.keys()):
        sides, row = (ours[id, seed], theirs[id, seed]), ours[id, seed][0]
        if _asked(first, id) == _asked(second, id) and all(row.passed is not None for side in sides for row in side):
            one, other = (fmean(row.passed is True for row in side) for side in sides)
            samples.append(Sample(row.family, row.weight, one - other))
    if not samples and first.plan.secret != second.plan.secret:
        raise UsageError(f"{first.name} and {second.name} played other seeds. Run both with the same --secret.")
    if not samples:
        raise UsageError(f"{first.name} and {second.name} were scored on no task and seed under the same terms.")
    return Comparison(
        first=first.name,
        second=second.name,
        pairs=len(samples),
        unpaired=len(ours.keys() | theirs.keys()) - len(samples),
        wins=sum(sample.value > 0 for sample in samples),
        losses=sum(sample.value < 0 for sample in samples),
        ties=sum(sample.value == 0 for sample in samples),
        difference=Rate.percent(*difference(samples)),
    )


def _asked(card: Card, id: str) -> object:
    return card.plan.tasks[id].model_dump(exclude={"seeds"}), card.plan.options.model_dump(), card.plan.time_limit
