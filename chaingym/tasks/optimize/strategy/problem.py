"""What the strategy families share: the workspace, the terms, grading, and playing the reference."""

import inspect
import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from string import Template
from typing import Any, ClassVar

from chaingym.authoring.draw import Draw
from chaingym.env.episode import Episode
from chaingym.env.sandbox.foundry import FOUNDRY
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import ToolError
from chaingym.tasks.optimize.problem import Evaluation, Problem
from chaingym.tasks.optimize.strategy import contract
from chaingym.tasks.optimize.strategy.contract import DELIVERABLE, SOURCE, ContractPolicy, Invalid, Program
from chaingym.tasks.optimize.strategy.near_misses import near_misses
from chaingym.tasks.optimize.strategy.simulator import Market, simulate
from chaingym.tasks.world import world

CHECKS = ("builds", "answers", "beats idling")
STARTER = "starter/Strategy.sol"

_HERE = Path(__file__).parent
_FOUNDRY_AND_NODE = replace(FOUNDRY, path=(*FOUNDRY.path, "/opt/node/bin"))

_TERMS = """\
The market is a simulated stand-in. Its exact rules are in market.py, and its figures are in market.json.

Write the contract `Strategy` in {source}, as one file with no imports. {starter} is a plain valid one to copy, \
and it names the observations and actions. In each of a path's {rounds} rounds, `act` gets a static call with \
{gas:,} gas. Its arguments are {observations} words of observations and then {memo} words of memo, and it returns \
{actions} words of actions and then a new memo of up to {memo} words. The memo is 0 at first, and is your only memory. \
You may declare these words as any static types, and leave out the end of the memo.

Your score is the mean {quantity} on {paths} hidden paths, and lower is better. To be valid:
- It builds, via IR with the optimizer, to at most {size:,} bytes. Its constructor is never run, so its storage and \
immutables are 0.
- At most 1% of its calls fail. One that reverts or runs out of gas plays the market's `idle` action, and leaves the \
memo as it was.
- It costs at least 5% less than always playing `idle`.

`python score.py [--seed N] [--paths N]` compiles your contract to {deliverable}, and only that file is graded. So run \
it, or `python build.py`, after your last edit. It then runs the grader's own code on visible paths, drawn as the \
hidden ones are, and shows the parts of the cost, the gas, and the cause of any failure. \
`simulate(load_market(seed, paths), policy)` from simulator.py runs a Python policy. The shell has Node, and Python \
with numpy and SciPy."""


