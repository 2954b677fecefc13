"""A memory of test runs, for `chaingym check` on tasks that share a grader. No other episode uses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from chaingym.env.task import Params
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.runners import Run, Runner

_runs: ContextVar[dict[object, Run] | None] = ContextVar("runs", default=None)


@contextmanager
def each_run_once() -> Iterator[None]:
    """Within this block, `once` reuses the result of an identical earlier run."""
    token = _runs.set({})
    try:
        yield
    finally:
        _runs.reset(token)


def once(key: object, run: Callable[[], Run]) -> Run:
    """Return the result of `run`, or that of an earlier one with the same key."""
    if (runs := _runs.get()) is None:
        return run()
    if key not in runs:
        runs[key] = run()
    return runs[key]


def run_hidden(runner: Runner, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
    """Call `Runner.run`. The memory's key is all that it is given, and all that it can read of its task's settings."""
    spec = runner.content.spec
    settings = runner.content.root, runner.toolchain, spec.limits, *spec.entry_points, *spec.deliverables
    key = settings, repr(params), *(frozenset(files.items()) for files in (workspace, hidden, submission))
    return once(key, lambda: runner.run(workspace, hidden, submission, params))
