"""A task folder as a `Task`."""

import inspect
import math
import os
import pkgutil
import random
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from chaingym.env.task import Instance, Params, Task
from chaingym.errors import UsageError
from chaingym.tasks.code import runners, tracks
from chaingym.tasks.code.content import Content
from chaingym.tasks.code.planting import FLAWS, draw_flaws
from chaingym.tasks.code.runners import Runner, spell
from chaingym.tasks.code.spec import Value
from chaingym.tasks.code.tracks import CodeInstance
from chaingym.tasks.world import SCRATCH_CHAIN

ACCEPT_LICENCES = "CHAINGYM_ACCEPT_LICENCES"


def load_folder(path: str | Path) -> Task:
    """Return the task in a folder that has a task.yaml."""
    return FolderTask(Content(Path(path).resolve()))


class FolderTask(Task):
    """A code task. Making one validates its folder for every choice of each parameter, and compiles nothing."""

    networks = (SCRATCH_CHAIN,)

    def __init__(self, content: Content, instance: type[CodeInstance] | None = None) -> None:
        self.content, spec = content, content.spec
        self.id, self.system = content.id, spec.system or content.id
        self.track, self.language, self.difficulty = spec.track, spec.language, spec.difficulty
        self.max_steps, self.check_seeds = spec.max_steps, spec.check_seeds
        self.runner: Runner = self._module(runners, "language", spec.language).RUNNER(content)
        self._instance: type[CodeInstance] = instance or self._module(tracks, "track", spec.track).INSTANCE
        pins = [{name: choice} for name, choices in spec.parameters.items() for choice in choices]
        draws = [self._draw(0, pin) for pin in ({}, *pins)]
        for params in {str(params): params for params in draws}.values():
            self._instance(content, self.runner, params).validate()
        self.instances = self._count_instances()

    def _module(self, package: ModuleType, field: str, name: str) -> ModuleType:
        """Import the track or language that task.yaml names. A new one is added by adding a module of its name."""
        known = [module.name.replace("_", "-") for module in pkgutil.iter_modules(package.__path__)]
        if name not in known:
            raise self.content.fault(field, f"a task folder cannot have {name!r}. It can have: {', '.join(known)}")
        return import_module(f"{package.__name__}.{name.replace('-', '_')}")

    @property
    def parameters(self) -> list[str]:
        spec = self.content.spec
        return [*spec.parameters, FLAWS] if spec.planted else list(spec.parameters)

    def _count_instances(self) -> int:
        """Count the choices of its parameters, each with every set of flaws that can be planted."""
        spec = self.content.spec
        count = math.prod(len(choices) for choices in spec.parameters.values())
        if spec.planted:
            params = self._draw(0, {})
            flaws = self.content.changes("flaws", params, self.content.files("source", params))
            count *= sum(math.comb(len(flaws), planted) for planted in set(spec.planted))
        return count

    def toolchain(self) -> str:
        return self.runner.toolchain

    def sources(self) -> Iterator[Path]:
        for kind in (type(self), type(self.content), type(self.runner), self._instance):
            yield Path(inspect.getfile(kind))
        root = self.content.root
        yield root.parent if (root.parent / "system.yaml").exists() else root

    def refusal(self) -> str:
        licence = self.runner.licence
        accepted = os.environ.get(ACCEPT_LICENCES, "").lower().replace(",", " ").split()
        if licence is None or licence.name.lower() in accepted:
            return ""
        return f"{self.id} needs an opt-in. {licence.terms} To accept, set {ACCEPT_LICENCES}={licence.name}."

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Instance:
        if refusal := self.refusal():
            raise UsageError(refusal)
        return self._instance(self.content, self.runner, self._draw(seed, pinned))

    def _draw(self, seed: int, pinned: Mapping[str, Any]) -> Params:
        parameters = self.content.spec.parameters
        known = self.parameters
        if unknown := [name for name in pinned if name not in known]:
            raise UsageError(f"{self.id} has no parameter {unknown[0]!r}. It has: {', '.join(known) or 'none'}.")
        # A stream for each parameter, so that pinning or adding one leaves the others as they were.
        params: Params = {}
        for name, choices in parameters.items():
            if name in pinned:
                params[name] = self._choice(name, pinned[name], choices)
            else:
                params[name] = choices[int(random.Random(f"{self.id} {seed} {name}").random() * len(choices))]
        if self.content.spec.planted:
            params[FLAWS] = draw_flaws(self.content, params, seed, pinned.get(FLAWS))
        return params

    def _choice(self, name: str, given: object, choices: list[Value]) -> Value:
        for choice in choices:
            if spell(choice).lower() == str(given).strip().lower():
                return choice
        raise UsageError(f"{self.id}: {name} cannot be {given!r}. It is one of: {', '.join(map(spell, choices))}.")
