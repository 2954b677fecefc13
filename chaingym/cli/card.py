"""A run's card on the terminal."""

from itertools import groupby
from statistics import fmean

from chaingym.cli.output import print_table, printable
from chaingym.results.card import Card
from chaingym.results.optimized import COLUMNS
from chaingym.results.rows import Rate, Row, Tally


def print_card(card: Card) -> None:
    """Print a table with a line for each task, and then the run's totals."""
    lines = [_task_line(list(rows)) for _, rows in groupby(card.rows, lambda row: row.id)]
    print_table(("task", "track", "passed", "reward", "steps", "gas/reference", "seconds"), lines)
    if card.optimized:
        print()
        print_table(("task", *COLUMNS), [(id, *optimized.cells()) for id, optimized in card.optimized.items()])
    total, k = card.total, len(card.pass_at_k)
    score = f"score {_rate(total)}" if k else f"{total.unscored} unscored, so there is no score"
    print(f"\n{printable(card.name)}: {total.passed} of {total.total} passed, {score}.")
    if k > 1:
        print(f"pass@{k} {_rate(card.pass_at_k[k])}, pass^{k} {_rate(card.pass_hat_k[k])}.")
    if pins := sorted({f"{name}={value}" for task in card.plan.tasks.values() for name, value in task.params.items()}):
        print(f"Pinned: {printable(', '.join(pins))}.")
    if card.left_out:
        names = ", ".join(f"{task} (seed {seed})" for task, seed in card.left_out)
        print(f"Left out, since nobody can pass them under these options: {names}.")
    if card.failures:
        print(f"Failures: {', '.join(f'{count} {kind}' for kind, count in card.failures.items())}.")
    if card.tokens or card.cost_source:
        tokens = f"{card.tokens.input:,} in, {card.tokens.output:,} out" if card.tokens else "unknown"
        cost = f"${card.cost_usd:.4f}, {card.cost_source}" if card.cost_source else "unknown"
        print(f"Tokens: {tokens}. Cost: {cost}.")
    if card.plan.secret:
        print(f"To play another agent on the same seeds, give it --secret {printable(card.plan.secret)}")
    if judged := dict.fromkeys(row.id for row in card.rows if row.model_judged):
        print(f"Model-judged: {', '.join(judged)}.")


def _task_line(rows: list[Row]) -> tuple[object, ...]:
    rewards = [row.reward for row in rows if row.reward is not None]
    reward = f"{fmean(rewards):.2f}" if len(rewards) == len(rows) else "unscored"
    passes = [row for row in rows if row.passed]
    gas = [(int(row.gas_used or 0), int(row.reference_gas or 0)) for row in passes]
    ratios = [used / reference for used, reference in gas if reference]
    ratio = f"{fmean(ratios):.2f}" if ratios else None
    steps = fmean(row.steps for row in rows)
    seconds = fmean(row.seconds for row in rows)
    return rows[0].id, rows[0].track, f"{len(passes)}/{len(rows)}", reward, f"{steps:.1f}", ratio, f"{seconds:.2f}"


def _rate(rate: Rate | Tally) -> str:
    return f"{rate.score:g}% (95% interval {rate.low:.0f} to {rate.high:.0f})"
