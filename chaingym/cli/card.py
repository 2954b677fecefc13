"""A run's card on the terminal."""

from itertools import groupby
from statistics import fmean

from chaingym.cli.output import print_table, printable
from chaingym.results.card import Card
from chaingym.results.rows import Rate


def print_card(card: Card) -> None:
    lines = []
    for id, group in groupby(card.rows, lambda row: row.id):
        rows = list(group)
        rewards = [row.reward for row in rows if row.reward is not None]
        reward = f"{fmean(rewards):.2f}" if len(rewards) == len(rows) else "unscored"
        passed = f"{sum(row.passed is True for row in rows)}/{len(rows)}"
        steps, seconds = fmean(row.steps for row in rows), fmean(row.seconds for row in rows)
        ratios = [int(row.gas_used or 0) / gas for row in rows if row.passed and (gas := int(row.reference_gas or 0))]
        ratio = f"{fmean(ratios):.2f}" if ratios else None
        lines.append((id, rows[0].track, passed, reward, f"{steps:.1f}", ratio, f"{seconds:.2f}"))
    print_table(("task", "track", "passed", "reward", "steps", "gas/reference", "seconds"), lines)
    total, k = card.total, len(card.pass_at_k)
    score = f"score {_rate(card.pass_at_k[1])}" if k else f"{total.unscored} unscored, so there is no score"
    print(f"\n{printable(card.name)}: {total.passed} of {total.total} passed, {score}.")
    if k > 1:
        print(f"pass@{k} {_rate(card.pass_at_k[k])}, pass^{k} {_rate(card.pass_hat_k[k])}.")
    if card.left_out:
        names = ", ".join(f"{task} (seed {seed})" for task, seed in card.left_out)
        print(f"Left out, since nobody can pass them under these options: {names}.")
    if card.failures:
        print(f"Failures: {', '.join(f'{count} {kind}' for kind, count in card.failures.items())}.")
    if card.tokens or card.cost_source:
        tokens = f"{card.tokens.input:,} in, {card.tokens.output:,} out" if card.tokens else "unknown"
        print(
            f"Tokens: {tokens}. Cost: {f'${card.cost_usd:.4f}, {card.cost_source}' if card.cost_source else 'unknown'}."
        )
    if card.plan.secret:
        print(f"To play another agent on the same seeds, give it --secret {printable(card.plan.secret)}")
    if judged := dict.fromkeys(row.id for row in card.rows if row.model_judged):
        print(f"Model-judged: {', '.join(judged)}.")


def _rate(rate: Rate) -> str:
    return f"{rate.score:g}% (95% interval {rate.low:.0f} to {rate.high:.0f})"
