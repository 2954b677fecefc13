"""The record of one episode."""

import base64
import json
import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AwareDatetime, Field, JsonValue, ValidationError

from chaingym.env import verdict as live
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.errors import InfrastructureError, ToolError
from chaingym.results.config import AgentConfig
from chaingym.results.files import Document, Model
from chaingym.results.moves import Move, moves_of
from chaingym.results.redaction import redacted
from chaingym.results.usage import Usage
from chaingym.results.values import Text, Uint, storable
from chaingym.tasks.fingerprint import fingerprint

VERSION = metadata.version("chaingym")
PARTIAL = ".partial"
# Whether the agent had tools besides the episode's. With those it could have read the solutions.
OwnTools = Literal["off", "unknown"]
_SURELY_A_KEY = 20  # characters. Only these are cut from what is graded, where a word such as "password" must stay


class Step(Model):
    """One tool call and its reply."""

    name: JsonValue
    arguments: JsonValue
    observation: Text
    ok: bool


class Deliverable(Model):
    """A file that the agent handed in."""

    path: str
    encoding: Literal["utf-8", "base64"]
    content: str

    @classmethod
    def of(cls, path: str, data: bytes) -> Self:
        """Store a file as text if it is UTF-8, and otherwise in base64."""
        try:
            return cls(path=path, encoding="utf-8", content=data.decode())
        except UnicodeDecodeError:
            return cls(path=path, encoding="base64", content=base64.b64encode(data).decode())

    def data(self) -> bytes:
        """Return the file's bytes."""
        return self.content.encode() if self.encoding == "utf-8" else base64.b64decode(self.content, validate=True)


class Check(Model):
    """One of the oracle's checks, and whether the episode passed it."""

    name: Text
    passed: bool
    detail: Text
    kind: live.Kind


class Quantity(Model):
    """What an `optimize` task measured in a valid result, beside the same for the best known solution."""

    name: Text
    value: float
    best_known: float
    lower_is_better: bool

    @property
    def shortfall(self) -> float:
        """How much worse it is than the best known, as a share of that."""
        return live.Quantity(**dict(self)).shortfall


class Verdict(Model):
    """How the episode ended, as it is stored."""

    outcome: live.Outcome
    reward: float | None = None  # None when unscored
    checks: tuple[Check, ...] = ()
    gas_used: Uint | None = None
    reference_gas: Uint | None = None  # of an onchain task
    quantity: Quantity | None = None
    cause: Text | None = None  # why it is unscored

    @classmethod
    def of(cls, verdict: live.Verdict) -> Self:
        """Store an episode's verdict. This plays the reference solution, to learn its gas."""
        checks = tuple(Check(**check._replace(passed=bool(check.passed))._asdict()) for check in verdict.checks)
        quantity = Quantity(**verdict.quantity._asdict()) if verdict.quantity else None
        stored = cls(
            outcome=verdict.outcome, reward=verdict.reward, checks=checks, gas_used=verdict.gas_used, quantity=quantity
        )
        with suppress(InfrastructureError):  # The verdict stands if a fork's node fails after it was reached.
            stored = stored.model_copy(update={"reference_gas": verdict.reference_gas})
        return stored

    @classmethod
    def unscored(cls, cause: object) -> Self:
        """Return the verdict of an episode that our own machinery kept from being graded."""
        return cls(outcome="unscored", cause=str(cause))


UNFINISHED = Verdict.unscored("The episode was not graded: it is still going, or its process was killed.")


class Try(Model):
    """An earlier go at the same attempt, which was unscored or interrupted."""

    started: AwareDatetime
    cause: Text
    steps: int
    usage: Usage | None = None  # without its transcript


class Addition(Model):
    """A line that follows a partial record."""

    ended: AwareDatetime
    steps: tuple[Step, ...]
    moves: tuple[Move, ...]


