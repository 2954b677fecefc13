"""The benchmark suites, each one file in suites/. `python -m chaingym.results.suite v2` pins today's catalogue."""

import sys
from pathlib import Path

import yaml
from pydantic import PositiveFloat, PositiveInt

from chaingym.env.options import DEFAULTS, Options
from chaingym.env.registry import load_task, select
from chaingym.errors import UsageError
from chaingym.results.config import AgentConfig
from chaingym.results.files import Model
from chaingym.results.plan import ANY_SECRET, TIME_LIMIT, Plan, Planned

SUITES = Path(__file__).parent / "suites"
# On the other tracks another seed is nearly the same problem.
_SEEDS = {"execute": 3, "quiz": 3, "optimize": 3, "restore": 5, "repair": 5}


class Pin(Model):
    """What a suite fixes for one task."""

    seeds: PositiveInt  # how many
    max_steps: PositiveInt


class Suite(Model):
    """A fixed list of tasks, with their numbers of seeds and their budgets."""

    version: str
    first_seed: int | None = None  # Only v1 has fixed seeds. A run of a later suite draws its own from a secret.
    time_limit: PositiveFloat
    max_observation_chars: PositiveInt
    tasks: dict[str, Pin]

    def plan(self, agent: AgentConfig, attempts: int = 1, only: list[str] | None = None) -> Plan:
        """Plan a run of the suite. A plan for `only` some of the tasks has its seeds and budgets, but not its name.

        Unless the suite has fixed seeds, the plan has yet to be drawn from a secret.
        """
        if outside := set(only or ()) - self.tasks.keys():
            raise UsageError(f"{min(outside)} is not in the suite {self.version}.")
        first = self.first_seed or 0
        tasks = {
            id: Planned.of(load_task(id), range(first, first + pin.seeds), pin.max_steps)
            for id, pin in self.tasks.items()
            if not only or id in only
        }
        plan = Plan(
            agent=agent,
            suite=self.version if len(tasks) == len(self.tasks) else None,
            attempts=attempts,
            time_limit=self.time_limit,
            options=Options(max_observation_chars=self.max_observation_chars),
            tasks=tasks,
        )
        return plan.drawn_from(ANY_SECRET) if self.first_seed is None else plan


def load_suite(version: str) -> Suite:
    """Read the suite of this version, such as "v1". Raises `UsageError` if there is none."""
    known = {path.stem: path for path in sorted(SUITES.glob("*.yaml"))}
    if (path := known.get(f"v{version.strip().lower().removeprefix('v')}")) is None:
        raise UsageError(f"There is no suite {version!r:.50}. The suites are: {', '.join(known)}.")
    return Suite.model_validate(yaml.safe_load(path.read_bytes()))


def pin(version: str) -> Path:
    """Write today's catalogue as a new suite, and return its file."""
    tasks = [task for task in select(["all"]) if not task.folder and not task.model_judged]
    suite = Suite(
        version=version,
        time_limit=TIME_LIMIT,
        max_observation_chars=DEFAULTS.max_observation_chars,
        tasks={task.id: Pin(seeds=_SEEDS.get(task.track, 1), max_steps=task.max_steps) for task in tasks},
    )
    path = SUITES / f"{version}.yaml"
    if path.exists():
        raise UsageError(f"The suite {version} exists, and cards depend on it. Pin a new version.")
    fields = suite.model_dump(exclude_none=True)
    path.write_text(yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, width=120))
    return path


if __name__ == "__main__":
    print(pin(*sys.argv[1:]))
