"""`chaingym new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from chaingym.errors import UsageError

Track = Literal["execute", "build", "secure", "test", "audit"]


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make. Its name is the task's id.")],
    track: Annotated[Track | None, typer.Option(case_sensitive=False, help="Default: build.")] = None,
    protocol: Annotated[bool, typer.Option("--protocol", help="Start a protocol, with one family.")] = False,
) -> None:
    """Start your own task or protocol from a working example."""
    from chaingym.tasks.scaffold import scaffold

    if protocol and track not in (None, "execute"):
        raise UsageError(f"A protocol's tasks are of the track execute, so --protocol cannot go with --track {track}.")
    made = scaffold(folder, "protocol" if protocol else track or "build")
    print(f"Made {made}. Edit it, and prove it with: chaingym check --tasks {shlex.quote(str(made))}")
