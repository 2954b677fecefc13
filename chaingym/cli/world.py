"""`chaingym world`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="The chain that episodes start from.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def export(file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)]) -> None:
    """Write the world as state for `anvil --load-state`, with its licence notices beside it."""
    from chaingym.tasks.world import export_state

    notices = export_state(file.expanduser())
    print(f"Wrote {file}")
    print(f"It holds third-party code, some of it for non-production use only. Keep {notices} with every copy.")
