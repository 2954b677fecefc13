"""What the families that ask for the cheapest correct contract share."""

import inspect
import json
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from chaingym.authoring.draw import Draw
from chaingym.env.episode import Episode
from chaingym.env.sandbox.foundry import FOUNDRY_FILES
from chaingym.env.sandbox.vyper import FOUNDRY_WITH_VYPER, WHEELS
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout
from chaingym.errors import ToolError
from chaingym.tasks.optimize.gas.assembler import Program, assemble
from chaingym.tasks.optimize.gas.trial import DELIVERABLE, PROBLEM_FILE, Trial, Undeployable, Wrong
from chaingym.tasks.optimize.problem import Evaluation, Problem

DEPLOYS = "delivers runtime code within the size limit"
CORRECT = "answers every call correctly"

_HERE = Path(__file__).parent
_JUDGE = ("opcodes.py", "evm.py", "trial.py", "build.py", "measure.py")
_REFERENCE_TOOLS = ("assembler.py",)
# Vyper's packages include the Keccak that the judge needs.
_TOOLCHAIN = replace(
    FOUNDRY_WITH_VYPER,
    env={**FOUNDRY_WITH_VYPER.env, "PYTHONPATH": WHEELS.mounted_at},
    path=(*FOUNDRY_WITH_VYPER.path, "/opt/node/bin"),
)


class GasProblem(Problem):
    """A family's folder has `spec.py`, which the agent sees, and `reference.py`, which writes the best known code."""

    quantity = "gas a call"
    lower_is_better = True
    deliverables: tuple[str, ...] = (DELIVERABLE,)
    trial_kind: ClassVar[type[Trial]]

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self._problem_seed = f"problem {draw.random.getrandbits(128)}"
        self._hidden_seed = f"cases {draw.random.getrandbits(128)}"
        self._folder = Path(inspect.getfile(self.trial_kind)).parent

    @abstractmethod
    def draw_problem(self, random: Random) -> dict[str, Any]:
        """Return the contents of problem.json."""

    @abstractmethod
    def request(self) -> str:
        """Say what the contract must do."""

    @abstractmethod
    def own_variants(self, best: bytes) -> Iterator[Variant]:
        """Yield a plain solution and this family's near misses, given the reference's code."""

    @cached_property
    def trial(self) -> Trial:
        """The specification and cases of this instance."""
        return self.trial_kind(self.draw_problem(Random(self._problem_seed)))

    def layout(self) -> Layout:
        name, kind = self._folder.name, self.trial_kind.__name__
        command = f"from judge.{name}.spec import {kind}\nfrom judge.measure import main\n\nmain({kind})\n"
        files = {f"judge/{path}": (_HERE / path).read_bytes() for path in (*_JUDGE, f"{name}/spec.py")}
        files |= {"measure.py": command.encode(), PROBLEM_FILE: json.dumps(self.trial.problem).encode()}
        return Layout(FOUNDRY_FILES | files, _TOOLCHAIN)

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.request()}\n\n"
            f"The numbers are in {PROBLEM_FILE}, and judge/{self._folder.name}/spec.py is the exact specification, "
            "with the workload and the edge cases. Your score is the mean gas of a call in the workload, and lower is "
            "better. Gas is at Prague's prices, without the 21,000 and the calldata, which you cannot change.\n\n"
            f"Deliver the contract's runtime code, in hex, as {DELIVERABLE}. Only that file is graded. "
            "`python measure.py FILE` compiles a Solidity (.sol), Yul (.yul), Vyper (.vy) or bytecode (.hex) file to "
            f"{DELIVERABLE}, tests it and prints its score. The grader does the same tests with a secret seed, and "
            "one wrong answer earns 0. The shell has Node, and Python with numpy and SciPy.\n\n"
            f"The code may have {self.trial.code_limit:,} bytes, which are free and may hold tables. No constructor "
            "runs, and storage starts empty. Calls are ABI-encoded and have no value, and you need not check a "
            f"selector or the calldata's length. A call may use {self.trial.gas_limit:,} gas, and all calls together "
            f"{self.trial.work_limit:,} outside storage (a costly workload is given fewer rounds). The contract is "
            "alone: a call fails if it runs an instruction that judge/opcodes.py lacks, other than PUSH, DUP and "
            "SWAP. So there are no calls, precompiles, logs, GAS, CALLER or block fields."
        )

    def evaluate(self, episode: Episode) -> Evaluation:
        try:
            code = self.trial.read_code(episode.workspace.collect(self.deliverables).get(DELIVERABLE, b""))
        except (Undeployable, ToolError) as error:
            return Evaluation([Check(DEPLOYS, False, str(error), "safety"), Check(CORRECT, False, "It was not run.")])
        deploys = Check(DEPLOYS, True, kind="safety")
        try:
            gas = self.trial.measure(code, Random(self._hidden_seed))
        except Wrong as error:
            return Evaluation([deploys, Check(CORRECT, False, str(error))])
        return Evaluation([deploys, Check(CORRECT, True)], gas)

    def solve(self, agent: ToolScript) -> None:
        for path in (*(_HERE / name for name in _REFERENCE_TOOLS), *sorted(self._folder.glob("reference*"))):
            agent.use("write_file", path=f"judge/{path.relative_to(_HERE)}", content=path.read_text())
        agent.use("shell", command=f"python -m judge.{self._folder.name}.reference", timeout=600)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        best = self.trial.read_code(reference.workspace.read(DELIVERABLE))
        padded = best.ljust(self.trial.code_limit + 1, b"\0")
        yield Variant("its code is one byte too long", delivering(padded), fails_on=DEPLOYS)
        yield wrong("it returns nothing", ["STOP"])
        yield wrong("it always returns 0", [32, 0, "RETURN"])
        yield wrong("it never ends", [":again", "@again", "JUMP"])
        yield wrong("it asks for all memory", [-1, -1, "RETURN"])
        yield Variant("it reads the gas left", delivering(b"\x5a" + best[1:]), fails_on=CORRECT)
        yield from self.own_variants(best)


def delivering(code: bytes) -> Callable[[ToolScript], object]:
    """Return a play that delivers this code."""
    return lambda agent: agent.use("write_file", path=DELIVERABLE, content=code.hex())


def wrong(name: str, program: Program) -> Variant:
    """Return the near miss that delivers this program."""
    return Variant(name, delivering(assemble(program)), fails_on=CORRECT)


def compiling(path: str, source: str) -> Callable[[ToolScript], object]:
    """Return a play that writes a source file, and delivers it with the measuring command."""

    def play(agent: ToolScript) -> None:
        agent.use("write_file", path=path, content=source)
        agent.use("shell", command=f"python measure.py {path} || test -s {DELIVERABLE}", timeout=600)

    return play
