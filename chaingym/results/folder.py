"""A results folder: `episodes/TASK.SEED.ATTEMPT.json` for each episode, and `card.json` if it holds a run."""

import os
from itertools import count
from pathlib import Path

from chaingym.errors import InfrastructureError, UsageError
from chaingym.results.record import PARTIAL, Record

RUNS = Path("runs")
EPISODES = "episodes"
CARD = "card.json"
PLAN = "run.json"


def shared_folder(out: Path) -> Path:
    """Return a folder to which any number of servers may add attempts. Nothing is made until there is a record."""
    if any((writable(out) / name).exists() for name in (CARD, PLAN)):
        raise UsageError(f"{out} holds a run, which must not be added to. Give another --out.")
    return writable(out).absolute()


def writable(folder: Path) -> Path:
    """Return the folder with `~` expanded. Raises `UsageError` if results could not be written there."""
    folder = folder.expanduser()
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise UsageError(f"Cannot write results to {folder}: {nearest} is not a writable folder. Give another --out.")
    return folder


def record_path(folder: Path, record: Record) -> Path:
    """Return where a results folder keeps this record."""
    return slot_path(folder, record.task, record.seed, record.attempt)


def slot_path(folder: Path, task: str, seed: int, attempt: int) -> Path:
    """Return where a results folder keeps the record of this task, seed and attempt."""
    return folder / EPISODES / f"{task}.{seed}.{attempt}.json"


def claim(folder: Path, record: Record, number: int | None = None) -> Record:
    """Take `number`, or else the first free attempt number, by writing `record` under it as a partial file."""
    try:
        (folder / EPISODES).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InfrastructureError(f"Could not make {folder / EPISODES}: {error.strerror}.") from error
    if number:
        numbered = record.model_copy(update={"attempt": number})
        numbered.write(record_path(folder, numbered).with_suffix(PARTIAL))
        return numbered
    for attempt in count(1):
        numbered = record.model_copy(update={"attempt": attempt})
        path = record_path(folder, numbered)
        if path.exists():
            continue
        try:
            numbered.write(path.with_suffix(PARTIAL), replace=False)
        except FileExistsError:
            continue
        if not path.exists():  # its owner may have finished, and removed its partial file, since we looked
            break
        path.with_suffix(PARTIAL).unlink()
    return numbered


def find_records(path: Path) -> list[Path]:
    """Return the records in a results folder, or the one file that was named."""
    if not (path := path.expanduser()).is_dir():
        return [path]
    folder = path / EPISODES if (path / EPISODES).is_dir() else path
    if found := sorted(folder.glob("[!.]*.*.*.json")):
        return found
    raise UsageError(f"There are no records in {path}.")
