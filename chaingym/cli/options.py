"""Arguments that several commands take."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from chaingym.env.registry import TASKS, add_tasks, select
from chaingym.env.task import Params, Task
from chaingym.errors import UsageError

if TYPE_CHECKING:
    from chaingym.env.options import Options

Names = Annotated[list[str] | None, typer.Argument(metavar="[TASK|TRACK]...", help="Task ids, tracks, or `all`.")]
Folders = Annotated[
    list[str] | None,
    typer.Option("--tasks", metavar="DIR", help=f"A folder of your own tasks. May be repeated, or set in {TASKS}."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**64 - 1, metavar="N", help="Draws the task's parameters.")]
Pins = Annotated[list[str] | None, typer.Option("--param", metavar="K=V", help="Pin a parameter. May be repeated.")]
Bundle = Annotated[bool, typer.Option("--bundle", help="The agent only reads, and submits a list of transactions.")]
Tools = Annotated[str | None, typer.Option(metavar="A,B", help="Offer only these tools, and `submit`.")]
ForkBlock = Annotated[str | None, typer.Option(metavar="N", help="The fork's block. Default: 22636495.")]


def _choose_sandbox(given: str | None) -> None:
    """Put the choice in the environment, where this process and its workers find it."""
    from chaingym.env.sandbox.start import SANDBOX, read_backend

    if backend := read_backend(given, "--sandbox"):
        os.environ[SANDBOX] = backend


def _choose_fork(given: str | None) -> None:
    """Put the URL in the environment, where this process and its workers find it, since it is never pickled."""
    if given is not None:
        from chaingym.env.options import FORK_URL, read_fork_url

        os.environ[FORK_URL] = read_fork_url(given).get_secret_value()


ForkUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL", callback=_choose_fork, help="Play on a fork of this mainnet node. Better: set CHAINGYM_FORK_URL."
    ),
]
Backend = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", callback=_choose_sandbox, help="`bubblewrap` or `docker`. Default: the first that runs."
    ),
]


def read_options(fork_block: str | None = None, **settings: object) -> "Options":
    """Return the episode options that the flags and the environment ask for."""
    from chaingym.env.options import FORK_URL, Options

    try:
        block = None if fork_block is None else int(fork_block.replace(",", ""), 0)
    except ValueError:
        raise UsageError("--fork-block takes a block's number, such as 22636495.") from None
    options = Options.of(fork_block=block, **settings)
    if block is not None and options.fork_url is None:
        raise UsageError(f"--fork-block needs a node. Set {FORK_URL}, or give --fork-url.")
    return options


def read_pins(pins: Sequence[str] | None) -> Params:
    """Turn each `--param NAME=VALUE` into a parameter. The values `none` and `null` mean None."""
    params: Params = {}
    for pin in pins or ():
        name, equals, text = (part.strip() for part in pin.partition("="))
        if not (name and equals):
            raise UsageError(f"--param takes NAME=VALUE, such as amount=1.5, not {pin!r}.")
        value = None if text.lower() in ("none", "null") else text
        if params.setdefault(name, value) != value:
            raise UsageError(f"--param {name} is given twice, with different values.")
    return params


def read_folders(folders: Sequence[str] | None) -> list[str]:
    """Register the tasks in the user's folders, and return their ids."""
    return [id for folder in folders or () for id in add_tasks(folder)]


def read_tasks(names: Sequence[str]) -> list[Task]:
    """Load the tasks that these ids and tracks name. An argument may hold several, with commas between them."""
    parts = ",".join(names).split(",")
    tasks = select(part for part in parts if part.strip())
    if not tasks:
        raise UsageError(f"There are no tasks in {', '.join(names)}. `chaingym list` shows them all.")
    return tasks
