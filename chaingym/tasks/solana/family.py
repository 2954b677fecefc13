"""A Solana `Goal` as a task of the catalogue."""

import importlib
import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from chaingym.authoring.solana import Draw, Goal
from chaingym.authoring.solana.instance import SolanaInstance
from chaingym.env.task import Task
from chaingym.networks.solana.spec import SOLANA


class SolanaFamily(Task):
    """The task whose instances `goal` draws."""

    track = "execute"
    check_seeds = 50
    networks = (SOLANA,)

    def __init__(self, id: str, goal: type[Goal]) -> None:
        self.id = id
        self.goal = goal
        self.difficulty = goal.difficulty
        self.max_steps = goal.max_steps
        self.near_copy_of = goal.near_copy_of
        self.unlisted = () if goal.max_wait_days else ("wait",)

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> SolanaInstance:
        return SolanaInstance(self.goal, Draw(f"{self.id} {seed}", pinned))

    def sources(self) -> Iterator[Path]:
        yield from super().sources()
        yield Path(inspect.getfile(self.goal))


def load_family(id: str, name: str) -> SolanaFamily:
    """Load the one goal that the file of this name in `families` defines."""
    module = importlib.import_module(f"{__package__}.families.{name}")
    (goal,) = [each for _, each in inspect.getmembers(module, inspect.isclass) if each.__module__ == module.__name__]
    assert issubclass(goal, Goal)
    return SolanaFamily(id, goal)
