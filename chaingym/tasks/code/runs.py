"""A memory of test runs, for `chaingym check` on tasks that share a grader. No other episode uses it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from chaingym.env.task import Params
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.runners import Run, Runner

_runs: ContextVar[dict[object, Run] | None] = ContextVar("runs", default=None)


@contextmanager
def each_run_once() -> Iterator[None]:
    """Within this block, `run_hidden` reuses the result of an identical earlier run."""
    token = _runs.set({})
    try:
        yield
    finally:
        _runs.reset(token)


def run_hidden(runner: Runner, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
    """Call `Runner.run`. The memory's key is all that it is given, and all that it can read of its task's settings."""
    if (runs := _runs.get()) is None:
        return runner.run(workspace, hidden, submission, params)
    spec = runner.content.spec
    settings = runner.content.root, runner.toolchain, spec.limits, *spec.entry_points, *spec.deliverables
    key = settings, repr(params), *(frozenset(files.items()) for files in (workspace, hidden, submission))
    if key not in runs:
        runs[key] = runner.run(workspace, hidden, submission, params)
    return runs[key]
