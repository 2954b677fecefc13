"""The proof of a task's oracle: its reference passes, doing nothing earns nothing, and each variant is told apart."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from textwrap import indent, shorten

from chaingym.env.episode import Episode
from chaingym.env.options import DEFAULTS, Options
from chaingym.env.script import ScriptError, ToolScript
from chaingym.env.task import Params, Task, Variant
from chaingym.env.verdict import PARITY_REWARD, Check
from chaingym.errors import InfrastructureError, UsageError
from chaingym.tasks.code.runs import each_run_once

SHOWN_STEPS = 6  # of a reference that failed
SHOWN_FRAMES = 4  # of an exception


@dataclass
class Report:
    """What `check_task` played for one task, and each problem that it found."""

    task: str
    seeds: int
    near_misses: int = 0
    harmless: int = 0
    problems: list[str] = field(default_factory=list)


def check_tasks(tasks: Iterable[Task], seeds: int | None = None, options: Options = DEFAULTS) -> list[Report]:
    """Each variant is still played and judged for each task, but the same files meet the same hidden tests once."""
    with each_run_once():
        return [check_task(task, seeds, options) for task in tasks]


def check_task(
    task: Task, seeds: int | None = None, options: Options = DEFAULTS, params: Params | None = None
) -> Report:
    """Prove a task's oracle on its first `seeds` seeds, with any of its `params` pinned."""
    report = Report(task.id, task.check_seeds if seeds is None else seeds)
    for seed in range(report.seeds):
        try:
            problems = _check_seed(task, seed, params, report, options)
        except UsageError as error:
            problems = [f"it could not be scored: {error}"]
        except InfrastructureError as error:
            problems = [f"it could not be scored: {error}{_origin(error.__cause__)}"]
        except Exception as error:  # The author's own code raised it, in a solution or a variant.
            problems = [f"it raised {error!r}{_origin(error)}"]
        report.problems += [f"seed {seed}: {problem}" for problem in problems]
    return report


def _check_seed(task: Task, seed: int, params: Params | None, report: Report, options: Options) -> list[str]:
    with Episode(task, seed, params, options=options, partial_credit=True) as fresh:
        fresh.set_up()  # so that it is done once, before the branches
        with fresh.branch() as reference:
            problem = _play(reference, Variant("the reference", reference.instance.solve, passes=True))
            if problem:
                return [problem + _last_steps(reference)]
            if (quantity := reference.grade().quantity) and quantity.reward != PARITY_REWARD:
                return [f"the reference is not deterministic: it gave {quantity.best_known}, and then {quantity.value}"]
            return _check_variants(fresh, reference, report)


def _check_variants(fresh: Episode, reference: Episode, report: Report) -> list[str]:
    problems = []
    with fresh.branch() as idle:
        if idle.grade().reward:
            problems.append(f"doing nothing earns {idle.grade().reward}")
    never_failed = dict.fromkeys(check.name for check in reference.grade().checks)
    for variant in reference.instance.variants(reference):
        with _stage_for(variant, fresh) as episode:
            episode.max_steps *= 2  # a variant must not fail just by running out of steps
            problem = _play(episode, variant)
            if problem:
                problems.append(problem)
            for check in _failed(episode):
                if not variant.stops_grading or check.name in _named(variant):
                    never_failed.pop(check.name, None)
        report.harmless += variant.passes
        report.near_misses += not variant.passes
    return problems + [f"no near miss fails the check {name!r}" for name in never_failed]


def _stage_for(variant: Variant, fresh: Episode) -> Episode:
    if variant.params:
        return Episode(fresh.task, fresh.seed, variant.params, options=fresh.options)
    episode = (variant.start or fresh).branch()
    if variant.prepare:
        variant.prepare(episode)
        for network in episode.networks.values():
            network.begin()
    return episode


def _play(episode: Episode, variant: Variant) -> str | None:
    """Play a variant, and return what is wrong with the verdict that it gets, if anything."""
    try:
        variant.play(ToolScript(episode))
    except ScriptError as error:
        if not variant.aborts:
            return f"{variant.name} could not be played: {error}"
    failed = _failed(episode)
    for name in _named(variant):
        if not any(check.name == name for check in failed):
            return f"{variant.name}: it is not caught by the check {name!r}"
    for check in failed:
        if check.name in variant.spares:
            return f"{variant.name}: it must pass the check {check.name!r}, but: {check.detail}"
    if failed and variant.passes:
        return f"{variant.name}: it fails, on " + "; ".join(f"{check.name} ({check.detail})" for check in failed)
    if not failed and not variant.passes:
        return f"{variant.name}: it passes"
    if (quantity := episode.grade().quantity) and quantity.shortfall < 0:
        return f"{variant.name}: its {quantity.name} is better than the reference's, which should be the best known"
    return None


def _named(variant: Variant) -> list[str]:
    """The checks that must catch a variant."""
    return [variant.fails_on] if isinstance(variant.fails_on, str) else list(variant.fails_on or ())


def _failed(episode: Episode) -> list[Check]:
    return [check for check in episode.grade().checks if not check.passed]


def _last_steps(episode: Episode) -> str:
    """Show an author the calls that led to a failure, with their replies."""
    text = ""
    for step in episode.steps[-SHOWN_STEPS:]:
        text += f"\n    {step.name} {shorten(str(step.arguments), 300)}\n{indent(step.reply[:600], ' ' * 8)}"
    return text


def _origin(error: BaseException | None) -> str:
    """Show an author the lines that raised an exception."""
    if error is None:
        return ""
    return "\n" + indent("".join(traceback.format_tb(error.__traceback__)[-SHOWN_FRAMES:]), "  ").rstrip()
