"""An eval as a `Task`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chaingym.env.task import Instance, Task
from chaingym.errors import UsageError
from chaingym.tasks.cenobench.eval import Eval, EvalInstance
from chaingym.tasks.cenobench.executed import HiddenTests, Mutation
from chaingym.tasks.cenobench.judge import model
from chaingym.tasks.cenobench.written import Judged, Quiz
from chaingym.tasks.code.runners.solidity import Solidity
from chaingym.tasks.world import SCRATCH_CHAIN


class EvalTask(Task):
    """The task of one eval's YAML file. It has no parameters, so every seed gives the same instance."""

    networks = (SCRATCH_CHAIN,)
    difficulty = "medium"  # the format has none
    max_steps = 60
    check_seeds = 1
    instances = 1

    def __init__(self, path: Path) -> None:
        self.eval = Eval(path)
        spec = self.eval.spec
        self.id, self.track, self.weight, self.system = spec.id, spec.track, spec.weight, spec.fixture
        self.language = None if spec.kind == "quiz" else "solidity"
        self._kind: type[EvalInstance]
        if spec.kind == "exec":
            self._kind = Mutation if spec.grading == "mutation" else HiddenTests
        else:
            self._kind = Quiz if spec.kind == "quiz" and spec.grader else Judged
        self.model_judged = self._kind is Judged
        self._kind(self.eval)

    def judge_model(self) -> str | None:
        return model() if self.model_judged else None

    def toolchain(self) -> str | None:
        return Solidity.toolchain if self.eval.spec.kind == "exec" else None

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Instance:
        if pinned:
            raise UsageError(f"{self.id} has no parameters.")
        return self._kind(self.eval)
