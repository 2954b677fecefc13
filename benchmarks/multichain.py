"""The CPU time of one warm grading of each whole system: `python benchmarks/multichain.py [LANGUAGE...]`."""

import itertools
import statistics
import sys

import psutil

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.env.sandbox.supervised import Sandbox
from chaingym.networks.evm.script import Script
from chaingym.tasks.code.tracks import write

ROUNDS = 5

_in_sandboxes = []
_run = Sandbox.run
_serial = itertools.count(1)


def _counted(*arguments, **options):
    result = _run(*arguments, **options)
    _in_sandboxes.append(result.cpu_seconds)
    return result


def cpu_seconds() -> float:
    """Of this process, of those that stay alive beside it, and of every command run in a sandbox."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:2]) for process in processes) + sum(_in_sandboxes)


def grading(task) -> float:
    with Episode(task) as episode:
        ending = b"\n" * next(_serial)  # so that no compiler has seen these files
        write(Script(episode), {path: data + ending for path, data in episode.instance.solution().items()})
        before = cpu_seconds()
        assert episode.grade().outcome == "pass"
        return cpu_seconds() - before


if __name__ == "__main__":
    Sandbox.run = _counted
    for task in select(["build"]):
        if task.id.endswith(f"-whole-{task.language}") and task.language in (sys.argv[1:] or [task.language]):
            grading(task)
            print(f"{task.id}: {statistics.median(grading(task) for _ in range(ROUNDS)):.2f} s", flush=True)
