"""Runs many episodes' steps at once, so that what they ask of a chain's executor goes in shared requests.

Each job runs in a greenlet, which is set aside when it asks something. So episodes stay plain synchronous code.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")

JOBS_A_REQUEST = 24  # A server may read a request again from its start for each piece that arrives, so keep it short.


class Server(Protocol):
    """Something that answers many requests faster together than one by one."""

    def answer_all(self, requests: Sequence[Any]) -> Sequence[Any]:
        """Return a reply to each request, or None for one whose job must ask by itself."""


class _Job(greenlet):  # type: ignore[misc]
    pass


def join(server: Server, request: object) -> Any:
    """Return the reply, if the caller is a job and the shared request went well. Otherwise return None."""
    job = getcurrent()
    if not isinstance(job, _Job):
        return None
    return job.parent.switch(server, request)


def together(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run the jobs, and return their results. A job must not ask while it holds a lock that another job needs."""
    done: list[Any] = [None] * len(jobs)
    waiting = enumerate(jobs)

    def work() -> None:  # A greenlet takes job after job, since a new one costs as much as a short step.
        for index, job in waiting:
            done[index] = job()

    ready: list[tuple[_Job, tuple[Any, ...]]] = [(_Job(work), ()) for _ in jobs[:JOBS_A_REQUEST]]
    while ready:
        asking: dict[Server, dict[_Job, object]] = {}
        for job, reply in ready:
            asked = job.switch(*reply)
            if asked:
                server, request = asked
                asking.setdefault(server, {})[job] = request
        ready = []
        for server, requests in asking.items():
            replies = server.answer_all(list(requests.values()))
            ready += [(job, (reply,)) for job, reply in zip(requests, replies, strict=True)]
    return done
