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
    project: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="Cut restore and repair tasks from this Cargo or Foundry project."),
    ] = None,
) -> None:
    """Start your own task or protocol, from an example or your code."""
    from chaingym.tasks.scaffold import scaffold

    if project is not None:
        if protocol or track:
            raise UsageError("--from makes restore and repair tasks, so it cannot go with --track or --protocol.")
        _cut(folder, project)
        return
    if protocol and track not in (None, "execute"):
        raise UsageError(f"A protocol's tasks are of the track execute, so --protocol cannot go with --track {track}.")
    made = scaffold(folder, "protocol" if protocol else track or "build")
    print(f"Made {made}. Edit it, and prove it with: chaingym check --tasks {shlex.quote(str(made))}")


def _cut(folder: Path, project: Path) -> None:
    from chaingym.tasks.codebases.own import generate

    made, counts = generate(folder, project)
    tasks = " and ".join(f"{count} of {id}" for id, count in counts.items())
    print(f"Made {made}, with these instances: {tasks}. Confirm some: chaingym check --tasks {shlex.quote(str(made))}")
