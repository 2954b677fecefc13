"""What the strategy families share: drawing a market, the workspace, grading, the reference and the near misses."""

import inspect
import json
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from chaingym.authoring.draw import Draw
from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import ToolError
from chaingym.tasks.code.evm.compiler import BuildError, compile_with
from chaingym.tasks.optimize.problem import Evaluation, Problem
from chaingym.tasks.optimize.strategy import contract
from chaingym.tasks.optimize.strategy.contract import SOURCE, Invalid
from chaingym.tasks.optimize.strategy.near_misses import SKELETON, near_misses
from chaingym.tasks.optimize.strategy.simulator import Market
from chaingym.tasks.world import world

CHECKS = ("builds", "answers", "beats idling")
COMPILE_SECONDS = 60
PATHS_PER_REGIME = 3000

_HERE = Path(__file__).parent

_TERMS = """\
The market is a stand-in: a discrete model, whose rules are in market.py and whose drawn figures are in market.json. \
It has {regimes} hidden regimes and an opponent with 4 hidden levels, who reacts to what you do. A path ends after \
each round with a chance of 1 in 40.

Deliver the contract `Strategy` in {source}, as one file with no imports. In each round it gets a static call of

    act(uint256 state, uint256 signal, uint256 memo) returns (uint256 action, uint256 newMemo)

States, actions and signals are indexes into the lists in market.py. `signal` is what followed the last action, and \
`memo` is what you returned then: it is your only memory. In a path's first round, both are 0.

Your score is the mean regret on {paths} hidden paths, and lower is better: how many more USD you lose than an \
operator who sees the regime and the opponent's level, but not the future (`regret_table` in simulator.py). To be valid:
- It builds with the settings in contract.py, to at most {size:,} bytes. Its constructor is never run, so its storage \
and immutables are 0.
- At most 1% of its calls fail. A call has {gas:,} gas. One that reverts, runs out of gas or gives no valid action \
counts as action 0, and leaves the memo as it was.
- Its regret is at least 5% under that of always taking action 0.

`python score.py [--seed N] [--paths N]` runs the grader's own code on visible paths, drawn as the hidden ones are. \
`simulate` in simulator.py runs a Python policy too, and numpy and SciPy are installed."""


class StrategyProblem(Problem):
    """A market whose `size` is its number of hidden regimes."""

    quantity = "regret in USD"
    lower_is_better = True
    sizes = range(3, 11)
    default_size = 7
    deliverables = (SOURCE,)
    near_copy_of = "optimize-fee-hook"

    market_type: ClassVar[type[Market]]
    story: ClassVar[str]  # the prompt's first paragraph

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self._hidden_seed = draw.random.getrandbits(128)
        self.description = {
            "paths": PATHS_PER_REGIME * (self.size - 2),
            "traits": {name: _spread(draw.random, *ends, self.size) for name, ends in self.market_type.ranges.items()},
            "switches": [_switches(draw.random, regime, self.size) for regime in range(self.size)],
        }

    @cached_property
    def market(self) -> Market:
        """The drawn market."""
        return self.market_type(self.description)

    def layout(self) -> Layout:
        files = {name: _standalone(_HERE / name) for name in ("simulator.py", "contract.py", "score.py")}
        files["market.py"] = _standalone(Path(inspect.getfile(self.market_type)))
        files["market.json"] = json.dumps(self.description) + "\n"
        files[SOURCE] = SKELETON
        return foundry_project({name: text.encode() for name, text in files.items()})

    def prompt(self, episode: Episode) -> str:
        limits = {"size": contract.MAX_CODE_BYTES, "gas": contract.CALL_GAS}
        return f"{self.story}\n\n" + _TERMS.format(regimes=self.size, source=SOURCE, paths=self.market.paths, **limits)

    def evaluate(self, episode: Episode) -> Evaluation:
        try:
            regret = contract.measure(self.market, _build(episode), _eth_call, self._hidden_seed, self.market.paths)
        except Invalid as error:
            name, detail = error.args
            passed = [Check(earlier, True, kind="safety") for earlier in CHECKS[: CHECKS.index(name)]]
            return Evaluation([*passed, Check(name, False, detail)])
        return Evaluation([Check(name, True) for name in CHECKS], round(float(regret.mean()), 4))

    def solve(self, agent: ToolScript) -> None:
        for name in ("beliefs.py", "student.py", "packing.py", "sketch.py", "solve.py"):
            agent.use("write_file", path=name, content=_standalone(_HERE / name))
        agent.use("shell", command="python solve.py", timeout=600)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        for name, source, fails_on in near_misses(self.market):
            yield Variant(name, partial(_deliver, source), passes=fails_on is None, fails_on=fails_on)


def _spread(random: Random, lowest: float, highest: float, count: int) -> list[float]:
    """Draw a value from each of `count` equal parts of a range, in a random order, so that regimes differ."""
    parts = sorted(range(count), key=lambda _: random.random())
    return [round(lowest + (highest - lowest) * (part + random.random()) / count, 3) for part in parts]


def _switches(random: Random, regime: int, count: int) -> list[int]:
    """Draw the percent chances of each next regime. It mostly stays, and otherwise mostly goes on to the next."""
    row = [0] * count
    row[(regime + 1) % count] += 2 + int(4 * random.random())
    row[(regime + 1 + int((count - 1) * random.random())) % count] += 1
    row[regime] = 100 - sum(row)
    return row


def _standalone(module: Path) -> str:
    """Return a module's source, importing its neighbours from the workspace."""
    return module.read_text(encoding="utf-8").replace(f"from {__package__}.", "from ")


def _build(episode: Episode) -> str:
    try:
        output = compile_with(episode.workspace.collect([SOURCE]), [SOURCE], contract.SETTINGS, COMPILE_SECONDS)
    except (BuildError, ToolError) as error:
        raise Invalid("builds", str(error)) from error
    return contract.runtime_code(output)


def _eth_call(call: Mapping[str, Any], overrides: Mapping[str, Any]) -> str:
    return world().executor.simulate("eth_call", call, dict(overrides), {})


def _deliver(source: str, agent: ToolScript) -> None:
    agent.use("write_file", path=SOURCE, content=source)
