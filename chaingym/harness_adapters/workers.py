"""Where jobs are played. A worker is a function from a job to its record, and a run keeps each of its workers busy."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from chaingym.env.options import FORK_URL
from chaingym.harness_adapters.job import Job, play
from chaingym.results.record import Record
from chaingym.toolchain.process import cores
from chaingym.toolchain.remote import Remote

JobWorker = Callable[[Job], Record]  # it raises `InfrastructureError` if the job was lost

MODEL_WORKERS = 4


@contextmanager
def local_workers(count: int | None, scripted: bool) -> Iterator[list[JobWorker]]:
    """Give `count` workers: processes for a script, and threads that share one Anvil for an agent that waits."""
    count = count or (cores() if scripted else MODEL_WORKERS)
    with ExitStack() as stack:
        workers: list[JobWorker] = [play]
        for _ in range(count - 1):
            workers.append(stack.enter_context(closing(JobProcess())) if scripted else play)
        yield workers


class JobProcess:
    """A worker in a child process, which starts with its first job and again after it has died."""

    def __init__(self) -> None:
        self._remote: Remote | None = None

    def __call__(self, job: Job) -> Record:
        url = job.options.fork_url  # which does not pickle
        self._remote = self._remote or Remote(partial, play, env={FORK_URL: url.get_secret_value() if url else ""})
        self._remote.send("__call__", job)
        record: Record = self._remote.receive()
        return record

    def close(self) -> None:
        """Stop the process."""
        if self._remote:
            self._remote.close()
