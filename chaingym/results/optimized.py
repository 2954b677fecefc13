"""The raw quantities and the mean rewards of the `optimize` track, for each task."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Self

from chaingym.results.files import Model
from chaingym.results.record import Quantity
from chaingym.results.rows import Row, instances, mean_score
from chaingym.results.statistics import t_interval


class Mean(Model):
    """A mean over seeds, with its 95% interval if there are several."""

    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[float], limits: tuple[float, float] | None = None) -> Self:
        """Average one value for each seed. The interval is cut to the `limits` of what a value can be."""
        if len(values) == 1:
            return cls(mean=values[0])
        low, high = t_interval(values)
        if limits:
            low, high = max(low, limits[0]), min(high, limits[1])
        return cls(mean=_tidy(fmean(values)), low=_tidy(low), high=_tidy(high))

    def text(self, style: str) -> str:
        """Write the mean and its interval, each in this format."""
        interval = "" if self.low is None else f" ({self.low:{style}} to {self.high:{style}})"
        return f"{self.mean:{style}}{interval}"


class Optimized(Model):
    """How one task's episodes scored. The quantities are those of the valid ones, and None if there is none."""

    valid: int
    total: int
    reward: Mean | None  # An invalid result counts as 0. None while an episode is unscored
    quantity: str | None = None  # its name
    value: Mean | None = None
    best_known: float | None = None
    shortfall: Mean | None = None

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        """Sum up the episodes of one task."""
        seeds = list(instances(rows).values())
        is_scored = all(row.passed is not None for row in rows)
        reward = Mean.of([mean_score(attempts) for attempts in seeds], (0, 1)) if is_scored else None
        valid = [[row.quantity for row in attempts if row.quantity] for attempts in seeds]
        valid = [quantities for quantities in valid if quantities]
        if not valid:
            return cls(valid=0, total=len(rows), reward=reward)

        def mean_of(part: Callable[[Quantity], float]) -> Mean:
            return Mean.of([fmean(map(part, quantities)) for quantities in valid])

        return cls(
            valid=sum(map(len, valid)),
            total=len(rows),
            reward=reward,
            quantity=valid[0][0].name,
            value=mean_of(lambda quantity: quantity.value),
            best_known=mean_of(lambda quantity: quantity.best_known).mean,
            shortfall=mean_of(lambda quantity: quantity.shortfall),
        )

    def cells(self) -> tuple[str, ...]:
        """Return its figures as text, under `COLUMNS`."""
        reward = self.reward.text(".3f") if self.reward else "unscored"
        figures = ("", "", "", "")
        if self.quantity and self.value and self.shortfall:
            style = ",.0f" if abs(self.value.mean) >= 1000 else ".4g"
            figures = (self.quantity, self.value.text(style), f"{self.best_known:{style}}", self.shortfall.text(".1%"))
        return f"{self.valid}/{self.total}", reward, *figures


COLUMNS = ("valid", "reward", "quantity", "mean", "best known", "short by")


def by_task(rows: Iterable[Row]) -> dict[str, Optimized]:
    """Sum up each `optimize` task among these rows."""
    tasks = defaultdict(list)
    for row in rows:
        if row.track == "optimize":
            tasks[row.id].append(row)
    return {id: Optimized.of(episodes) for id, episodes in tasks.items()}


def _tidy(number: float) -> float:
    """Drop the last digits, which may differ between machines, so that a card can be rebuilt exactly."""
    return float(f"{number:.10g}")
