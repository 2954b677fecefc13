"""Arguments that several commands take."""

import os
import sys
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
ForkUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on a fork of this mainnet node. Better: set CHAINGYM_FORK_URL.")
]
ForkBlock = Annotated[str | None, typer.Option(metavar="N", help="The fork's block. Default: 22636495.")]


def _choose_sandbox(given: str | None) -> None:
    """For this process and its workers, whichever episodes they open."""
    from chaingym.env.sandbox.start import SANDBOX, read_backend

    if backend := read_backend(given, "--sandbox"):
        os.environ[SANDBOX] = backend


Backend = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", callback=_choose_sandbox, help="`bubblewrap` or `docker`. Default: the first that runs."
    ),
]


def read_options(fork_url: str | None, fork_block: str | None, **settings: object) -> "Options":
    from chaingym.env.options import FORK_URL, Options

    try:
        block = None if fork_block is None else int(fork_block.replace(",", ""), 0)
    except ValueError:
        raise UsageError("--fork-block takes a block's number, such as 22636495.") from None
    options = Options.of(fork_url=fork_url, fork_block=block, **settings)
    if block is not None and options.fork_url is None:
        raise UsageError(f"--fork-block needs a node. Set {FORK_URL}, or give --fork-url.")
    return options


def hide_fork_url() -> None:
    """Anyone can read a command line. Start again in this process, with the URL moved to the environment."""
    kept, url, arguments = [], None, iter(sys.argv[1:])
    for argument in arguments:
        flag, equals, value = argument.partition("=")
        if flag != "--fork-url":
            kept.append(argument)
        elif not (url := (value if equals else next(arguments, "")).strip()) or url.startswith("-"):
            raise UsageError("--fork-url needs a URL.")
    if url:
        from chaingym.env.options import FORK_URL

        start = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
        os.execve(sys.executable, [sys.executable, *start, *kept], os.environ | {FORK_URL: url})


def read_pins(pins: Sequence[str] | None) -> Params:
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
    """Add the user's tasks, and give their ids."""
    return [id for folder in folders or () for id in add_tasks(folder)]


def read_tasks(names: Sequence[str]) -> list[Task]:
    if tasks := select(part for name in names for part in name.split(",") if part.strip()):
        return tasks
    raise UsageError(f"There are no tasks in {', '.join(names)}. `chaingym list` shows them all.")
