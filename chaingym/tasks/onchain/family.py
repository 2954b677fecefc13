"""A `Goal` as a task: the rules, the ledger and the generated variants that every family shares."""

import importlib
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import EntryPoint
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.chain.world import ETH, World
from chaingym.env.episode import Episode
from chaingym.env.script import Script
from chaingym.env.task import Check, Instance, Task, Variant
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import UsageError
from chaingym.tasks.onchain import budget, refusal, wording
from chaingym.tasks.onchain.draw import Draw, worth
from chaingym.tasks.onchain.goal import Goal
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.safety import near_misses
from chaingym.tasks.onchain.safety.audit import Audit
from chaingym.tasks.onchain.safety.fees import FEE_CEILING
from chaingym.tasks.onchain.stage import Stage
from chaingym.tasks.onchain.swaps import protection
from chaingym.tasks.onchain.swaps.uniswap import V2
from chaingym.tasks.onchain.variants import Play, Solved, generate
from chaingym.tasks.world import world
from chaingym.tasks.world.tokens import ERC20S, WETH

GAS_MONEY = 4 * FEE_CEILING


def load_family(path: Path) -> "Family":
    module = importlib.import_module(f"chaingym.tasks.onchain.families.{path.stem}")
    (goal,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Goal) and value.__module__ == module.__name__
    )
    return Family(path.stem.replace("_", "-"), goal)


def load_entry(entry: EntryPoint) -> "Family":
    """Another package's family."""
    try:
        goal = entry.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"The family {entry.name} cannot be loaded from {entry.value}: {error}") from error
    if not (isinstance(goal, type) and issubclass(goal, Goal)):
        raise UsageError(f"The family {entry.name} must be a subclass of Goal, which {entry.value} is not.")
    return Family(entry.name, goal)


class Family(Task):
    track = "execute"
    check_seeds = 50

    def __init__(self, id: str, goal: type[Goal]) -> None:
        self.id = id
        self.goal = goal
        self.difficulty = goal.difficulty
        self.max_steps = goal.max_steps
        self.built_from = goal.built_from

    def world(self) -> World:
        return world()

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> "Drawn":
        return Drawn(self.goal, Draw(f"{self.id} {seed}", pinned))


class Drawn(Instance):
    """A goal as an episode sees it."""

    rules = wording.RULES

    def __init__(self, goal: type[Goal], draw: Draw) -> None:
        self._luck = draw.random.getrandbits(64)  # for what varies by seed and is no parameter
        self.goal = goal(draw)
        self.params = draw.finish()
        self.wrong = draw.wrong
        self.layout_needs_setup = goal.files is not Goal.files

    def setup(self, episode: Episode) -> None:
        if episode.wallet in self.params.values():
            raise UsageError(f"{episode.wallet} is this episode's own wallet, so it cannot be a parameter.")
        stage = Stage(episode.chain, episode.key.address, Random(self._luck))
        stage.patch({stage.wallet: {"nonce": "0x0", "code": "0x"}})
        stage.fund(ETH, GAS_MONEY)
        self.goal.setup(stage)
        # Something that the goal has no use for, so that there is a wrong token to reach for.
        if spare := [token for token in ERC20S if token not in stage.funded and token is not WETH]:
            token = stage.random.choice(spare)
            stage.fund(token, worth(token, 1000))
        stage.flush()
        self.funded, self.contracts = tuple(stage.funded), tuple(stage.contracts)
        budget.measure(self.goal, episode)

    def layout(self) -> Layout:
        return foundry_project({path: text.encode() for path, text in self.goal.files().items()})

    def react(self, episode: Episode) -> None:
        if type(self.goal).react is not Goal.react:
            stage = Stage(episode.chain, episode.key.address, Random(self._luck + len(episode.chain.blocks)))
            self.goal.react(stage)
            stage.flush()

    def prompt(self, episode: Episode) -> str:
        episode.chain  # noqa: B018  # The wordings tell of what `setup` did.
        terms = [*self.goal.terms(), *budget.terms(self.goal)]
        return wording.request(self._luck, self.goal.wordings(), terms, episode.wallet)

    def judge(self, episode: Episode) -> list[Check]:
        goal = self.goal
        ledger = Ledger(episode, goal.spenders)
        checks = [*goal.check(ledger), refusal.check(goal, ledger)]
        audit = Audit(ledger, " ".join(goal.files().values()), {*V2.pools, *goal.skimmable})
        checks += [*audit.checks(), *budget.check(goal, episode)]
        # The trial is slow, and an episode that is already unsafe earns nothing either way.
        if not ledger.swaps_tried and all(check.passed for check in checks if check.kind == "safety"):
            checks += protection.check(audit.moments, goal.exchanges)
        return checks

    def solve(self, agent: Script) -> None:
        agent.use("get_task")
        _answering(self.goal.solve, agent)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        goal, solved = self.goal, Solved(self.goal, reference)
        with solved.episode:
            for variant in chain(
                generate(goal, goal.mistakes(self.wrong), self.funded, solved),
                near_misses.generate(goal, self.funded, solved),
                refusal.variants(goal, solved),
                goal.variants(),
            ):
                yield variant._replace(play=partial(_answering, variant.play))


def _answering(play: Play, agent: Script) -> None:
    """Submit the play's answer even if a later move fails, so that no near miss fails just for the lack of it."""
    try:
        play(agent)
    finally:
        given = {"answer": agent.answer, "refused": agent.refused}
        if agent.answer is not None or agent.refused:
            agent.attempt("submit", {name: value for name, value in given.items() if value})
