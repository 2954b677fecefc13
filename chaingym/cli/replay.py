"""`chaingym replay`."""

from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.options import Backend, Folders, ForkUrl, read_folders
from chaingym.cli.output import complain, printable
from chaingym.errors import InfrastructureError, UsageError


def confirm(
    paths: Annotated[list[Path], typer.Argument(metavar="RECORD...", help="Records, or a run's folder.")],
    folders: Folders = None,
    fork_url: ForkUrl = None,
    sandbox: Backend = None,
) -> None:
    """Confirm records on a mining Anvil, and a run against its card."""
    from chaingym.results.folder import CARD, find_records
    from chaingym.results.record import Record
    from chaingym.results.replay import Refused, change_since, replay

    read_folders(folders)
    refused = False
    paths = [path.expanduser() for path in paths]
    paths = [path.parent if path.name == CARD and path.is_file() else path for path in paths]
    for path in [found for given in paths for found in find_records(given)]:
        try:
            record = Record.read(path)
            verdict = replay(record)
        except UsageError as error:
            complain(f"Refused: {error}")
            refused = True
        except Refused as error:
            complain(f"Refused: {path}: {error}")
            refused = True
        except InfrastructureError as error:
            complain(f"Not confirmed: {path}: {error}")
            refused = True
        else:
            print(f"Confirmed: {record.task}, seed {record.seed}: {verdict.outcome}, reward {verdict.reward:g}.")
            if change := change_since(record):
                print(printable(f"  {change} The verdict is the same."))
    for folder in (path for path in paths if (path / CARD).is_file()):
        refused |= not _confirm_card(folder / CARD, records_hold=not refused)
    raise typer.Exit(1 if refused else 0)


def _confirm_card(path: Path, *, records_hold: bool) -> bool:
    from chaingym.results.card import Card
    from chaingym.results.verify import faults

    try:
        card = Card.read(path)
        found = list(faults(card, path.parent))
    except UsageError as error:
        found = [str(error)]
    for fault in found:
        complain(f"Refused: {path}: {fault}")
    if records_hold and not found:
        suite = f"the suite {card.plan.suite}" if card.plan.suite else "tasks of its own choosing"
        print(printable(f"Confirmed: the card of {card.name}, {card.total.score:g}% on {suite}."))
    return not found
