"""`chaingym new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make. Its name is the task's id.")],
    track: Annotated[Literal["build", "secure", "test", "audit"], typer.Option(case_sensitive=False)] = "build",
) -> None:
    """Start a task of your own, from a small one that works."""
    from chaingym.tasks.scaffold import scaffold

    made = scaffold(folder, track)
    print(f"Made {made}. Edit it, and prove it with: chaingym check --tasks {shlex.quote(str(made))}")
