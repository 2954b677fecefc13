"""The connection to a Docker engine. Run as a program, this removes the containers of a process that has ended."""

import os
import sys
import time
import uuid
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import docker

OWNER = "chaingym.owner"
_SWEEPS = (0, 1, 4)  # seconds before each: a busy engine may still be making a container that was asked for


class Engine(NamedTuple):
    """A client of Docker's low-level API, for one process."""

    api: Any
    owner: str  # the label on this process's containers


def engine() -> Engine:
    """Connect to the engine that the `docker` command would use."""
    return _connect(os.getpid(), os.environ.get("DOCKER_HOST"))


@cache
def _connect(pid: int, host: str | None) -> Engine:
    from chaingym.toolchain.process import after_exit

    api, owner = docker.from_env(timeout=120).api, f"{pid}-{uuid.uuid4().hex[:12]}"
    # A container ends when its stdin closes, but not while it runs a command, nor before it has been started.
    after_exit([sys.executable, "-P", __file__, owner])
    return Engine(api, owner)


def remove(api: Any, container: str) -> None:
    """Kill and delete a container, if it is still there."""
    with suppress(OSError):  # it removed itself, or the engine is gone. The SDK's errors for requests are OSErrors.
        api.remove_container(container, force=True)


def _sweep(owner: str) -> None:
    api = docker.from_env().api
    for seconds in _SWEEPS:
        time.sleep(seconds)
        for container in api.containers(all=True, quiet=True, filters={"label": f"{OWNER}={owner}"}):
            remove(api, container["Id"])


if __name__ == "__main__":
    _sweep(sys.argv[1])
