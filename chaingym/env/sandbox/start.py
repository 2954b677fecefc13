"""Choosing a back end, and starting a sandbox on it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

from chaingym.env.sandbox.bubblewrap import Bubblewrap
from chaingym.env.sandbox.interface import Files, Limits, Toolchain, Unavailable
from chaingym.env.sandbox.supervised import Sandbox
from chaingym.errors import InfrastructureError, UsageError
from chaingym.toolchain.machine import is_linux

SANDBOX = "CHAINGYM_SANDBOX"
BACKENDS = ("bubblewrap", "docker")
_PAUSES = (0.1, 0.5)  # seconds before each further try

_chosen: ContextVar[tuple[str | None, str | None]] = ContextVar("sandbox", default=(None, None))


def read_backend(given: object, source: str = "The sandbox") -> str | None:
    """Return the back end that the user named, or None if the choice is left open. `source` is for the error."""
    name = "" if given is None else str(given).strip().strip("'\"").lower()
    if name and name not in BACKENDS:
        raise UsageError(f"{source} must be {' or '.join(BACKENDS)}, not {name[:50]!r}.")
    return name or None


def machine_backend() -> str | None:
    """Return the back end that CHAINGYM_SANDBOX names, if any."""
    return read_backend(os.environ.get(SANDBOX), SANDBOX)


@contextmanager
def sandboxes_on(backend: str | None, image: str | None = None) -> Iterator[None]:
    """Choose the back end and image of each sandbox that this thread starts within the block."""
    token = _chosen.set((backend, image))
    try:
        yield
    finally:
        _chosen.reset(token)


def start_sandbox(
    files: Files | None = None,
    toolchain: Toolchain = Toolchain(),  # noqa: B008
    limits: Limits = Limits(),  # noqa: B008
    backend: str | None = None,
) -> Sandbox:
    """Start a sandbox whose workspace holds `files`. Use it in a `with` block, or close it."""
    chosen, image = _chosen.get()
    backend = "docker" if image else read_backend(backend) or chosen or machine_backend()

    def attempt() -> Sandbox:
        sandbox = _start(backend, toolchain, limits, image)
        sandbox.write(files or {})
        return sandbox

    for seconds in _PAUSES:
        with suppress(InfrastructureError):
            return attempt()
        time.sleep(seconds)
    return attempt()


def why_no_sandbox(backend: str | None, image: str | None = None) -> str | None:
    """Return why this machine cannot run a sandbox, or None if it can. A process tries each back end once."""
    backend = "docker" if image else backend or machine_backend()
    return _try(backend, os.environ.get("DOCKER_HOST"))


@cache
def _try(backend: str | None, docker_host: str | None) -> str | None:
    try:
        with sandboxes_on(backend):
            start_sandbox().close()
    except Unavailable as error:
        return str(error)
    return None


def _start(backend: str | None, toolchain: Toolchain, limits: Limits, image: str | None) -> Sandbox:
    if backend == "docker" or not (backend or is_linux()):
        from chaingym.env.sandbox.container import Docker  # the SDK is slow to import

        return Docker(toolchain, limits, image)
    try:
        return Bubblewrap(toolchain, limits)
    except Unavailable as unavailable:
        if backend:
            raise
        try:
            return _start("docker", toolchain, limits, None)
        except InfrastructureError as error:
            raise type(error)(f"{unavailable}\nDocker was tried in its place. {error}") from error
