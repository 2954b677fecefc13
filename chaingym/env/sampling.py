"""Drawing tasks for training and testing, from sets that have nothing in common."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from random import Random
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, TypeAdapter, ValidationError, field_validator

from chaingym.env.options import explain
from chaingym.env.registry import load_task, select, task_ids
from chaingym.env.seeds import TEST_SEEDS, TRAIN_SEEDS, draw_seed, read_seed, secret_or_default
from chaingym.env.task import Difficulty, Language, Task
from chaingym.errors import UsageError

TEST_ONE_IN = 5

_SEEDED_TRACKS = ("execute", "quiz", "optimize")  # where another seed is another problem
_WEIGHTS = TypeAdapter(dict[str, NonNegativeFloat])


def group_of(task: Task) -> str:
    """Return the task's family, or its system, since one part of a system has another's answer in its workspace."""
    return task.system or task.id


def original_of(group: str) -> str:
    """Return the family that this one is a near copy of. Any other family, and any system, stands for itself."""
    if group not in task_ids():
        return group
    return load_task(group).near_copy_of or group


def _names_of(task: Task) -> list[str]:
    """Return the names by which a weight can reach this task."""
    return [name for name in (task.id, task.track, task.difficulty, task.language, task.network) if name]


class Mix(BaseModel):
    """One side of a split of the tasks, with their weights. `draw` picks a task and a seed from it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    tasks: tuple[str, ...] = ("execute",)  # ids and tracks
    difficulty: tuple[Difficulty, ...] = ("easy", "medium", "hard")
    language: tuple[Language, ...] | None = None  # If it is given, only code tasks in these languages are drawn.
    network: tuple[str, ...] | None = None  # If it is given, only onchain tasks on these networks are drawn.
    # By id, track, difficulty, language or network. A task's weight is the product of those that name it.
    weights: Mapping[str, NonNegativeFloat] = {}
    split: Literal["train", "test"] = "train"
    split_by: Literal["instance", "family"] = "instance"  # for onchain tasks and quizzes; code goes by system
    held_out: tuple[str, ...] | None = None  # the test side's families and systems, in place of a fixed fifth
    # The key with which seeds are drawn. Where none is given, it is the environment's or this machine's.
    secret: str = Field(default="", repr=False)

    def __init__(self, **arguments: Any) -> None:
        arguments["secret"] = secret_or_default(arguments.get("secret"))
        try:
            super().__init__(**arguments)
        except ValidationError as error:
            raise UsageError(explain(error)) from None
        self.pool  # noqa: B018  # so that a mix with nothing in it is refused now

    @field_validator("tasks", "difficulty", "language", "network", "held_out", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        given = given.split(",") if isinstance(given, str) else given
        return [str(name).strip().lower() for name in given] if isinstance(given, list | tuple) else given

    @cached_property
    def pool(self) -> dict[Task, float]:
        """Each task that can be drawn, with its weight."""
        chosen = select(self.tasks)
        names = {name for task in chosen for name in _names_of(task)}
        if unknown := self.weights.keys() - names:
            raise UsageError(f"There is a weight for {min(unknown)!r}, which names no task in the mix.")
        if unknown := set(self.held_out or ()) - {group_of(task) for task in select(["all"] if self.held_out else [])}:
            raise UsageError(f"{min(unknown)!r} is held out, but is no family or system.")
        pool = {}
        for task in self._filtered(chosen):
            weight = float(self._on_this_side(task))
            for name in _names_of(task):
                weight *= self.weights.get(name, 1.0)
            if weight:
                pool[task] = weight
        if not pool:
            raise UsageError(
                f"No task is left on the {self.split} side of this mix with a weight above 0. "
                "`held_out` names the test side's families, and each takes its near copies along."
            )
        return pool

    def _filtered(self, tasks: list[Task]) -> list[Task]:
        """Keep the tasks that have one of the wanted values of each trait, or say which trait left none."""
        traits: dict[str, tuple[Sequence[str] | None, Callable[[Task], str | None]]] = {
            "difficulty": (self.difficulty, attrgetter("difficulty")),
            "language": (self.language, attrgetter("language")),
            "network": (self.network, attrgetter("network")),
        }
        for trait, (wanted, value_of) in traits.items():
            if wanted is None:
                continue
            present = sorted({value_of(task) or "none" for task in tasks})
            tasks = [task for task in tasks if value_of(task) in wanted]
            if not tasks:
                raise UsageError(
                    f"No task is left with the {trait} {' or '.join(wanted)!r:.100}. "
                    f"Those that `tasks` names have: {', '.join(present)}."
                )
        return tasks

    def but(self, weights: Mapping[str, float] | None = None, **changes: Any) -> Self:
        """Return this mix with some arguments changed. These `weights` multiply its own.

        A weight for a task that the new mix lacks is dropped, so one set of weights serves every stage of training.
        """
        arguments = {name: getattr(self, name) for name in type(self).model_fields} | changes
        changed = type(self)(**arguments | {"weights": {}})
        try:
            given = _WEIGHTS.validate_python(weights or {})
        except ValidationError as error:
            raise UsageError(f"weights: {explain(error)}") from None
        names = {name for task in select(changed.tasks) for name in _names_of(task)}
        elsewhere = {*task_ids(), *(name for task in select(self.tasks) for name in _names_of(task))} - names
        products = {name: self.weights.get(name, 1.0) * given.get(name, 1.0) for name in {*self.weights, *given}}
        return type(self)(**arguments | {"weights": {name: products[name] for name in products.keys() - elsewhere}})

    def _on_this_side(self, task: Task) -> bool:
        group, testing = group_of(task), self.split == "test"
        named = self.held_out is not None and self._is_held_out(group)
        if task.track in _SEEDED_TRACKS and self.split_by == "instance" and not named:
            return True
        if self._is_held_out(group):
            return testing
        # A flow that may have a held-out family as a leg would teach it.
        return not testing and not any(map(self._is_held_out, task.built_from))

    def _is_held_out(self, group: str) -> bool:
        """A family is held out together with its near copies."""
        original = original_of(group)
        if self.held_out is not None:
            return original in map(original_of, self.held_out)
        # By the name alone, so that no other choice of tasks, and no new task, moves one across.
        return int.from_bytes(hashlib.sha256(f"side {original}".encode()).digest()) % TEST_ONE_IN == 0

    def draw(self, seed: int) -> tuple[Task, int]:
        """Return a task, and the seed of its episode. Only the episode's seed depends on the secret."""
        index = read_seed(seed)
        (task,) = Random(f"chaingym mix {index}").choices(list(self.pool), list(self.pool.values()))
        among = TEST_SEEDS if self.split == "test" else TRAIN_SEEDS
        return task, draw_seed(self.secret, among, task.id, index)
