"""The playing of one episode. A job pickles, so any thread, process or machine can play it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from chaingym.env.episode import Episode
from chaingym.env.options import DEFAULTS, Options
from chaingym.env.task import Params
from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.agent import Setup, Turn
from chaingym.harness_adapters.agents import find_agent
from chaingym.harness_adapters.setup import secrets_of
from chaingym.results.attempt import Attempt
from chaingym.results.config import AgentConfig
from chaingym.results.plan import TIME_LIMIT
from chaingym.results.record import OwnTools, Record, Try
from chaingym.results.usage import Usage

WIND_UP_SECONDS = 30.0  # how long past its deadline an agent has to hand in its usage

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """All that is needed to play one episode of a run."""

    setup: Setup
    config: AgentConfig
    task: str
    seed: int
    folder: Path  # where its record is written as it goes
    attempt: int = 1
    options: Options = DEFAULTS
    time_limit: float = TIME_LIMIT
    earlier: tuple[Try, ...] = ()
    params: Params = field(default_factory=dict)  # those that are pinned


def play(job: Job, agent: Callable[[Turn], Usage | None] | None = None) -> Record:
    """Play a job and return its record. If `agent` is given, it plays in place of the one that the job names."""
    own_tools: OwnTools = "unknown"
    if agent is None:
        named = find_agent(job.setup.name)(job.setup)
        agent, own_tools = named.play, named.own_tools
    episode = Episode(job.task, job.seed, job.params, options=job.options)
    attempt = Attempt(episode, job.config, job.folder, job.attempt, job.earlier, secrets_of(job.setup))
    attempt.own_tools = own_tools
    try:
        episode.check_sandbox()
        episode.set_up()  # so that it is not on the agent's clock
        attempt.begin()
    except InfrastructureError as error:
        with episode:
            return attempt.finish(error)
    except UsageError:
        episode.close()
        raise
    turn = Turn(attempt, job.time_limit)
    try:
        return _supervise(job, turn, agent)
    finally:
        turn.close()


def _supervise(job: Job, turn: Turn, agent: Callable[[Turn], Usage | None]) -> Record:
    stopped: Future[Exception | None] = Future()

    def work() -> None:
        try:
            turn.usage = agent(turn) or turn.usage
        except Exception as error:
            stopped.set_result(error)
        else:
            stopped.set_result(None)

    threading.Thread(target=work, daemon=True).start()
    while turn.seconds_left and not stopped.done():  # An agent may move its deadline back meanwhile.
        wait([stopped], turn.seconds_left)
    if not turn.seconds_left:
        turn.attempt.stop(timed_out=True)
        wait([stopped], WIND_UP_SECONDS)
    elif (error := stopped.result()) is None or isinstance(error, InfrastructureError):
        turn.attempt.stop(error)
    else:
        log.debug("The agent %s failed", job.setup.name, exc_info=error)
        cause = str(error) if isinstance(error, UsageError) else f"The agent {job.setup.name} failed: {error!r}"
        turn.attempt.stop(InfrastructureError(cause))
    return turn.attempt.account(turn.usage)
