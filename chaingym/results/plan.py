"""What a run sets out to do. Runs with equal plans are the same run, and any others are kept apart."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from chaingym.env.options import DEFAULTS, Options
from chaingym.env.registry import load_task, task_ids
from chaingym.env.sampling import group_of
from chaingym.env.seeds import BENCHMARK_SEEDS, draw_seeds
from chaingym.env.task import Difficulty, Language, Params, Task, Track
from chaingym.results.config import AgentConfig, digest
from chaingym.results.files import Document, Model
from chaingym.results.record import Record
from chaingym.tasks.fingerprint import fingerprint

TIME_LIMIT = 1800.0
ANY_SECRET = ""  # It stands in a plan whose secret is yet to be drawn, or does not matter.


class Slot(NamedTuple):
    """One episode of a run: a task, a seed and the number of the attempt."""

    task: str
    seed: int
    attempt: int

    @classmethod
    def of(cls, record: Record) -> Self:
        """Return the slot that a record fills."""
        return cls(record.task, record.seed, record.attempt)

    def __str__(self) -> str:
        return f"{self.task}, seed {self.seed}, attempt {self.attempt}"


class Planned(Model):
    """A task as it was when the run began."""

    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    max_steps: PositiveInt
    fingerprint: str
    track: Track
    language: Language | None
    difficulty: Difficulty
    family: str
    weight: int
    model_judged: bool
    judge: str | None
    own: bool  # from a user's folder
    params: Params = Field(default={}, exclude_if=lambda params: not params)  # those that are pinned

    @classmethod
    def of(cls, task: Task, seeds: Sequence[int], max_steps: int | None = None, params: Params | None = None) -> Self:
        """Describe a task as it is now, to be played on these seeds."""
        return cls(
            seeds=tuple(seeds),
            max_steps=max_steps or task.max_steps,
            fingerprint=fingerprint(task),
            track=task.track,
            language=task.language,
            difficulty=task.difficulty,
            family=group_of(task),
            weight=task.weight,
            model_judged=task.model_judged,
            judge=task.judge_model(),
            own=bool(task.digest),
            params=params or {},
        )


class Plan(Document):
    """Says who plays which tasks and seeds, how often, and under which limits."""

    noun = "run's plan"

    format: Literal["chaingym-run"] = "chaingym-run"
    version: Literal[1] = 1
    agent: AgentConfig
    suite: str | None = None  # only if the whole of it is played
    # The key from which the seeds were drawn. It is None where they are fixed, as in a plain run or the suite v1.
    secret: str | None = Field(default=None, exclude_if=lambda secret: secret is None)
    attempts: int = Field(default=1, ge=1, le=1000)
    time_limit: PositiveFloat | None = TIME_LIMIT  # seconds an episode; None where the agent came through `serve`
    options: Options = DEFAULTS
    tasks: dict[str, Planned] = Field(min_length=1)

    @property
    def id(self) -> str:
        """A digest of the whole plan."""
        return digest(self.model_dump(mode="json"))

    @property
    def manifest(self) -> str:
        """A digest of all that is asked and judged, whoever plays and however many times."""
        return digest(self.model_dump(mode="json", include={"time_limit", "options", "tasks"}))

    @property
    def scope(self) -> str:
        """A digest of which episodes are asked for, under which limits. It outlasts a change to a task's files.

        Runs that differ only in their secret are samples of one benchmark, so they have the same scope.
        """
        plan = self if self.secret is None else self.drawn_from(ANY_SECRET)
        asked = {id: (task.seeds, task.max_steps, *sorted(task.params.items())) for id, task in plan.tasks.items()}
        return digest([asked, self.model_dump(mode="json", include={"time_limit", "options"})])

    def drawn_from(self, secret: str) -> Self:
        """Return this plan with as many seeds of each task, but drawn from the secret."""
        tasks = {}
        for id, task in self.tasks.items():
            seeds = draw_seeds(secret, BENCHMARK_SEEDS, id, len(task.seeds))
            tasks[id] = task.model_copy(update={"seeds": tuple(seeds)})
        return self.model_copy(update={"secret": secret, "tasks": tasks})

    def slots(self) -> Iterator[Slot]:
        """Yield each episode to play. Every first attempt comes before any second one."""
        for attempt in range(1, self.attempts + 1):
            yield from (Slot(id, seed, attempt) for id, task in self.tasks.items() for seed in task.seeds)

    def options_for(self, task: str) -> Options:
        """Return the options of a task's episodes, with its step budget."""
        return self.options.but(max_steps=self.tasks[task].max_steps)

    def stale_tasks(self) -> list[str]:
        """List the tasks that have changed or gone. A user's own task is checked only if its folder was given."""
        known = set(task_ids())
        return [
            id
            for id, task in self.tasks.items()
            if (fingerprint(load_task(id)) != task.fingerprint if id in known else not task.own)
        ]

    def differences(self, other: "Plan") -> list[str]:
        """Name what differs from another plan, for a message."""
        found = [name for name, value in self.agent if value != getattr(other.agent, name)]
        settings = ("suite", "secret", "attempts", "time_limit")
        found += [name for name in settings if getattr(self, name) != getattr(other, name)]
        if self.options.model_dump() != other.options.model_dump():
            found.append("options")
        if self.tasks.keys() != other.tasks.keys():
            return [*found, "tasks"]
        changed = {name for id, task in self.tasks.items() for name, it in task if it != getattr(other.tasks[id], name)}
        return found + sorted("the tasks' files" if name == "fingerprint" else name for name in changed)
