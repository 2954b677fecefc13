"""Carrying out a plan, with its progress on the terminal."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from chaingym.cli.card import print_card
from chaingym.cli.output import complain
from chaingym.env.registry import load_task
from chaingym.errors import UsageError
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.agents import find_agent
from chaingym.harness_adapters.run import Runner
from chaingym.harness_adapters.workers import JobWorker, local_workers
from chaingym.results.card import Card
from chaingym.results.folder import CARD
from chaingym.results.plan import Plan
from chaingym.results.run_folder import open_run
from chaingym.results.usage import Prices

CAUSES_SHOWN = 10


def execute(
    setup: Setup,
    plan: Plan,
    out: Path | None,
    concurrency: int | None,
    retries: int,
    prices: Prices | None,
    max_cost: float | None,
    ray: str | None = None,
) -> None:
    """Play what the plan still lacks, write and print the card, and exit with 1 if an episode is unscored."""
    open_workers = local_workers if ray is None else _ray_workers(ray)
    for id in plan.tasks:
        load_task(id).install(plan.options)  # before a folder is taken
    scripted = find_agent(setup.name).scripted
    with open_run(plan, out) as folder:
        runner = Runner(setup, plan, folder, retries=retries, prices=prices, max_cost=None if scripted else max_cost)
        if runner.kept:
            complain(f"Resuming {folder}: {runner.kept} episodes are scored, and {len(runner.jobs)} are to play.")
        try:
            with open_workers(concurrency, scripted) as workers, _progress(runner) as changed:
                runner.run(workers, changed)
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            runner.write_card()
            complain(f"Interrupted. The same command resumes the run in {folder}")
            sys.stdout.flush()
            os._exit(130)  # an orderly exit would stop agents under episodes that then get graded
        card = runner.write_card()
    print_card(card)
    print(f"Records and {CARD} are in {folder}")
    if card.total.unscored:
        _explain(card, runner, retries)
    raise typer.Exit(1 if card.total.unscored else 0)


def _ray_workers(address: str) -> Callable[[int | None, bool], AbstractContextManager[list[JobWorker]]]:
    try:
        from chaingym.harness_adapters.ray import ray_workers
    except ModuleNotFoundError as error:
        raise UsageError("--ray needs chaingym's `ray` extra. In a clone: uv sync --extra ray") from error
    return partial(ray_workers, address)


@contextmanager
def _progress(runner: Runner) -> Iterator[Callable[[], None]]:
    text = TextColumn("{task.description}", markup=False)
    columns = BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), text
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False) as bar:
        task = bar.add_task("", total=runner.kept + runner.out_of_retries + len(runner.jobs))

        def changed() -> None:
            ended = {"passed": runner.passed, "failed": runner.failed, "unscored": runner.unscored}
            counts = ended | {"playing": runner.playing}
            words = [f"{count} {name}" for name, count in counts.items() if count]
            if runner.spent is not None:
                words.append(f"${runner.spent:.2f}")
            bar.update(task, completed=sum(ended.values()), description=", ".join(words))

        changed()
        yield changed


def _explain(card: Card, runner: Runner, retries: int) -> None:
    unscored = [row for row in card.rows if row.passed is None]
    causes = dict.fromkeys(f"{row.id}: {row.detail}" for row in unscored if row.record)
    for cause in list(causes)[:CAUSES_SHOWN]:
        complain(f"Unscored: {cause}")
    if runner.stopped:
        complain(f"Stopped with {len(runner.jobs)} episodes to play. {runner.stopped}")
    spent = sum(bool(row.record) and row.retries >= retries for row in unscored)
    if spent:
        complain(f"{spent} episodes have had their {retries} retries. A higher --retries gives them more.")
    if spent < len(unscored):
        complain("The same command resumes the run, and retries what is unscored.")
