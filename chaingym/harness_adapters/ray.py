"""Spreads runs and vector environments over a Ray cluster. Jobs and episodes travel as values."""

import os
import pickle
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from chaingym.env.options import FORK_URL, ForkUrl
from chaingym.env.vector.slots import Slots
from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.job import Job, play
from chaingym.harness_adapters.workers import MODEL_WORKERS, JobWorker
from chaingym.results.record import Record
from chaingym.toolchain.process import scratch
from chaingym.toolchain.remote import Lost

RETRIES = 3  # on other workers, when one is lost

# What chooses tasks and how they are graded. Keys and a machine's own paths, such as the cache, do not travel.
_SETTINGS = (
    "CHAINGYM_TASKS",
    "CHAINGYM_ACCEPT_LICENCES",
    "CHAINGYM_SANDBOX",
    "CHAINGYM_JUDGE_URL",
    "CHAINGYM_JUDGE_MODEL",
)


def _settings(fork_url: ForkUrl | str | None) -> dict[str, str]:
    """Return the variables that a worker needs. Ray logs a runtime environment, so they go as an argument."""
    url = fork_url.get_secret_value() if isinstance(fork_url, ForkUrl) else fork_url
    return {name: os.environ.get(name, "") for name in _SETTINGS} | {FORK_URL: url or ""}


def _play(job: Job, settings: Mapping[str, str]) -> Record | Exception:
    """Play a job in a scratch folder. Only the driver writes to the run's, so a retried episode is recorded once."""
    os.environ.update(settings)
    with tempfile.TemporaryDirectory(dir=scratch()) as folder:
        try:
            return play(replace(job, folder=Path(folder)))
        except (InfrastructureError, UsageError) as error:
            return error


@contextmanager
def ray_workers(address: str, count: int | None, scripted: bool) -> Iterator[list[JobWorker]]:
    """Join a cluster and give `count` workers: by default one a core, or a few for an agent that waits on a model."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address=address, log_to_driver=False, logging_level="ERROR")
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise UsageError(f"Could not join the Ray cluster at {address}: {error}") from error
    remote = ray.remote(max_retries=RETRIES, num_cpus=1 if scripted else 0.25, scheduling_strategy="SPREAD")(_play)

    def worker(job: Job) -> Record:
        try:
            reply: Record | Exception = ray.get(remote.remote(job, _settings(job.options.fork_url)))
        except RayError as error:
            raise InfrastructureError(f"Ray could not play the episode: {error}") from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    try:
        yield [worker] * (count or (max(1, int(ray.cluster_resources().get("CPU", 1))) if scripted else MODEL_WORKERS))
    finally:
        ray.shutdown()


class _Actor:
    def __init__(self, count: int, arguments: Mapping[str, Any], settings: Mapping[str, str], saved: bytes) -> None:
        os.environ.update(settings)
        self._slots = Slots(count, arguments)
        for slot, state in zip(self._slots.slots, pickle.loads(saved), strict=True) if saved else ():
            slot.restore(state)

    def run(self, method: str, args: tuple[Any, ...]) -> tuple[list[Any] | Exception, bytes]:
        try:
            reply = getattr(self._slots, method)(*args)
        except UsageError as error:
            reply = error
        return reply, pickle.dumps([slot.save() for slot in self._slots.slots])


class RayWorker:
    """A vector environment's worker: `gym.make_vec(ID, N, worker=RayWorker, workers=K)`.

    Each reply brings its episodes back as values. If its node is lost, the step is taken again from those elsewhere.
    """

    def __init__(self, count: int, arguments: Mapping[str, Any]) -> None:
        self.count = count
        self._arguments = arguments
        self._saved = b""
        self.actor: Any = None

    def send(self, method: str, *args: Any) -> None:
        if self.actor is None:
            start = ray.remote(num_cpus=0, scheduling_strategy="SPREAD")(_Actor).remote
            self.actor = start(self.count, self._arguments, _settings(self._arguments.get("fork_url")), self._saved)
        self._request = method, *args
        self._pending = self.actor.run.remote(method, args)

    def receive(self) -> list[Any]:
        for retries_left in range(RETRIES, -1, -1):
            try:
                reply, self._saved = ray.get(self._pending)
                break
            except RayError as error:
                self.close()
                if not retries_left:
                    self._saved = b""
                    raise Lost(f"Ray lost the worker {RETRIES + 1} times in a row: {error}") from error
                self.send(*self._request)
        if isinstance(reply, Exception):
            raise reply
        return list(reply)

    def close(self) -> None:
        actor, self.actor = self.actor, None
        if actor is not None and ray.is_initialized():
            ray.kill(actor)
