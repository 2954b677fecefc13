"""A run's folder: `run.json` says whose it is, and its records say how far the run has come."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from chaingym.env.seeds import new_secret
from chaingym.errors import UsageError
from chaingym.results.folder import CARD, EPISODES, PLAN, RUNS, slot_path, writable
from chaingym.results.plan import ANY_SECRET, Plan, Slot
from chaingym.results.record import PARTIAL, Record

_ELSEWHERE = "Give another --out, or leave it out for a folder of this run's own."


def default_folder(plan: Plan) -> Path:
    """Return a folder's name that follows from the plan, so that the same command finds it again."""
    return RUNS / f"{re.sub(r'[^A-Za-z0-9.+@]+', '-', plan.agent.label()).strip('.-')[:80] or 'run'}-{plan.id}"


def settle_secret(plan: Plan, out: Path | None) -> tuple[Plan, Path | None]:
    """Draw the plan's seeds if it still lacks a secret, and return it with the folder that it belongs in.

    The folder follows from the plan as it was, so the same command finds the secret that its first start drew.
    """
    if plan.secret != ANY_SECRET:
        return plan, out
    folder = writable(out or default_folder(plan))
    kept = Plan.read(folder / PLAN).secret if (folder / PLAN).exists() else None
    return plan.drawn_from(kept or new_secret()), folder


@contextmanager
def open_run(plan: Plan, out: Path | None) -> Iterator[Path]:
    """Lock a new folder, or one that this same plan has begun, for this process alone."""
    folder = writable(out or default_folder(plan))
    _check(plan, folder)  # so that nothing is made in another's
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise UsageError(f"Another `chaingym run` is at work in {folder}.") from None
    except OSError as error:
        raise UsageError(f"Could not make {folder}: {error.strerror}.") from error
    with held:
        _check(plan, folder)
        plan.write(folder / PLAN)
        yield folder


def _check(plan: Plan, folder: Path) -> None:
    if (folder / PLAN).exists():
        if (theirs := Plan.read(folder / PLAN)).id != plan.id:
            raise UsageError(
                f"{folder} holds a run that differs in {', '.join(plan.differences(theirs))}. {_ELSEWHERE}"
            )
    elif (folder / CARD).exists() or (folder / EPISODES).exists():
        raise UsageError(f"{folder} already holds results. {_ELSEWHERE}")


def latest(folder: Path, slot: Slot) -> Record | None:
    """Return the slot's scored record, or else its last try, which may have been cut short."""
    path = slot_path(folder, *slot)
    try:
        partial = [Record.read(path.with_suffix(PARTIAL))]  # first, since it goes only once the other is there
    except UsageError:
        if path.with_suffix(PARTIAL).exists():
            raise
        partial = []
    found = [Record.read(path), *partial] if path.exists() else partial
    record = max(found, key=lambda record: (record.verdict.outcome != "unscored", len(record.earlier)), default=None)
    if record and Slot.of(record) != slot:
        raise UsageError(f"{path} is the record of {Slot.of(record)}.")
    return record


def records_of(plan: Plan, folder: Path) -> Iterator[Record]:
    """Yield the latest record of each of the plan's episodes that has one."""
    for slot in plan.slots():
        if record := latest(folder, slot):
            if record.agent != plan.agent:
                raise UsageError(f"In {folder}, the record of {slot} is another configuration's.")
            yield record


def slots_in(folder: Path) -> list[Slot]:
    """List the slots that have a record in a folder, whole or partial."""
    names = (re.fullmatch(r"([^.]+)\.(\d+)\.(\d+)\.(json|partial)", path.name) for path in folder.glob(f"{EPISODES}/*"))
    return sorted({Slot(name[1], int(name[2]), int(name[3])) for name in names if name})
