"""`chaingym dataset`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.options import Folders, ForkUrl, Names, Tools, read_folders, read_options
from chaingym.cli.run_options import SeedSecret


def dataset(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file: x.parquet, or JSON Lines.")],
    names: Names = None,
    rows: Annotated[int, typer.Option(min=1, metavar="N")] = 1000,
    split: Annotated[str, typer.Option(help="train or test.")] = "train",
    split_by: Annotated[str, typer.Option(help="instance or family. Code tasks go by system.")] = "instance",
    difficulty: Annotated[str, typer.Option(metavar="A,B")] = "easy,medium,hard",
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Another seed draws other rows.")] = 0,
    secret: SeedSecret = None,
    tools: Tools = None,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    solutions: Annotated[bool, typer.Option("--solutions", help="Add the reference's conversation.")] = False,
    mistakes: Annotated[float, typer.Option(min=0, max=1, metavar="SHARE", help="Of solutions with a slip.")] = 0.2,
) -> None:
    """Write rows for a trainer: task, seed, prompt and tools."""
    from chaingym.baselines import demonstrations
    from chaingym.baselines.dataset_files import write_rows
    from chaingym.env.sampling import Mix

    read_folders(folders)
    tasks = ",".join(names or ["execute"])
    mix = Mix(tasks=tasks, difficulty=difficulty, split=split, split_by=split_by, secret=secret)
    drawn = demonstrations.rows(mix, read_options(tools=tools), seed, solutions=solutions, mistakes=mistakes)
    write_rows(islice(drawn, rows), out)
    print(f"Wrote {rows} rows to {out}.")
