"""A whole run behind one MCP server, for an agent that scores itself. `get_task` begins each episode."""

import threading
from collections.abc import Mapping
from pathlib import Path
from queue import SimpleQueue

from chaingym.env.episode import Episode
from chaingym.env.tools.tool import Failure, Reply, Tool
from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.agent import Turn
from chaingym.harness_adapters.job import Job, play
from chaingym.harness_adapters.run import Runner
from chaingym.results.attempt import Attempt
from chaingym.results.folder import CARD
from chaingym.results.record import Record
from chaingym.tool_server.session import Session

_RULES = (
    "This server holds a series of separate tasks. Call `get_task` to begin one, solve it with these tools, and call "
    "`submit`. Then call `get_task` for the next, until it says that the run is over."
)
_NEXT = "Call `get_task` for the next task."


class Sitting(Session):
    """An MCP session that hands out a run's episodes one after another."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(_Relay(runner))

    def tools(self) -> Mapping[str, Tool]:
        """List them all, since a client asks once for all of the run's tasks."""
        return self.attempt.episode.tools

    async def instructions(self) -> str:
        return _RULES


class _Relay(Attempt):
    """Passes calls on to the episode in play. Its own episode only says which tools there are."""

    def __init__(self, runner: Runner) -> None:
        plan = runner.plan
        super().__init__(Episode(next(iter(plan.tasks)), options=plan.options), plan.agent, runner.folder)
        self._runner = runner
        self._turn: Turn | None = None
        self._wanted, self._ended = threading.Event(), threading.Event()
        self._offers: SimpleQueue[Turn | None] = SimpleQueue()
        self._summary = ""
        self._loop = threading.Thread(target=self._run, daemon=True)
        self._loop.start()

    @property
    def path(self) -> Path | None:
        return self._turn.attempt.path if self._turn else None

    def call(self, name: str, arguments: object = None) -> Reply:
        if self._turn is None or self._turn.over:
            if name != "get_task":  # so a call that was meant for the last task never lands in the next
                return Failure(f"No task is open: the last one, if any, was submitted or ran out of time. {_NEXT}")
            if not self._summary:
                self._ended.set()
                self._wanted.set()
                self._turn = self._offers.get() or self._turn
            if self._turn is None or self._turn.over:
                return Reply(self._summary or _NEXT)
        turn = self._turn
        try:
            reply = turn.attempt.call(name, arguments)
        except InfrastructureError as error:
            reply = Failure(f"This task is unscored, through no fault of yours: {error}")
        if not turn.over:
            return reply
        self._ended.set()
        return type(reply)(f"{reply}\n\n{_NEXT}")

    def close(self) -> Record | None:
        """An open episode is graded as it stands, so that leaving is no way to another try."""
        record = self._turn.attempt.close() if self._turn else None
        self._runner.write_card()
        return record

    def _run(self) -> None:
        runner = self._runner
        try:
            runner.run([self._worker])
            total = runner.write_card().total
        except (InfrastructureError, UsageError) as error:
            self._summary = f"The run is over, because it failed: {error}"
        else:
            unscored = ""
            if total.unscored:
                unscored = f" {total.unscored} are unscored: start this server again to play them."
            card = runner.folder.absolute() / CARD
            self._summary = f"The run is over. {total.passed} of {total.total} passed.{unscored} The card is {card}"
        finally:
            self._offers.put(None)

    def _worker(self, job: Job) -> Record:
        self._wanted.wait()  # no episode counts, and no clock runs, until it is asked for
        return play(job, self._host)

    def _host(self, turn: Turn) -> None:
        self._wanted.clear()
        self._ended.clear()
        self._offers.put(turn)
        self._ended.wait(turn.seconds_left)
