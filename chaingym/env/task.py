"""What a task gives an episode."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from chaingym.env.network import NetworkSpec
from chaingym.env.options import Options
from chaingym.env.script import ToolScript
from chaingym.env.tools.tool import Tool
from chaingym.env.toolset import tools_for
from chaingym.env.verdict import Check, Quantity
from chaingym.env.workspace import Layout, foundry_project

if TYPE_CHECKING:
    from chaingym.env.episode import Episode

Track = Literal["execute", "build", "translate", "test", "secure", "audit", "quiz", "optimize", "restore", "repair"]
Language = Literal["solidity", "vyper", "near-rust", "cairo", "sui-move", "aptos-move", "rust"]
Difficulty = Literal["easy", "medium", "hard"]
Params = dict[str, Any]  # JSON values; amounts are decimal strings


class Variant(NamedTuple):
    """Another way to play an instance, which the oracle must pass or fail."""

    name: str
    play: Callable[[Any], object]  # It is given the same kind of script as the reference solution.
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
    image: str | None = None  # the Docker image in which its shell and its graders run

    def setup(self, episode: "Episode") -> None:  # noqa: B027
        """Prepare the episode's networks. It runs once, before any other method."""

    def layout(self) -> Layout:
        """Return the workspace as the agent finds it."""
        return foundry_project()

    def reading(self) -> Sequence[str]:
        """Return the files of a code task that a warm-start row reads before it writes."""
        return [path for path in sorted(self.layout().files) if not path.endswith((".toml", ".lock", "remappings.txt"))]

    def notes(self, episode: "Episode") -> Iterable[str]:
        """Yield the paragraphs that the episode's options add to the rules."""
        return ()

    @abstractmethod
    def prompt(self, episode: "Episode") -> str:
        """The request. Together with `rules`, it states everything that is judged."""

    @abstractmethod
    def judge(self, episode: "Episode") -> Iterable[Check | Quantity]:
        """The oracle. The episode passes if every check does, and then a quantity, if there is one, sets its reward."""

    @abstractmethod
    def solve(self, agent: ToolScript) -> None:
        """The reference solution, through the agent's tools alone."""

    @abstractmethod
    def variants(self, reference: "Episode") -> Iterable[Variant]:
        """Near misses and harmless detours, given an episode that `solve` has played."""


class Task(ABC):
    """An entry of the catalogue. Each seed draws an `Instance` of it."""

    id: str
    track: Track
    language: Language | None = None
    networks: tuple[NetworkSpec, ...] = ()  # The first has the wallet, and is the one that the tools default to.
    tools: tuple[Tool, ...] = ()  # its own, which it offers beside the usual ones
    shell_programs = ""  # what the tool `shell` says that it has, if not what its network says
    unlisted: tuple[str, ...] = ()  # usual tools that none of its instances has a use for. They still work
    near_copy_of: str | None = None  # the family that a split into train and test must keep it with
    built_from: Sequence[str] = ()  # the families that it may have as legs
    system: str | None = None  # what a code task is about. A split into train and test must keep each together
    difficulty: Difficulty
    max_steps: int
    check_seeds: int  # how many seeds `chaingym check` tries unless it is told
    instances: int | None = None  # how many different ones its seeds can draw, or None if they have no end
    weight = 1  # in a card's score
    model_judged = False  # whether a model gives the verdict, in place of code
    folder: Path | None = None  # the user's folder that it was found in
    digest: str | None = None  # of a user's task's files, which no version of chaingym pins

    @property
    def network(self) -> str | None:
        """The chains on which it is judged, as in "ethereum+base". A code task's or a quiz's is only for trials."""
        return "+".join(network.name for network in self.networks) if self.track == "execute" else None

    def judge_model(self) -> str | None:
        """The model that would give the verdict now."""
        return None

    def toolchain(self) -> str | None:
        """What builds and tests a code task's submissions."""
        return None

    def refusal(self) -> str:
        """Why it may not be run until the user opts in, if that is so."""
        return ""

    def offered(self, options: Options) -> Mapping[str, Tool]:
        """Return the tools that an episode has under these options, by name."""
        return tools_for(options, self.networks, self.tools, self.shell_programs)

    def listed(self, options: Options) -> Mapping[str, Tool]:
        """Return those of its tools that a model is told of. Each that the option `tools` names is among them."""
        unlisted = self.unlisted if options.tools is None else ()
        return {name: tool for name, tool in self.offered(options).items() if name not in unlisted}

    def install(self, options: Options) -> None:
        """Install and build what its networks need, so that no agent has to wait for it."""
        for network in self.networks:
            network.install(options)

    def sources(self) -> Iterable[Path]:
        """Yield the files and folders that its rewards depend on. The modules that those import are found for you."""
        yield Path(inspect.getfile(type(self)))

    @abstractmethod
    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Instance:
        """Draw the parameters that are not pinned. Pinning an instance's own `params` gives that instance again."""
