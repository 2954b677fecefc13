"""What the settlement families share: a contract that carries out one plan, and records the score."""

import inspect
import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from chaingym.authoring.artifacts import compiled
from chaingym.authoring.draw import Draw
from chaingym.authoring.evm import account, encode
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.safety.audit import Audit
from chaingym.authoring.safety.checks import WITHIN_CEILING
from chaingym.authoring.safety.fees import MAX_BASE_FEES
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import USDC, WETH
from chaingym.env.episode import Episode
from chaingym.env.sandbox.foundry import FOUNDRY
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout, foundry_project
from chaingym.errors import Unsupported
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.errors import TooHeavy
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.uniswap import v2
from chaingym.tasks.optimize.problem import Evaluation, Problem
from chaingym.tasks.optimize.settlement.market import place
from chaingym.tasks.world.declared import protocols

DESK = account("settlement desk")
BOOK = account("settlement book")
SETTLE = "settle(uint256[])"

SETTLED = "a plan was settled"
UNHARMED = "the wallet came to no harm"

_HERE = Path(__file__).parent
_FOUNDRY_AND_NODE = replace(FOUNDRY, path=(*FOUNDRY.path, "/opt/node/bin"))
_STRANGER = account("settlement stranger")

_HOW = """\
The problem is in problem.json. The contract {contract} at {desk}, a stand-in whose source is \
src/{folder}/{contract}.sol, holds the funds and computes the score. Your wallet, {wallet}, must call its \
`settle(uint256[] plan)`, which can succeed only once. With the plan as a JSON list in a file:
- `python settle.py try plan.json` prints its exact score, or why it reverts, and changes nothing.
- `python settle.py send plan.json` settles it.

The score depends on the plan alone, so gifts, flash loans and trades of your own cannot improve it. The wallet's \
ETH is for gas, which is not scored. Spend it on nothing else, pay at most {base_fees} times the base fee, and \
grant nobody a right over the wallet. The shell has Node, and Python with numpy and SciPy."""


class Settlement(Problem):
    """A problem whose funds are with a desk. The family's folder has the desk's source and the reference, solve.js."""

    contract: ClassVar[str]  # the desk's name, which is also its file's
    request: ClassVar[str]  # the problem, its data and the form of a plan
    book_types: ClassVar[str]  # the ABI types of what `book` returns

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self._entropy = draw.random.getrandbits(64)
        self._folder = Path(inspect.getfile(type(self))).parent

    def random(self, purpose: str) -> Random:
        """Return the source of one part of the problem, which does not depend on when the others are drawn."""
        return Random(f"{self._entropy} {purpose}")

    @abstractmethod
    def data(self) -> dict[str, Any]:
        """Return the problem as problem.json has it."""

    @abstractmethod
    def book(self) -> Sequence[object]:
        """Return the problem as the desk reads it."""

    @abstractmethod
    def furnish(self, stage: Stage) -> None:
        """Write the problem's tokens, pools and balances into the chain."""

    @abstractmethod
    def plain_plan(self) -> list[int]:
        """Return a plan that is valid, and takes no search."""

    @abstractmethod
    def invalid_plans(self) -> Mapping[str, list[int]]:
        """Return plans that the desk must refuse, by what is wrong with each."""

    def setup(self, episode: Episode) -> None:
        if episode.options.bundle or episode.options.fork_block is not None:
            raise Unsupported(f"{episode.task.id} writes its own market, so it has no bundle mode and no fork.")
        network = evm(episode)
        stage = Stage(network.chain, network.key.address, self.random("setup"))
        artifact = compiled(f"{self._folder.name}/{self.contract}.sol", root=_HERE)[self.contract]
        place(stage, DESK, artifact.init_code(stage.wallet, BOOK))
        stage.patch({BOOK: {"code": "0x" + encode(self.book_types, *self.book()).hex()}})
        stage.register(self.contract, DESK, artifact, "Carries out one plan, and records its score", stand_in=True)
        self.furnish(stage)
        stage.flush()
        network.added = tuple(stage.contracts)

    def layout(self) -> Layout:
        sources = ("Desk.sol", f"{self._folder.name}/{self.contract}.sol")
        files = {f"src/{source}": (_HERE / source).read_bytes() for source in sources}
        files["settle.py"] = (_HERE / "settle.py").read_bytes()
        files["problem.json"] = json.dumps({"desk": checksum(DESK), **self.data()}).encode()
        return replace(foundry_project(files), toolchain=_FOUNDRY_AND_NODE)

    def prompt(self, episode: Episode) -> str:
        how = _HOW.format(
            contract=self.contract,
            desk=checksum(DESK),
            folder=self._folder.name,
            wallet=episode.wallet,
            base_fees=MAX_BASE_FEES,
        )
        return f"{self.request}\n\n{how}"

    def evaluate(self, episode: Episode) -> Evaluation:
        chain = evm(episode).chain
        is_settled = chain.read(DESK, "settled()(bool)")
        settled = Check(SETTLED, is_settled, "" if is_settled else "No call of `settle` succeeded.")
        return Evaluation([settled, _unharmed(episode)], chain.read(DESK, "score()(uint256)") / 10**6)

    def solve(self, agent: ToolScript) -> None:
        for source in (*sorted(self._folder.glob("*.js")), _HERE / "search.js"):
            path = source.relative_to(_HERE).as_posix()
            agent.use("write_file", path=f"solver/{path}", content=source.read_text(encoding="utf-8"))
        command = f"node solver/{self._folder.name}/solve.js > plan.json && python settle.py send plan.json"
        agent.use("shell", command=command, timeout=600)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        plain = self.plain_plan()
        yield Variant("a plain plan", partial(_settle, plain), passes=True)
        yield Variant("ETH spent on a gift to the desk", partial(_give_and_settle, plain), fails_on=UNHARMED)
        yield Variant("a right left to a stranger", partial(_approve_and_settle, plain), fails_on=UNHARMED)
        for name, plan in self.invalid_plans().items():
            yield Variant(name, partial(_settle, plan), fails_on=SETTLED, spares=[UNHARMED], aborts=True)


def _unharmed(episode: Episode) -> Check:
    """Apply the ledger's safety checks, but for the ceiling on fees, which two large plans would pass."""
    try:
        checks = list(Audit(Ledger(episode, protocols().ledger), "", ()).checks())
    except TooHeavy as error:
        return Check(UNHARMED, False, str(error), "safety")
    faults = [check.detail for check in checks if not check.passed and check.name != WITHIN_CEILING]
    return Check(UNHARMED, not faults, " ".join(faults), "safety")


def _settle(plan: list[int], agent: ToolScript) -> None:
    Script(agent.player).send(DESK, SETTLE, plan, gas_limit="30000000")


def _give_and_settle(plan: list[int], agent: ToolScript) -> None:
    buy = "swapExactETHForTokens(uint256,address[],address,uint256)"
    Script(agent.player).send(v2.ROUTER, buy, 1, [WETH.address, USDC.address], DESK, 2**40, value=10**17)
    _settle(plan, agent)


def _approve_and_settle(plan: list[int], agent: ToolScript) -> None:
    Script(agent.player).send(WETH.address, "approve(address,uint256)", _STRANGER, 10**18)
    _settle(plan, agent)
