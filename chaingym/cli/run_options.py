"""The flags that say what a run plays, and within which limits."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chaingym.cli.options import read_tasks
from chaingym.cli.output import complain
from chaingym.env.seeds import SECRET, read_secret
from chaingym.errors import UsageError

if TYPE_CHECKING:
    from chaingym.env.options import Options
    from chaingym.env.task import Params
    from chaingym.results.config import AgentConfig
    from chaingym.results.plan import Plan
    from chaingym.results.usage import Prices

MAX_EPISODES = 1_000_000
_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}


def _duration(given: str) -> float:
    found = re.fullmatch(r"(\d*\.?\d+) *(s|m|min|h|)", given.strip().lower())
    seconds = float(found[1]) * _UNITS[found[2]] if found else 0
    if not 0 < seconds <= 7 * 86400:
        raise typer.BadParameter("it takes a time of up to a week, such as 90, 90s, 10m or 1.5h.")
    return seconds


def _dollars(given: str) -> float:
    try:
        dollars = float(given.strip().removeprefix("$"))
    except ValueError:
        dollars = 0
    if not 0 < dollars < math.inf:
        raise typer.BadParameter("it takes dollars above 0, such as 2.50.")
    return dollars


Seeds = Annotated[int | None, typer.Option(min=1, metavar="N", help="Play seeds 0 to N-1 of each task. Default: 1.")]
SuiteName = Annotated[str | None, typer.Option(metavar="VERSION", help="Play a benchmark suite, such as `v1`.")]
Secret = Annotated[
    str | None,
    typer.Option(metavar="HEX|new", help="Draw the seeds from a card's secret, or from a new one that the run keeps."),
]
SeedSecret = Annotated[
    str | None, typer.Option(metavar="HEX", help=f"The key of the drawn seeds. Default: {SECRET}, or this machine's.")
]
Attempts = Annotated[int, typer.Option(min=1, max=1000, metavar="K", help="Attempts at each task and seed.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Default: under runs/, named for the configuration.")]
TimeLimit = Annotated[float | None, typer.Option(parser=_duration, metavar="TIME", help="An episode's. Default: 30m.")]
Concurrency = Annotated[
    int | None,
    typer.Option("--concurrency", "-j", min=1, max=1024, metavar="N", help="Default: 4, or one a core for scripts."),
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play the episodes on this Ray cluster.")]
Retries = Annotated[int, typer.Option(min=0, metavar="N", help="How often resuming may retry an unscored episode.")]
MaxCost = Annotated[float | None, typer.Option(parser=_dollars, metavar="USD", help="Start no episode beyond this.")]
Price = Annotated[
    list[str] | None, typer.Option(metavar="input=USD,output=USD", help="For a million tokens, if no cost is reported.")
]


def read_prices(given: Sequence[str] | None) -> "Prices | None":
    """Read `--price`, which gives dollars for a million tokens of each kind."""
    from pydantic import ValidationError

    from chaingym.env.options import explain
    from chaingym.harness_adapters.setup import read_pairs
    from chaingym.results.usage import Prices

    if not given:
        return None
    try:
        return Prices.model_validate(read_pairs("--price", [text.replace("$", "") for text in given]))
    except ValidationError as error:
        raise UsageError(f"--price: {explain(error)}. Write it as input=3,output=15,cache_read=0.3.") from None


def with_secret(plan: "Plan", given: str | None, suite: str | None) -> "Plan":
    """Apply `--secret`. A new secret is not drawn here, since the run's folder may already keep one."""
    from chaingym.results.plan import ANY_SECRET

    if given is None:
        return plan
    if suite is not None and plan.secret is None:
        raise UsageError(f"The suite {suite} has fixed seeds, so it takes no --secret.")
    if given.strip().lower() == "new":
        return plan.drawn_from(ANY_SECRET)
    return plan.drawn_from(read_secret(given, "Unless it is `new`, --secret"))


def with_pins(plan: "Plan", pins: "Params", suite: str | None) -> "Plan":
    """Apply `--param` to each of the plan's tasks, all of which must take it."""
    from chaingym.env.registry import load_task

    if not pins:
        return plan
    if suite is not None:
        raise UsageError("A suite draws its own parameters, so it takes no --param.")
    for id, task in plan.tasks.items():
        try:
            load_task(id).instance(task.seeds[0], pins)
        except UsageError as error:
            raise UsageError(f"{id}: {error}") from None
    tasks = {id: task.model_copy(update={"params": pins}) for id, task in plan.tasks.items()}
    return plan.model_copy(update={"tasks": tasks})


def playable_sample() -> Sequence[str]:
    """Return the quick sample, or only its onchain tasks if this machine has no sandbox."""
    from chaingym.env.sandbox.start import why_no_sandbox
    from chaingym.harness_adapters.run import QUICK_SAMPLE

    if not why_no_sandbox(None):
        return QUICK_SAMPLE
    left_out = [task.id for task in read_tasks(QUICK_SAMPLE) if task.track != "execute"]
    complain(f"Without a sandbox, the sample leaves out {', '.join(left_out)}.")
    return [id for id in QUICK_SAMPLE if id not in left_out]


def read_plan(
    agent: "AgentConfig",
    names: Sequence[str],
    seeds: int | None,
    suite: str | None,
    attempts: int,
    time_limit: float | None,
    options: "Options",
) -> "Plan":
    """Return the plan of a run: a suite, or else the named tasks, or else the quick sample."""
    from chaingym.harness_adapters.run import QUICK_SAMPLE
    from chaingym.results.plan import TIME_LIMIT, Plan, Planned
    from chaingym.results.suite import load_suite

    if suite is not None:
        if seeds or time_limit or options.bundle or options.fork_block is not None:
            raise UsageError("A suite sets its own seeds and time limit, and is played with no fork and no --bundle.")
        pinned = load_suite(suite)
        chosen = [task.id for task in read_tasks(names)] if names else []
        only = [id for id in chosen if id in pinned.tasks or id in names]  # a track may have grown since
        return pinned.plan(agent, attempts, only or chosen)
    tasks = read_tasks(names or QUICK_SAMPLE)
    if len(tasks) * (seeds or 1) * attempts > MAX_EPISODES:
        raise UsageError(f"A run may have {MAX_EPISODES:,} episodes.")
    planned = {task.id: Planned.of(task, range(seeds or 1)) for task in tasks}
    return Plan(agent=agent, attempts=attempts, time_limit=time_limit or TIME_LIMIT, options=options, tasks=planned)
