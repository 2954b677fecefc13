"""The curve as a picture and as a table."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.stats import binomtest

from chaingym.baselines.curve.plan import Curve, Point


def _rate(point: Point) -> tuple[float, float, float]:
    """Return the pass rate and the two ends of its 95% Wilson interval."""
    low, high = binomtest(point.passed, point.scored).proportion_ci(method="wilson")
    return point.passed / point.scored, low, high


def table(curve: Curve) -> str:
    """Return the held-out results as a Markdown table, with a row for each stage."""
    lines = [f"| stage | {' | '.join(curve.points[0].tasks)} | all | pass rate | 95% interval |"]
    lines.append("|---" * (len(curve.points[0].tasks) + 4) + "|")
    for point in curve.points:
        counts = [f"{tally.passed} of {tally.scored}" for tally in point.tasks.values()]
        counts.append(f"{point.passed} of {point.scored}")
        rate = "{:.0%} | {:.0%} to {:.0%}".format(*_rate(point)) if point.scored else "unscored | "
        lines.append(f"| {point.stage} | {' | '.join(counts)} | {rate} |")
    return "\n".join(lines)


def plot(curve: Curve, path: Path) -> None:
    """Draw the held-out pass rates beside the training rewards, and save the picture at `path`."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    held_out, training = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    figure.suptitle(curve.plan.model, fontsize="medium")
    if points := [point for point in curve.points if point.scored]:
        rates, lows, highs = zip(*map(_rate, points), strict=True)
        stages = [f"{point.stage}\n{point.passed} of {point.scored}" for point in points]
        held_out.plot(stages, rates, "o-", color="black", clip_on=False, zorder=3, label="all, with 95% intervals")
        held_out.vlines(stages, lows, highs, color="black")
        for task in points[0].tasks:
            tallies = [point.tasks[task] for point in points]
            shares = [tally.passed / tally.scored if tally.scored else float("nan") for tally in tallies]
            held_out.plot(stages, shares, ".--", linewidth=1, clip_on=False, label=task)
        held_out.legend(loc="upper left", fontsize="small", frameon=False)
    held_out.set(ylim=(0, 1), xmargin=0.2, ylabel="pass rate", title="Held-out seeds")
    held_out.yaxis.set_major_formatter(PercentFormatter(1))
    if rewards := curve.grpo_rewards:
        training.plot(range(1, len(rewards) + 1), rewards, ".-", color="gray", clip_on=False)
    training.set(xlabel=f"GRPO step, of {curve.plan.groups * curve.plan.group_size} rollouts", title="Training seeds")
    training.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.savefig(path, dpi=90)
