"""An attempt as an event loop sees it. Its work runs in a thread of its own, in the order of arrival."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TypeVar

import anyio

from chaingym.env.network import RpcAccess
from chaingym.env.tools.tool import Failure, Reply, Tool
from chaingym.errors import InfrastructureError, Unsupported, UsageError
from chaingym.results.attempt import Attempt

# Codex gives a server 10 seconds to start and 60 for a call. A first use, which installs programs, can take longer.
HANDSHAKE_SECONDS = 6.0
CALL_SECONDS = 45.0

_RULES = "This server holds one task. Solve it with these tools, then call `submit`."

T = TypeVar("T")

log = logging.getLogger(__name__)


async def apart(work: Callable[[], T]) -> T:
    """Run `work` in a thread that queues behind no other."""
    return await anyio.to_thread.run_sync(work, limiter=anyio.CapacityLimiter(1))


class Session:
    """Serves one attempt. It starts to install and set up what the task needs as soon as it is made."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.prompt: Future[str] = Future()
        self.rpc: RpcAccess | None = None  # set only where the episode is to have an RPC URL
        self.rpc_secret = secrets.token_urlsafe(32)
        self._created = self._used = time.monotonic()
        self._working = 0
        self._turn: anyio.CapacityLimiter | None = None
        threading.Thread(target=self._prepare, daemon=True).start()

    def _prepare(self) -> None:
        try:
            self.attempt.episode.task.install(self.attempt.episode.options)
            self.attempt.episode.check_sandbox()
            self.prompt.set_result(self.attempt.episode.prompt)
        except Exception as error:
            log.error("The task cannot be played: %s", error)
            self.prompt.set_exception(error)

    def tools(self) -> Mapping[str, Tool]:
        """Return the tools to list. The client may also call the episode's others."""
        return self.attempt.episode.listed

    async def ready(self, seconds: float) -> bool:
        """Wait up to `seconds` for the episode to be set up, and return whether it is."""
        with anyio.move_on_after(seconds):
            while not self.prompt.done():
                await anyio.sleep(0.01)
        return self.prompt.done()

    @property
    def busy(self) -> bool:
        """Whether a call is running or waiting for its turn."""
        return self._working > 0

    @property
    def idle_seconds(self) -> float:
        """How long it has been since the last call ended."""
        return 0.0 if self.busy or not self.prompt.done() else time.monotonic() - self._used

    async def run(self, work: Callable[[], T]) -> T:
        """Run `work` in its turn. If the request is cancelled, work that has started goes on."""
        self._turn = self._turn or anyio.CapacityLimiter(1)
        self._working += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._turn, abandon_on_cancel=True)
        finally:
            self._working -= 1
            self._used = time.monotonic()

    async def instructions(self) -> str:
        """Return what a client is told when it connects, which has the prompt if that is ready in time."""
        if not await self.ready(self._created + HANDSHAKE_SECONDS - time.monotonic()):
            return f"{_RULES} Call `get_task` first: it gives the goal."
        if error := self.prompt.exception():
            return f"This server's task cannot be played. Tell the user why: {error}"
        return f"{_RULES} `get_task` repeats the task in full.\n\n{self.prompt.result()}"

    async def call(self, name: str, arguments: object) -> Reply:
        """Use a tool. Every error becomes a reply that the agent can read."""

        def work() -> Reply:
            try:
                fault = self.prompt.exception(CALL_SECONDS)
                if isinstance(fault, InfrastructureError):  # The agent was told that the task cannot be played.
                    self.attempt.finish(fault)
                    raise fault
                return self.attempt.call(name, arguments)
            except TimeoutError:
                return Failure("The server is still installing its programs. Nothing was done. Make this call again.")
            except Unsupported as error:
                return Failure(f"The task is left out and not scored, through no fault of yours: {error}")
            except UsageError as error:
                return Failure(f"The server was started with a parameter that will not do: {error}")
            except InfrastructureError as error:
                return Failure(f"The episode is over and unscored, through no fault of yours: {error}")

        return await self.run(work)
