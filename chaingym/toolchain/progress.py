"""A progress bar for work that the user waits on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_bar_lock = threading.Lock()


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Show work on stderr, and yield the function that counts one step of it. Only the outermost shows."""
    if not _bar_lock.acquire(blocking=False):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    try:
        with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False) as bar:
            task = bar.add_task(label, total=total)
            yield lambda: bar.advance(task)
            bar.update(task, total=1, completed=1)
    finally:
        _bar_lock.release()
