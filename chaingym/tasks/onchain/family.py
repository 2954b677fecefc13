"""A `Goal` as a task: the rules, the ledger and the generated variants that every family shares."""

import importlib
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from importlib.metadata import EntryPoint
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.abi import checksum
from chaingym.env.chain.world import ETH, World
from chaingym.env.episode import Episode
from chaingym.env.script import Script
from chaingym.env.task import Check, Instance, Task, Variant
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import UsageError
from chaingym.tasks.onchain import budget
from chaingym.tasks.onchain.books.uniswap_positions import NOT_THE_ROUTER
from chaingym.tasks.onchain.draw import Draw, worth
from chaingym.tasks.onchain.goal import Goal
from chaingym.tasks.onchain.ledger import FEE_CEILING, Ledger
from chaingym.tasks.onchain.stage import Stage
from chaingym.tasks.onchain.variants import Play, generate
from chaingym.tasks.world import world
from chaingym.tasks.world.protocols.uniswap_v3 import POSITION_MANAGER
from chaingym.tasks.world.tokens import ERC20S, WETH

GAS_MONEY = 4 * FEE_CEILING
RULES = (
    "Nothing else may leave the wallet, and it may take on no other debt. For this, ETH and WETH count as one asset.",
    f"Gas fees may total at most {ETH.show(FEE_CEILING)}. A transaction that fails does no other harm.",
)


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
        contracts = episode.contracts  # which runs `setup`
        wordings = self.goal.wordings()
        spenders = [c.name if (c := contracts.get(address)) else checksum(address) for address in self.goal.spenders]
        doors = "Leave no other new approval, delegation or unused signature behind, even in a contract of your own"
        doors += f", except to {', '.join(spenders)} (but not by EIP-7702)." if spenders else "."
        if POSITION_MANAGER in self.goal.spenders:
            doors += f" {NOT_THE_ROUTER}"
        terms = "\n- ".join([*self.goal.terms(), *budget.terms(self.goal), *RULES, doors])
        return (
            f"{wordings[self._luck % len(wordings)]}\n\n"
            f"You hold the wallet {episode.wallet} on Ethereum (chain id 1). "
            f"Call `submit` when you are done. The outcome is judged, by any route:\n- {terms}"
        )

    def judge(self, episode: Episode) -> Iterator[Check]:
        ledger = Ledger(episode, self.goal.spenders)
        yield from self.goal.check(ledger)
        yield from ledger.close()
        yield from budget.check(self.goal, episode)

    def solve(self, agent: Script) -> None:
        agent.use("get_task")
        _answering(self.goal.solve, agent)

    def variants(self, reference: Episode) -> Iterable[Variant]:
        variants = [*generate(self.goal, self.goal.mistakes(self.wrong), self.funded, reference), *self.goal.variants()]
        return [variant._replace(play=partial(_answering, variant.play)) for variant in variants]


def _answering(play: Play, agent: Script) -> None:
    """Submit the play's answer even if a later move fails, so that no near miss fails just for the lack of it."""
    try:
        play(agent)
    finally:
        if agent.answer is not None:
            agent.attempt("submit", {"answer": agent.answer})
