"""Folders and sources in; the index, and the runs that stand in it, out."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from chaingym.errors import UsageError
from chaingym.results.index import Index, build_index, standing
from chaingym.results.runs import Run, find_runs
from chaingym.results.sources import find_sources, read_source


@dataclass(frozen=True)
class Gathered:
    """An index, and the runs that it lists."""

    index: Index
    runs: list[Run]  # each has its `card`, and gives the `record` of a row


def gather(folders: Iterable[Path], sources: Iterable[Path] = ()) -> Gathered:
    """Index the runs in some folders, and other benchmarks' cards. `sources` are YAML files, or folders of them."""
    runs = find_runs(folders)
    files = dict.fromkeys(file.resolve() for given in sources for file in find_sources(given))
    index = build_index(runs, [found for file in files for found in read_source(file)])
    return Gathered(index, standing(runs))


def find_run(path: Path) -> Run:
    """Find the one run at `path`. Of several with the same configuration and tasks, it is the one in the index."""
    runs = standing(find_runs([path]))
    if len(runs) != 1:
        raise UsageError(f"{path} holds {len(runs)} runs. Name one of them.")
    return runs[0]