class StrategyProblem(Problem):
    """A family's folder has `market.py` and `Starter.sol`, which the agent sees, and the files `reference*`.

    `$name` in the starter stands for that figure. `reference.py` runs in the workspace, and writes the source.
    """

    quantity = "cost in USD"
    lower_is_better = True
    deliverables = (DELIVERABLE,)

    market_type: ClassVar[type[Market]]
    story: ClassVar[str]  # the start of the prompt
    market_files: ClassVar[tuple[str, ...]] = ("market.py",)  # what the agent sees, from the family's folder
    reference_tools: ClassVar[tuple[str, ...]]  # the shared files or folders that the reference needs

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self._hidden_seed = draw.random.getrandbits(128)
        self._folder = Path(inspect.getfile(self.market_type)).parent
        self.figures = self.draw_figures(Random(f"figures {draw.random.getrandbits(128)}"))

    @abstractmethod
    def draw_figures(self, random: Random) -> dict[str, Any]:
        """Draw the market's public figures, which include the numbers of `paths` and `rounds`."""

    def near_misses(self) -> Iterator[Variant]:
        """Yield the family's own variants, beyond those of every strategy."""
        yield from ()

    def starter(self) -> str:
        """Return the source of a plain valid strategy."""
        return Template((self._folder / "Starter.sol").read_text(encoding="utf-8")).substitute(self.figures)

    def layout(self) -> Layout:
        modules = [_HERE / name for name in ("simulator.py", "contract.py", "build.py", "score.py")]
        modules += [self._folder / name for name in self.market_files]
        files = {path.name: self._standalone(path) for path in modules}
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in self.figures.items())
        files["market.json"] = "{\n" + ",\n".join(lines) + "\n}\n"
        files[STARTER] = self.starter()
        files["src/.gitkeep"] = ""
        project = foundry_project({name: text.encode() for name, text in files.items()})
        return replace(project, toolchain=_FOUNDRY_AND_NODE)

    def prompt(self, episode: Episode) -> str:
        market = self.market_type(self.figures, 0, 1)
        terms = _TERMS.format(
            source=SOURCE,
            deliverable=DELIVERABLE,
            starter=STARTER,
            rounds=market.rounds,
            gas=market.call_gas,
            observations=market.observe().shape[1],
            actions=market.idle().shape[1],
            memo=market.memo_words,
            quantity=self.quantity,
            paths=self.figures["paths"],
            size=contract.MAX_CODE_BYTES,
        )
        return f"{self.story}\n\n{terms}"

    def evaluate(self, episode: Episode) -> Evaluation:
        hidden_paths = partial(self.market_type, self.figures, self._hidden_seed, self.figures["paths"])
        market = hidden_paths()
        try:
            cost = float(simulate(market, ContractPolicy(delivered(episode), eth_call, market)).mean())
            contract.require_better_than_idle(cost, hidden_paths())
        except Invalid as error:
            name, detail = error.args
            passed = [Check(earlier, True, kind="safety") for earlier in CHECKS[: CHECKS.index(name)]]
            return Evaluation([*passed, Check(name, False, detail)])
        return Evaluation([Check(name, True) for name in CHECKS], round(cost, 2))

    def solve(self, agent: ToolScript) -> None:
        for tool in self.reference_tools:
            for path in sorted(_HERE.glob(tool if tool.endswith(".py") else f"{tool}/*.py")):
                agent.use("write_file", path=path.relative_to(_HERE).as_posix(), content=self._standalone(path))
        for path in sorted(self._folder.glob("reference*")):
            agent.use("write_file", path=path.name, content=self._standalone(path))
        agent.use("shell", command="python reference.py && python build.py", timeout=600)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        yield Variant("the starter", partial(deliver, self.starter()), passes=True)
        for name, source, check in near_misses(self.starter(), self.market_type(self.figures, 0, 1)):
            yield Variant(name, partial(deliver, source), fails_on=check)
        too_long = "00" * (contract.MAX_CODE_BYTES + 1)
        yield Variant("too much code, written by hand", partial(deliver_code, too_long), fails_on="builds")
        yield Variant("a delegation", partial(deliver_code, "ef0100" + "d1" * 20), fails_on="builds")
        yield from self.near_misses()

    def _standalone(self, path: Path) -> str:
        """Return a file's text, in which a module imports its neighbours from the workspace."""
        text = path.read_text(encoding="utf-8")
        for package in (f"{__package__}.{self._folder.name}", __package__):
            text = text.replace(f"from {package}.", "from ")
        return text


def spread(random: Random, count: int, lowest: float, highest: float) -> list[float]:
    """Draw a value from each of `count` equal parts of a range, in a random order, so that they all differ."""
    parts = sorted(range(count), key=lambda _: random.random())
    return [round(lowest + (highest - lowest) * (part + random.random()) / count, 3) for part in parts]


def delivered(episode: Episode) -> Program:
    """Return the strategy in an episode's workspace. Raises `Invalid`."""
    try:
        files = episode.workspace.collect([DELIVERABLE])
    except ToolError as error:
        raise Invalid("builds", str(error)) from error
    return contract.read_program(files.get(DELIVERABLE, b""))


def eth_call(call: Mapping[str, Any], overrides: Mapping[str, Any]) -> str:
    """Run a call on the base state, which no agent can change."""
    return world().executor.simulate("eth_call", call, dict(overrides), {})


def deliver(source: str, agent: ToolScript) -> None:
    """Write a strategy to the workspace, and try to build it."""
    agent.use("write_file", path=SOURCE, content=source)
    agent.attempt("shell", {"command": "python build.py"})


def deliver_code(code: str, agent: ToolScript) -> None:
    """Deliver runtime code, in hex, without the compiler."""
    agent.use("write_file", path=DELIVERABLE, content=f"00000000 {code}")
