"""The command line. A command has a file and a line here, and imports what it needs only when it runs."""

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

from chaingym.cli import catalogue, check, dataset, export, new, replay, report, results, run, score, serve, world
from chaingym.cli.output import complain
from chaingym.errors import InfrastructureError, UsageError

app = typer.Typer(
    help="A gym for agents that send blockchain transactions and write smart contracts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(run.rerun)
app.command()(score.score)
app.command()(results.compare)
app.command("list")(catalogue.list_tasks)
app.command()(catalogue.show)
app.command()(serve.serve)
app.command()(check.check)
app.command()(new.new)
app.command("replay")(replay.confirm)
app.command()(report.report)
app.command()(dataset.dataset)
app.add_typer(export.app, name="export")
app.add_typer(world.app, name="world")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"chaingym {metadata.version('chaingym')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    """Run the `chaingym` command. It exits with 2 for wrong usage, and with 1 for a fault of the machine."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A locale may lack a task's accented letters, so they are escaped. With line buffering, a closed pipe fails
        # where Typer handles it, and a log keeps its order with stderr.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="chaingym")
    except (UsageError, InfrastructureError) as error:
        complain(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
