"""`chaingym report`."""

from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.options import Folders, read_folders
from chaingym.cli.output import complain, print_table

OUT = Path("report")
MAX_PROBLEMS_SHOWN = 10


def report(
    paths: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs, folders that hold runs, or cards.")],
    out: Annotated[Path, typer.Option(metavar="DIR|FILE.html", help="Where the page and index.json go.")] = OUT,
    sources: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Other benchmarks' source files. May be repeated. Default: sources/."),
    ] = None,
    folders: Folders = None,
) -> None:
    """Write the index and an HTML report of runs."""
    from rich.console import Console
    from rich.progress import Progress

    from chaingym.results.gather import gather
    from chaingym.results.report.output import Output
    from chaingym.results.report.page import render

    read_folders(folders)
    usual = (place.expanduser() / "sources" for place in (Path(), *paths))
    gathered = gather(paths, sources or [place for place in usual if any(place.glob("*.y*ml"))])
    output, console = Output.at(out), Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        reading = progress.add_task("Reading episodes", total=sum(len(run.card.rows) for run in gathered.runs))
        page = render(gathered, lambda: progress.advance(reading))
    output.write(gathered.index, page.html)
    print_table(
        ("rank", "configuration", "shared score", "mark", "benchmarks", "unscored", "stale"),
        (
            (
                entry.rank,
                entry.config,
                entry.shared_score,
                entry.mark,
                entry.benchmarks_scored,
                sum(result.unscored for result in entry.benchmarks.values()),
                "yes" if entry.stale else "no",
            )
            for entry in gathered.index.configs
        ),
    )
    for problem in page.problems[:MAX_PROBLEMS_SHOWN]:
        complain(f"Shown without its steps: {problem}")
    if len(page.problems) > MAX_PROBLEMS_SHOWN:
        complain(f"In all, {len(page.problems)} records could not be read.")
    print(f"\nThe report is {output.page}, and the index is {output.index}.")
