"""What an agent is given, and what it gives back."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import JsonValue

from chaingym.results.attempt import Attempt
from chaingym.results.config import digest
from chaingym.results.record import OwnTools
from chaingym.results.usage import Usage
from chaingym.toolchain.process import scratch

if TYPE_CHECKING:
    from chaingym.tool_server.http import HttpServer, Ticket

Setting = Literal["model", "effort", "skill", "system_prompt", "sampling", "endpoint", "api_key_env", "cmd"]
SKILL_FILE = "SKILL.md"

_starting = threading.Lock()


@dataclass(frozen=True)
class Skill:
    """A folder of instructions for an agent. It is read once, so every episode of a run gets the same files."""

    name: str
    files: Mapping[str, bytes]  # by relative path. SKILL.md is always there

    @property
    def text(self) -> str:
        """The text of its SKILL.md."""
        return self.files[SKILL_FILE].decode()

    @property
    def digest(self) -> str:
        """A hash of all its files, which records store."""
        return digest({path: data.hex() for path, data in self.files.items()})


@dataclass(frozen=True)
class Setup:
    """The flags of `chaingym run`, as the user gave them. Their `AgentConfig`, which is stored, lacks the secrets."""

    name: str
    model: str | None = None
    effort: str | None = None
    skill: Skill | None = None
    system_prompt: str | None = None
    sampling: Mapping[str, JsonValue] = field(default_factory=dict)  # temperature, top_p, max_tokens and so on
    endpoint: str | None = field(default=None, repr=False)
    api_key_env: str | None = None  # the variable that holds the key
    cmd: str | None = field(default=None, repr=False)


class Turn:
    """One agent's time with one episode. At the deadline it is graded as it stands, and further calls are refused."""

    def __init__(self, attempt: Attempt, seconds: float) -> None:
        self.attempt = attempt
        self.deadline = time.monotonic() + seconds  # add to it the time that a provider's failures take
        self.usage: Usage | None = None  # set it as you go, and it is kept even if `play` raises
        self._ticket: Ticket | None = None

    @property
    def seconds_left(self) -> float:
        """The time until the deadline, which is never negative."""
        return max(0.0, self.deadline - time.monotonic())

    @property
    def over(self) -> bool:
        """Whether the episode has ended or its time is up."""
        return self.attempt.record is not None or not self.seconds_left

    def serve(self) -> "Ticket":
        """Put the episode on the MCP server that this process's episodes share, and return its `url` and `token`."""
        with _starting:
            self._ticket = self._ticket or _server().add(self.attempt)
        return self._ticket

    def close(self) -> None:
        """Take the episode off the server, and close it."""
        if self._ticket:
            _server().sessions.close(self._ticket.id)
        self.attempt.close()


@cache
def _server() -> "HttpServer":
    from chaingym.tool_server.http import HttpServer

    return HttpServer(scratch(), idle_seconds=float("inf")).__enter__()


class Agent(ABC):
    """Plays episodes for `chaingym run`. A new one is made for each episode, so making one must be cheap."""

    harness: ClassVar[str]
    takes: ClassVar[tuple[Setting, ...]] = ()  # any other is refused, since it would be recorded and have no effect
    needs: ClassVar[tuple[Setting, ...]] = ()
    own_tools: ClassVar[OwnTools] = "off"  # "unknown" if it may keep a shell, files or the web of its own
    scripted: ClassVar[bool] = False  # it waits for no model, so it gets a process for each core in place of threads

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def check(self) -> str | None:
        """Return the harness's version, or raise `UsageError` if this setup cannot work. It runs once, before a run."""
        return None

    @abstractmethod
    def play(self, turn: Turn) -> Usage | None:
        """Return when the agent has stopped, or soon after `turn.deadline`. The episode is then graded as it stands.

        Raise `InfrastructureError(cause)` to leave it `unscored`: for a missing login or a quota wall, and never for
        what the model chose to do. An episode that has been graded stays so.
        """
