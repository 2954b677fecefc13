"""What a task gives an episode, and the verdict that comes back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from chaingym.env.chain.world import Contract, World
    from chaingym.env.episode import Episode
    from chaingym.env.reference import Reference
    from chaingym.env.script import Script
    from chaingym.env.workspace import Layout

Track = Literal["execute", "build", "translate", "test", "secure", "audit", "quiz"]
Language = Literal["solidity", "vyper", "near-rust", "cairo", "sui-move", "aptos-move"]
Difficulty = Literal["easy", "medium", "hard"]
Outcome = Literal["pass", "fail", "unscored"]
Params = dict[str, Any]  # JSON values; amounts are decimal strings


class Check(NamedTuple):
    """A `goal` check earns partial credit, so doing nothing must fail it. A `safety` check only gates the credit."""

    name: str
    passed: bool
    detail: str = ""
    kind: Literal["goal", "safety"] = "goal"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reward: float
    checks: tuple[Check, ...]
    gas_used: int = 0
    _reference: "Reference | None" = field(default=None, repr=False, compare=False)

    @cached_property
    def reference_gas(self) -> int | None:
        """What an onchain task's reference solution uses. It is played when this is first read."""
        cost = self._reference.cost if self._reference else None
        return cost.gas if cost else None


class Variant(NamedTuple):
    """Another way to play an instance, which the oracle must pass or fail."""

    name: str
    play: Callable[["Script"], object]
    passes: bool = False
    fails_on: str | Sequence[str] | None = None  # the checks that must catch it, where another cause proves nothing
    spares: Sequence[str] = ()  # checks that it must still pass
    params: Params | None = None  # to play it on another instance of the task
    aborts: bool = False  # whether a call that the play counts on is meant to fail, which ends the play early
    stops_grading: bool = False  # as code that does not build does, so its failing other checks proves nothing of them
    start: "Episode | None" = None  # an open episode of this instance to go on from, in place of a new one
    prepare: Callable[["Episode"], None] | None = None  # more setup, such as the funds for a mistake


class Instance(ABC):
    """One draw of a task. It is rebuilt from its seed and parameters, and does not change after `setup`."""

    params: Params
    rules = ""  # the standing rules, which are the same for every task of its kind
    deliverables: Sequence[str] = ()  # the workspace paths, or glob patterns, that `judge` reads
    contracts: Sequence["Contract"] = ()  # what `setup` added to the world, for `lookup` and decoding
    layout_needs_setup = False  # whether the files tell of what `setup` did
    image: str | None = None  # the Docker image in which its shell and its graders run

    def setup(self, episode: "Episode") -> None:
        """Prepare `episode.chain`, when it is first used."""
        episode.chain.patch({episode.key.address: {"balance": hex(10**18), "nonce": "0x0"}})

    def layout(self) -> "Layout":
        """The workspace as the agent finds it."""
        from chaingym.env.workspace import foundry_project

        return foundry_project()

    def react(self, episode: "Episode") -> None:  # noqa: B027
        """Let others act on the chain, after each of the agent's transactions and waits."""

    @abstractmethod
    def prompt(self, episode: "Episode") -> str:
        """The request. Together with `rules`, it states everything that is judged."""

    @abstractmethod
    def judge(self, episode: "Episode") -> Iterable[Check]:
        """The oracle. The episode passes if every check does."""

    @abstractmethod
    def solve(self, agent: "Script") -> None:
        """The reference solution, through the agent's tools alone."""

    @abstractmethod
    def variants(self, reference: "Episode") -> Iterable[Variant]:
        """Near misses and harmless detours, given an episode that `solve` has played."""


class Task(ABC):
    id: str
    track: Track
    language: Language | None = None
    built_from: Sequence[str] = ()  # the families that it may have as legs
    system: str | None = None  # what a code task is about. A split into train and test must keep each together
    difficulty: Difficulty
    max_steps: int
    check_seeds: int  # how many seeds `chaingym check` tries unless it is told
    weight = 1  # in a card's score
    model_judged = False  # whether a model gives the verdict, in place of code
    folder: Path | None = None  # the user's folder that it was found in
    digest: str | None = None  # of a user's task's files, which no version of chaingym pins

    def judge_model(self) -> str | None:
        """The model that would give the verdict now."""
        return None

    def toolchain(self) -> str | None:
        """What builds and tests a code task's submissions."""
        return None

    def refusal(self) -> str:
        """Why it may not be run until the user opts in, if that is so."""
        return ""

    @abstractmethod
    def world(self) -> "World": ...

    @abstractmethod
    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Instance:
        """Draw the parameters that are not pinned. Pinning an instance's own `params` gives that instance again."""
