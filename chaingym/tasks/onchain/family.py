"""A `Goal` as a task of the catalogue."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any

from chaingym.authoring.draw import Draw
from chaingym.authoring.goal import Goal
from chaingym.authoring.instance import GoalInstance
from chaingym.env.task import Task
from chaingym.errors import UsageError
from chaingym.networks.evm.spec import EvmSpec
from chaingym.networks.evm.world import Contract
from chaingym.tasks.protocols import Package, built_in, named
from chaingym.tasks.world import ethereum, other_network, world, world_with
from chaingym.tasks.world.build import build
from chaingym.tasks.world.declared import protocols, with_requirements

RARE_TOOLS = ("sign_typed_data", "wait")


class Family(Task):
    """The task whose instances `goal` draws. Its world has the `outside` protocols, and those that the goal names."""

    track = "execute"
    check_seeds = 50

    def __init__(self, id: str, goal: type[Goal], outside: Iterable[Package] = ()) -> None:
        lacking = sorted(goal.__abstractmethods__) + ["difficulty"] * (not hasattr(goal, "difficulty"))
        if lacking:
            raise UsageError(f"The family {id} must define {', '.join(lacking)}.")
        self.id = id
        self.goal = goal
        self.difficulty = goal.difficulty
        self.max_steps = goal.max_steps
        self.built_from = goal.built_from
        self.near_copy_of = goal.near_copy_of
        self.outside = with_requirements({*outside, *named(goal.protocols)})
        others = (other_network(name, self.outside) for name in goal.chains)
        self.networks = (ethereum(self.outside, goal.holds_key), *others)
        self.tools = tuple(goal.tools)
        self.unlisted = _unlisted(goal)

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> GoalInstance:
        draw = Draw(f"{self.id} {seed}", pinned)
        return GoalInstance(self.goal, draw, protocols(self.outside), self._outside_contracts)

    def _outside_contracts(self) -> list[Contract]:
        every = world_with(self.outside).contracts
        return [contract for address, contract in every.items() if address not in world().contracts]

    def sources(self) -> Iterator[Path]:
        yield from super().sources()
        yield Path(inspect.getfile(self.goal))
        yield Path(inspect.getfile(build))
        yield Path(inspect.getfile(EvmSpec))
        for package in (*built_in(), *self.outside):
            yield from package.sources()


def _unlisted(goal: type[Goal]) -> tuple[str, ...]:
    """Return the rare tools that a family has no use for. Where others act as time passes, waiting always has one."""
    if goal.rare_tools is None and not goal.__module__.startswith("chaingym."):
        return ()
    used = set(goal.rare_tools or ())
    if goal.react is not Goal.react or goal.next_event is not Goal.next_event:
        used.add("wait")
    return tuple(name for name in RARE_TOOLS if name not in used)


def load_family(id: str, package: Package, module: str, is_protocol: bool = True) -> Family:
    """Load the family that a module of `package` defines. It is played with the package's protocol, if that is one."""
    loaded = package.load(module)
    goals = [value for value in vars(loaded).values() if _is_goal(value) and value.__module__ == loaded.__name__]
    leaves = [goal for goal in goals if not any(goal in other.__bases__ for other in goals)]
    if len(leaves) != 1:
        raise UsageError(f"{loaded.__file__} must define one subclass of Goal, and it defines {len(leaves)}.")
    return Family(id, leaves[0], [package] if is_protocol and package not in built_in() else [])


def load_entry(entry: EntryPoint) -> Family:
    """Load a family of the entry point group `chaingym.families`."""
    try:
        goal = entry.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"The family {entry.name} cannot be loaded from {entry.value}: {error}") from error
    if not _is_goal(goal):
        raise UsageError(f"The family {entry.name} must be a subclass of Goal, which {entry.value} is not.")
    return Family(entry.name, goal)


def _is_goal(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Goal)
