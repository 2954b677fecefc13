"""The two ends of the scale: an agent that solves every task, and one that solves none."""

import logging

from chaingym.env.script import ScriptError, ToolScript
from chaingym.networks.evm.bundle import reference_submission
from chaingym.results.attempt import Attempt

log = logging.getLogger(__name__)


def reference(attempt: Attempt) -> None:
    """Play the task's own solution. In bundle mode, submit the transactions that it makes in a rehearsal."""
    if attempt.episode.options.bundle:
        attempt.call("submit", reference_submission(attempt.episode))
        return
    try:
        attempt.episode.instance.solve(ToolScript(attempt))
    except ScriptError as error:
        log.warning("The reference solution of %s stopped: %.500r", attempt.episode.task.id, str(error))
    if not attempt.episode.done:
        attempt.call("submit")


def noop(attempt: Attempt) -> None:
    """Submit at once, without doing anything."""
    attempt.call("submit")
