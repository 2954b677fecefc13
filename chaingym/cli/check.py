"""`chaingym check`."""

import os
import signal
import threading
from typing import TYPE_CHECKING, Annotated

import typer

from chaingym.cli.options import Backend, Folders, ForkBlock, ForkUrl, Names, read_folders, read_options, read_tasks
from chaingym.cli.output import print_table, printable
from chaingym.env.registry import load_task
from chaingym.errors import InfrastructureError
from chaingym.toolchain.process import cores

if TYPE_CHECKING:
    from chaingym.env.options import Options
    from chaingym.tasks.check import Report


def check(
    names: Names = None,
    seeds: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: each task's own number.")] = None,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    fork_block: ForkBlock = None,
    sandbox: Backend = None,
) -> None:
    """Prove that each oracle passes right play and fails wrong play."""
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    from chaingym.toolchain.progress import progress

    own = read_folders(folders)
    tasks = read_tasks(names or own or ["all"])
    options = read_options(fork_block)
    for task in tasks:
        task.install(options)
    groups: dict[object, list[str]] = {}  # tasks that may share a grader go to one worker
    for task in tasks:
        groups.setdefault((task.system or task.id, task.language), []).append(task.id)
    workers = min(len(groups), cores())
    with (
        progress("Checking", len(tasks)) as advance,
        ProcessPoolExecutor(workers, get_context("spawn"), _follow_parent) as pool,
    ):
        members = {pool.submit(_check, ids, seeds, options): ids for ids in groups.values()}
        for future in as_completed(members):
            for _ in members[future]:
                advance()
    futures = {id: future for future, ids in members.items() for id in ids}
    rows: list[tuple[object, ...]] = []
    problems: list[str] = []
    for id, future in futures.items():
        if error := future.exception():
            rows.append((id, None, None, None, "not checked"))
            problems.append(f"{id}: {error if isinstance(error, InfrastructureError) else repr(error)}")
        else:
            report = future.result()[id]
            result = f"problems: {len(report.problems)}" if report.problems else "ok"
            rows.append((id, report.seeds, report.near_misses, report.harmless, result))
            problems += [f"{id}: {problem}" for problem in report.problems]
    print_table(("task", "seeds", "near misses", "harmless variants", "result"), rows)
    for problem in problems:
        first, *details = problem.splitlines()
        print(printable(first))
        for line in details:
            print(f"    {printable(line)}")
    raise typer.Exit(1 if problems else 0)


def _check(ids: list[str], seeds: int | None, options: "Options") -> dict[str, "Report"]:
    from chaingym.tasks.check import check_tasks

    return {report.task: report for report in check_tasks(map(load_task, ids), seeds, options)}


def _follow_parent() -> None:
    """Make a worker end at Ctrl-C or when its parent is killed. A pool's worker would otherwise wait for ever."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
