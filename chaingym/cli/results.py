"""`chaingym compare`."""

from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.output import print_table, printable

Run = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder, or its card.")]


def compare(
    first: Run, second: Run, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Compare two configurations on their shared tasks and seeds."""
    from chaingym.results import compare as pairwise
    from chaingym.results.gather import find_run
    from chaingym.results.optimized import COLUMNS

    found = pairwise.compare(find_run(first).card, find_run(second).card)
    if as_json:
        print(found.model_dump_json(indent=2))
        return
    sides = list(zip((found.first, found.second), found.optimized, strict=True))
    if lines := [(task, name, *tasks[task].cells()) for task in found.optimized[0] for name, tasks in sides]:
        print_table(("task", "configuration", *COLUMNS), lines)
        print()
    gap = found.difference
    print(printable(f"{found.first} against {found.second}, on {found.pairs} pairs ({found.unpaired} unpaired):"))
    print(f"{gap.score:+g} points (95% interval {gap.low:+g} to {gap.high:+g}).")
    print(f"{found.wins} won, {found.losses} lost, {found.ties} tied.")
    if found.ranks[0] == found.ranks[1]:
        print("They share a rank.")
    else:
        print(f"The {'first' if found.ranks[0] == 1 else 'second'} ranks higher.")
