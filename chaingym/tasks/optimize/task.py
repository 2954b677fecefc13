"""A `Problem` as a task of the catalogue."""

import importlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from chaingym.authoring.draw import Draw
from chaingym.env.task import Task
from chaingym.tasks.optimize.problem import Problem


class ProblemFamily(Task):
    """The task whose instances are those of `PROBLEM`, in the `family.py` of `folder`."""

    track = "optimize"
    check_seeds = 1
    shell_programs = "forge, cast, Node, and Python with numpy and SciPy"
    unlisted = ("sign_typed_data", "wait")

    def __init__(self, id: str, folder: Path) -> None:
        module = importlib.import_module(f"chaingym.tasks.optimize.{folder.parent.name}.{folder.name}.family")
        self.id = id
        self.problem: type[Problem] = module.PROBLEM
        self.difficulty = self.problem.difficulty
        self.max_steps = self.problem.max_steps
        self.networks = self.problem.networks
        self._folder = folder

    def sources(self) -> Iterator[Path]:
        """Yield the family's folder, and all that its kind's families share."""
        yield from super().sources()
        yield self._folder
        yield self._folder / "family.py"
        for path in self._folder.parent.glob("[!_.]*"):
            if not (path / "family.py").exists():
                yield path

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Problem:
        draw = Draw(f"{self.id} {seed}", pinned)
        problem = self.problem(draw)
        problem.params = draw.finish()
        return problem
