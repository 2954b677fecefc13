"""Pass rates and their 95% intervals. Tasks of one family rise and fall together, so the family is the unit."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

_TAIL = 0.025


class Sample(NamedTuple):
    """One task on one seed."""

    family: str
    weight: float
    value: float


def pass_at(k: int, passes: int, attempts: int) -> float:
    """Estimate without bias the chance that at least one of k attempts passes."""
    return 1 - comb(attempts - passes, k) / comb(attempts, k)


def pass_all(k: int, passes: int, attempts: int) -> float:
    """Estimate the chance that all of k attempts pass."""
    return comb(passes, k) / comb(attempts, k)


def _weighed(samples: Sequence[Sample]) -> list[Sample]:
    """Those that count. If none has any weight, they count alike."""
    return [sample for sample in samples if sample.weight] or [sample._replace(weight=1) for sample in samples]


def _clustered(samples: Sequence[Sample]) -> tuple[float, float, int]:
    """The weighted mean, its cluster-robust variance, and the number of families."""
    total = sum(sample.weight for sample in samples)
    mean = sum(sample.weight * sample.value for sample in samples) / total
    residuals: dict[str, float] = defaultdict(float)
    for family, weight, value in samples:
        residuals[family] += weight * (value - mean) / total
    count = len(residuals)
    variance = sum(residual**2 for residual in residuals.values()) * count / (count - 1) if count > 1 else 0.0
    return mean, variance if variance > 1e-18 else 0.0, count


def rate(samples: Sequence[Sample]) -> tuple[float, float, float]:
    """Return the mean of values in 0..1, and Korn and Graubard's interval around it.

    That is Clopper and Pearson's, at the effective sample size. Where the families show no spread, as when everything
    passes, each counts as one trial.
    """
    from scipy.special import betaincinv, stdtrit

    mean, variance, families = _clustered(samples := _weighed(samples))
    size = float(families)
    if variance:
        correction = (stdtrit(len(samples) - 1, 1 - _TAIL) / stdtrit(families - 1, 1 - _TAIL)) ** 2
        size = min(mean * (1 - mean) / variance, len(samples)) * correction
    passes, failures = size * mean, size * (1 - mean)
    low = float(betaincinv(passes, failures + 1, _TAIL)) if passes > 0 else 0.0
    high = float(betaincinv(passes + 1, failures, 1 - _TAIL)) if failures > 0 else 1.0
    return mean, low, high


def difference(samples: Sequence[Sample]) -> tuple[float, float, float]:
    """Return the mean of paired differences in -1..1, with a cluster-robust t interval."""
    from scipy.special import stdtrit

    mean, variance, families = _clustered(_weighed(samples))
    if not variance:  # the share of families that could be otherwise, and yet not have been drawn
        unseen = 1 - _TAIL ** (1 / families)
        return mean, mean - unseen * (1 + mean), mean + unseen * (1 - mean)
    margin = float(stdtrit(families - 1, 1 - _TAIL)) * sqrt(variance)
    return mean, max(-1.0, mean - margin), min(1.0, mean + margin)


def t_interval(values: Sequence[float]) -> tuple[float, float]:
    """Return Student's interval for the mean of two or more independent values."""
    from scipy.special import stdtrit

    margin = float(stdtrit(len(values) - 1, 1 - _TAIL)) * stdev(values) / sqrt(len(values))
    return fmean(values) - margin, fmean(values) + margin
