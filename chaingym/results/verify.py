"""Whether a submitted run is what its card says. Its records are confirmed one by one, by `replay`."""

from collections.abc import Iterator
from pathlib import Path

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.errors import Unsupported, UsageError
from chaingym.results.card import Card
from chaingym.results.plan import Plan, Planned, Slot
from chaingym.results.record import Record
from chaingym.results.rows import BENCHMARK
from chaingym.results.run_folder import records_of, slots_in
from chaingym.results.suite import load_suite


def faults(card: Card, folder: Path, fork_url: str | None = None) -> Iterator[str]:
    """Yield a sentence for each way in which a card differs from its records, its suite or its tasks."""
    plan = card.plan
    if stale := plan.stale_tasks():  # Today's tasks say nothing of whether the rest of it is true.
        yield (
            f"It is stale: {len(stale)} of its tasks, such as {stale[0]}, have changed since chaingym "
            f"{card.chaingym:.40} made it. Replay it with that version."
        )
        return
    try:
        yield from _of_plan(plan)
        for slot in sorted(set(slots_in(folder)) - set(plan.slots())):
            yield f"There is a record of {slot}, which is not in the plan."
        for record in records_of(plan, folder):
            yield from _of_record(plan, record)
        for id, seed in card.left_out:
            if id not in plan.tasks or _playable(plan, id, seed, fork_url):
                yield f"{id}, seed {seed} was left out, but can be played."
        ours = Card.of(plan, records_of(plan, folder), card.prices, set(card.left_out))
    except UsageError as error:
        yield str(error)
        return
    if ours.total.unscored:
        yield f"{ours.total.unscored} of its {ours.total.total} episodes are unscored, or have no record."
    stated, found = card.model_dump(mode="json"), ours.model_dump(mode="json")
    if not plan.suite:  # another version of chaingym may have made it
        found["benchmarks"][BENCHMARK]["version"] = card.chaingym
    if wrong := [name for name in found if name != "chaingym" and stated[name] != found[name]]:
        yield f"The card and its records differ in: {', '.join(wrong)}."


def _of_plan(plan: Plan) -> Iterator[str]:
    for id, task in plan.tasks.items():
        if task != Planned.of(load_task(id), task.seeds, task.max_steps, task.params):
            yield f"The plan's track, family, weight or judge for {id} is not the task's."
        if len(set(task.seeds)) < len(task.seeds):
            yield f"The plan has a seed of {id} twice."
    if plan.secret is not None and plan != plan.drawn_from(plan.secret):
        yield "Its seeds are not those that its secret draws."
    if plan.suite and not _follows(plan, load_suite(plan.suite).plan(plan.agent)):
        yield f"Its tasks, seeds or budgets are not those of the suite {plan.suite}."


def _follows(plan: Plan, suite: Plan) -> bool:
    return plan.scope == suite.scope and (plan.secret is None) == (suite.secret is None)


def _of_record(plan: Plan, record: Record) -> Iterator[str]:
    task = load_task(record.task)
    if record.options.model_dump() != plan.options_for(task.id).for_track(task.track).model_dump():
        yield f"{Slot.of(record)} was played under other options or another budget than the plan's."
    if record.params != task.instance(record.seed, plan.tasks[task.id].params).params:
        yield f"{Slot.of(record)} was played with other parameters than its seed draws."
    if record.fingerprint != plan.tasks[task.id].fingerprint:
        yield f"{Slot.of(record)} was played on another version of the task than the plan's."


def _playable(plan: Plan, id: str, seed: int, fork_url: str | None) -> bool:
    options = plan.options_for(id).but(fork_url=None if plan.options.fork_block is None else fork_url)
    try:
        with Episode(id, seed, plan.tasks[id].params, options=options) as episode:
            return bool(episode.prompt)
    except Unsupported:
        return False
