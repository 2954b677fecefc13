"""Finding runs in folders, and reading them back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chaingym.env.registry import load_task, task_ids
from chaingym.env.task import Params
from chaingym.errors import UsageError
from chaingym.results.card import Card
from chaingym.results.config import digest
from chaingym.results.folder import CARD, EPISODES, PLAN
from chaingym.results.plan import Plan, Planned, Slot
from chaingym.results.record import Record
from chaingym.results.rows import Row
from chaingym.results.run_folder import latest, records_of, slots_in
from chaingym.tasks.fingerprint import fingerprint


@dataclass(frozen=True)
class Run:
    """A run that was found on disk."""

    folder: Path
    path: Path  # of its card, or its folder if the card was made from the records just now
    card: Card

    @cached_property
    def stale_tasks(self) -> list[str]:
        """The ids of its tasks that have changed or gone since."""
        return self.card.plan.stale_tasks()

    @property
    def key(self) -> str:
        """A name for the configuration and what it was asked, whatever other runs there are and wherever it lies."""
        return f"{self.card.plan.agent.id}-{self.card.plan.scope[:6]}"

    def record(self, row: Row) -> Record | None:
        """Read a row's record, or return None if there is none. A card's own paths are never followed."""
        return latest(self.folder, Slot(row.id, row.seed, row.attempt)) if row.record else None


def find_runs(paths: Iterable[Path]) -> list[Run]:
    """Read the runs at some paths. Each is a card, a folder of `run` or `serve`, or a folder with those inside."""
    places: dict[Path, Path] = {}
    for path in map(Path.expanduser, paths):
        found = [path]
        if path.is_dir():
            found = sorted({each.parent for name in (CARD, PLAN, EPISODES) for each in path.rglob(name)})
        if not found:
            raise UsageError(f"There are no results in {path}.")
        for place in (place / CARD if (place / CARD).is_file() else place for place in found):
            places.setdefault(place.resolve(), place)
    return [run for place in places.values() for run in _read(place)]


def _read(place: Path) -> Iterator[Run]:
    if not place.is_dir():
        yield Run(place.parent, place, Card.read(place))
    elif (place / PLAN).exists():  # it is going, or was killed
        plan = Plan.read(place / PLAN)
        yield Run(place, place, Card.of(plan, records_of(plan, place)))
    else:
        yield from _served(place)


def _served(folder: Path) -> Iterator[Run]:
    """What servers recorded has no plan, so each configuration's is taken to be what it played."""
    groups: dict[str, list[Record]] = {}
    for record in filter(None, (latest(folder, slot) for slot in slots_in(folder))):
        if record.task not in task_ids():
            raise UsageError(
                f"{folder} has a record of {record.task}, which is unknown here. Give its folder with --tasks."
            )
        terms = [record.agent.id, record.options.but(max_steps=None).model_dump(), _pinned(record)]
        groups.setdefault(digest(terms), []).append(record)
    for records in groups.values():
        tasks = {}
        for id in sorted({record.task for record in records}):
            own = [record for record in records if record.task == id]
            seeds = sorted({record.seed for record in own})
            task = Planned.of(load_task(id), seeds, own[0].options.max_steps, _pinned(own[0]))
            changed = {record.fingerprint or "" for record in own} - {task.fingerprint}
            tasks[id] = task.model_copy(update={"fingerprint": min(changed, default=task.fingerprint)})
        first = records[0]
        plan = Plan(agent=first.agent, time_limit=None, options=first.options.but(max_steps=None), tasks=tasks)
        yield Run(folder, folder, Card.of(plan, records))


def _pinned(record: Record) -> Params:
    """Return the parameters that are not those that the seed draws, as `--param` gives them."""
    task = load_task(record.task)
    if record.fingerprint != fingerprint(task):  # What the seed drew then is not known.
        return {}
    drawn = task.instance(record.seed, {}).params
    changed = {name: value for name, value in record.params.items() if value != drawn.get(name)}
    return {name: None if value is None else str(value) for name, value in changed.items()}
