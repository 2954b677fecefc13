"""An episode that is being recorded. The run loop and the MCP server both play through this."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from chaingym.env.episode import Episode
from chaingym.env.tools.tool import Failure, Reply
from chaingym.errors import InfrastructureError
from chaingym.results.config import AgentConfig
from chaingym.results.folder import claim, record_path
from chaingym.results.partial import PartialRecord
from chaingym.results.record import PARTIAL, UNFINISHED, OwnTools, Record, Try, Verdict
from chaingym.results.usage import Usage

GRACE_SECONDS = 1.0  # clients kill a server soon after they leave, so a command may not hold up the record


class Attempt:
    """It takes its number in `folder` at its first call, and keeps a partial record there until it has ended.

    So a process that is killed outright loses no finished step, and its attempt still counts. A run gives
    it its `number`, its `earlier` tries, and the `secrets` to keep out of its record.
    """

    def __init__(
        self,
        episode: Episode,
        agent: AgentConfig,
        folder: Path,
        number: int | None = None,
        earlier: tuple[Try, ...] = (),
        secrets: Sequence[str] = (),
    ) -> None:
        self.episode = episode
        self.agent = agent
        self.folder = folder
        self.record: Record | None = None
        self.own_tools: OwnTools = "unknown"  # only whoever starts the agent can know that they are off
        self.listed = False  # whether an MCP client has asked for its tools
        self.sync: Callable[[], None] = lambda: None  # brings the workspace and an agent's own copy of it into step
        self._number = 0
        self._partial: PartialRecord | None = None
        self._given_number, self._earlier, self._secrets = number, earlier, secrets
        self._started = datetime.now(UTC)
        self._closing = self._closed = self._timed_out = False
        self._lock = threading.RLock()

    @property
    def wallet(self) -> str:
        """The agent's address."""
        return self.episode.wallet

    @property
    def path(self) -> Path | None:
        """Where the finished record is, or None until there is one."""
        return record_path(self.folder, self.record) if self.record else None

    def call(self, name: str, arguments: object = None) -> Reply:
        """Use a tool, as `Episode.call` does. The record is written before the last reply is returned."""
        return self._step(lambda: self.episode.call(name, arguments))

    def spend(self, name: object, arguments: object, action: Callable[[], str]) -> Reply:
        """Take a step that is no tool's, as `Episode.spend` does, and record it."""
        return self._step(lambda: self.episode.spend(name, arguments, action))

    def _step(self, take: Callable[[], Reply]) -> Reply:
        with self._lock:
            if self.record:
                return take()
            if self._closing:
                return Failure("The episode has been closed. No more calls are taken.")
            self.begin()
            try:
                self.sync()
                reply = take()
                self.sync()
            except InfrastructureError as error:
                self.finish(error)
                raise
            if self.episode.done:
                self.finish()
            elif self._partial:
                self._partial.update(self._snapshot)
            return reply

    def finish(self, fault: InfrastructureError | None = None) -> Record:
        """Grade and record the episode, once, after any call in flight. A `fault` of ours leaves it unscored."""
        with self._lock:
            if self.record is None:
                self.begin()
                try:
                    self.sync()
                    record = self._snapshot(Verdict.unscored(fault) if fault else Verdict.of(self.episode.grade()))
                except InfrastructureError as error:
                    record = self._snapshot(Verdict.unscored(error))
                path = record_path(self.folder, record)
                record.write(path)
                path.with_suffix(PARTIAL).unlink(missing_ok=True)
                self.record = record
            return self.record

    def stop(self, fault: InfrastructureError | None = None, *, timed_out: bool = False) -> Record:
        """Finish now. A shell command that is still running is stopped."""
        with self._seized():
            self._timed_out = timed_out
            return self.finish(fault)

    def account(self, usage: Usage | None) -> Record:
        """Add the agent's usage, which is known only once it has stopped, to the finished record."""
        with self._lock:
            record = self.finish()
            if usage:
                self.record = record = record.model_copy(update={"usage": usage}).without(self._secrets)
                record.write(record_path(self.folder, record))
            return record

    def close(self) -> Record | None:
        """Finish if a tool was called, and free the episode. A shell command that is still running is stopped."""
        with self._seized():
            try:
                return self.finish() if self._number and not self._closed else self.record
            finally:
                self._closed = True
                self.episode.close()

    @contextmanager
    def _seized(self) -> Iterator[None]:
        self._closing = True
        while not self._lock.acquire(timeout=GRACE_SECONDS):
            self.episode.interrupt()
        try:
            yield
        finally:
            self._lock.release()

    def begin(self) -> None:
        """Take the attempt's number. From here on the attempt counts, even if no tool is called."""
        with self._lock:
            if not self._number:
                claimed = claim(self.folder, self._snapshot(), self._given_number)
                path = record_path(self.folder, claimed).with_suffix(PARTIAL)
                self._number, self._partial = claimed.attempt, PartialRecord(path, self.episode, self._secrets)

    def _snapshot(self, verdict: Verdict = UNFINISHED) -> Record:
        record = Record.of(self.episode, verdict, self.agent, self._number or 1, self._started)
        circumstances = {"timed_out": self._timed_out, "earlier": self._earlier, "own_tools": self.own_tools}
        return record.model_copy(update=circumstances).without(self._secrets)