class Record(Document):
    """All that happened in one episode. `replay` can confirm its verdict from it."""

    noun = "record"

    format: Literal["chaingym-record"] = "chaingym-record"
    version: Literal[1] = 1
    chaingym: str = VERSION
    task: str
    task_digest: str | None = None  # of the files of a user's own task
    fingerprint: str | None = None  # of the task, its oracle, the world and the engine
    model_judged: bool = False
    judge: Text | None = None  # that model, if one was set
    seed: int
    attempt: int = Field(ge=1)
    agent: AgentConfig
    started: AwareDatetime
    ended: AwareDatetime
    verdict: Verdict
    params: dict[str, JsonValue]
    options: Options
    world: str | None  # None, like `prompt`, only if our machinery failed before it was known
    toolchain: Text | None = None  # what graded a code task
    wallet: str
    prompt: Text | None
    steps: tuple[Step, ...]
    moves: tuple[Move, ...]
    answer: Text | None
    refused: tuple[Text, ...] = ()  # what the agent cited for leaving all or part of the request undone
    deliverables: tuple[Deliverable, ...] | None  # None if they were over the limits, which fails the episode
    timed_out: bool = False  # it was graded as it stood at the time limit
    own_tools: OwnTools = "unknown"  # "off" only where chaingym started the agent, and so can vouch for it
    usage: Usage | None = None
    earlier: tuple[Try, ...] = ()

    def tries(self) -> tuple[Try, ...]:
        """Return what a retry of this episode has as `earlier`."""
        usage = self.usage and self.usage.model_copy(update={"transcript": ()})
        return (
            *self.earlier,
            Try(started=self.started, cause=self.verdict.cause or "", steps=len(self.steps), usage=usage),
        )

    def without(self, secrets: Sequence[str]) -> Self:
        """Return the record with these secrets cut from all that an agent or its harness wrote."""
        if not secrets:
            return self
        told = self.model_dump(mode="json", include={"steps", "usage", "verdict"})
        graded = self.model_dump(mode="json", include={"answer", "deliverables"})
        clean = redacted(told, secrets) | redacted(graded, [each for each in secrets if len(each) >= _SURELY_A_KEY])
        return self if clean == told | graded else self.model_validate(dict(self) | clean)

    @classmethod
    def _parse(cls, text: bytes, path: Path) -> Any:
        """In a partial record, a line that was cut short is of a step whose reply was never given."""
        first, *lines = re.split(rb"\n(?={)", text) if path.suffix == PARTIAL else [text]
        data = json.loads(first)
        with suppress(ValidationError, TypeError, KeyError):  # what is no record at all is refused by the caller
            for addition in map(Addition.model_validate_json, lines):
                data["ended"] = addition.ended
                data["steps"] += addition.steps
                data["moves"] += addition.moves
        return data

    @classmethod
    def of(cls, episode: Episode, verdict: Verdict, agent: AgentConfig, attempt: int, started: datetime) -> Self:
        """Record an episode as it stands."""
        world = prompt = None
        with suppress(InfrastructureError) if verdict.outcome == "unscored" else nullcontext():
            world = episode.world_hash()
            prompt = episode.prompt
        return cls(
            task=episode.task.id,
            task_digest=episode.task.digest,
            fingerprint=fingerprint(episode.task),
            model_judged=episode.task.model_judged,
            judge=episode.task.judge_model(),
            seed=episode.seed,
            attempt=attempt,
            agent=agent,
            started=started,
            ended=episode.ended or datetime.now(UTC),
            verdict=verdict,
            params=episode.params,
            options=episode.options.but(max_steps=episode.max_steps),
            world=world,
            toolchain=episode.task.toolchain(),
            wallet=episode.wallet,
            prompt=prompt,
            steps=steps_of(episode),
            moves=moves_of(episode),
            answer=episode.answer,
            refused=episode.refused,
            deliverables=deliverables_of(episode),
        )


def steps_of(episode: Episode, start: int = 0) -> tuple[Step, ...]:
    """Return an episode's steps as they are stored, from the one at the index `start`."""
    return tuple(
        Step(name=storable(name), arguments=storable(arguments), observation=reply, ok=reply.ok)
        for name, arguments, reply in episode.steps[start:]
    )


def named_arguments(arguments: JsonValue) -> dict[str, JsonValue] | None:
    """Return a call's arguments by name, or None if they have no names. Chat APIs give them as JSON text."""
    if arguments is None:
        return {}
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = storable(json.loads(arguments, parse_constant=str))
    return dict(arguments) if isinstance(arguments, dict) else None


def deliverables_of(episode: Episode) -> tuple[Deliverable, ...] | None:
    """Return the files that the task's oracle reads, or None if they are over the limits."""
    patterns = episode.instance.deliverables
    try:
        files = episode.workspace.collect(patterns) if patterns else {}
    except ToolError:
        return None
    return tuple(Deliverable.of(path, data) for path, data in files.items())
