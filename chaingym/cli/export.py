"""`chaingym export`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.options import Folders, Names, Tools, read_folders, read_tasks
from chaingym.cli.run_options import SeedSecret
from chaingym.errors import UsageError

app = typer.Typer(help="Write runs or tasks in another format.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def atif(
    path: Annotated[Path, typer.Argument(metavar="RUN", help="A folder of records, or one record.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: atif/ in the run's folder.")] = None,
) -> None:
    """Write each episode as an ATIF trajectory."""
    from chaingym.results.atif import trajectory
    from chaingym.results.folder import EPISODES, find_records, writable
    from chaingym.results.record import Record

    files = find_records(path)
    home = files[0].parent
    folder = writable(out or (home.parent if home.name == EPISODES else home) / "atif")
    if folder.resolve() == home.resolve():
        raise UsageError(f"{folder} holds the records themselves. Give another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        (folder / f"{file.stem}.atif.json").write_text(json.dumps(trajectory(Record.read(file)), indent=2) + "\n")
    print(f"{len(files)} trajectories are in {folder}")


@app.command()
def harbor(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder.")],
    names: Names = None,
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Hidden seeds to draw for each task.")] = 1,
    secret: SeedSecret = None,
    tools: Tools = None,
    max_steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: the task's own.")] = None,
    folders: Folders = None,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help="The image that has chaingym. Default: chaingym-harbor:VERSION.")
    ] = None,
    base_image: Annotated[
        str, typer.Option(metavar="NAME", help="The agent's and the verifier's image, with bash and python3.")
    ] = "python:3.13-slim",
    public_network: Annotated[
        bool, typer.Option("--public-network", help="Let the agent reach any host, and so download the hidden tests.")
    ] = False,
) -> None:
    """Write a Harbor task folder for each task and seed."""
    from chaingym.env.options import DEFAULTS
    from chaingym.harness_adapters.harbor.export import IMAGE, export

    own = read_folders(folders)
    tasks, options = read_tasks(names or own or ["execute"]), DEFAULTS.but(tools=tools, max_steps=max_steps)
    job = export(tasks, seeds, options, out.expanduser(), image or IMAGE, base_image, public_network, secret)
    print(f"Wrote {len(tasks) * seeds} task folders to {out}. They need the image {image or IMAGE}.")
    print(f"That image holds third-party code, some of it for non-production use only: see {job.parent}/NOTICES.md")
    print(f"Run them with: harbor run -c {job} -a AGENT")
