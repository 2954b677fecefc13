"""`chaingym list` and `chaingym show`."""

import json
from typing import Annotated

import typer

from chaingym.cli.options import (
    Bundle,
    Folders,
    ForkBlock,
    ForkUrl,
    Names,
    Pins,
    Seed,
    read_folders,
    read_options,
    read_pins,
)
from chaingym.cli.output import print_table
from chaingym.env.registry import Summary, summaries

COLUMNS = ("id", "track", "language", "difficulty")


def list_tasks(
    names: Names = None,
    folders: Folders = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array.")] = False,
) -> None:
    """List the tasks."""
    read_folders(folders)
    tasks = summaries(names or ["all"])
    if as_json:
        print(json.dumps([_json_row(task) for task in tasks], indent=2))
    elif any(task.model_judged for task in tasks):
        rows = [(*_row(task).values(), "model-judged" if task.model_judged else "code") for task in tasks]
        print_table((*COLUMNS, "oracle"), rows)
    else:
        print_table(COLUMNS, [tuple(_row(task).values()) for task in tasks])


def _row(task: Summary) -> dict[str, object]:
    fields = task._asdict()
    return {column: fields[column] for column in COLUMNS}


def _json_row(task: Summary) -> dict[str, object]:
    row = _row(task) | {"network": task.network, "instances": task.instances}
    if task.model_judged:
        row["model_judged"] = True
    return row


def show(
    task: Annotated[str, typer.Argument(metavar="TASK")],
    seed: Seed = 0,
    pins: Pins = None,
    bundle: Bundle = False,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    fork_block: ForkBlock = None,
) -> None:
    """Print a task's prompt and parameters."""
    from chaingym.env.episode import Episode

    read_folders(folders)
    with Episode(task, seed, read_pins(pins), options=read_options(fork_block, bundle=bundle)) as episode:
        wallet = f"Wallet: {episode.wallet}\n" if episode.wallet else ""
        print(f"{episode.prompt}\n\n{wallet}Parameters: {json.dumps(episode.params)}")
