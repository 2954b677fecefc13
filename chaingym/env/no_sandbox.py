"""What becomes of an episode on a machine that has no sandbox. It is settled before the agent starts."""

import logging
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from chaingym.env.options import Options
from chaingym.env.sandbox.start import why_no_sandbox
from chaingym.env.script import Script, ScriptError
from chaingym.env.tools import TOOLS
from chaingym.errors import InfrastructureError

if TYPE_CHECKING:
    from chaingym.env.episode import Episode

NO_SHELL = "There is no shell in this episode. Use the other tools."

log = logging.getLogger(__name__)


def playable_options(options: Options) -> Options:
    """Return these options, without the tool `shell` if this machine has no sandbox. The user is warned once."""
    cause = why_no_sandbox(options.sandbox)
    if not cause:
        return options
    _warn(cause)
    return options.but(tools=[name for name in options.tools or TOOLS if name != "shell"])


def require_playable(episode: "Episode") -> None:
    """Raise `InfrastructureError` if there is no sandbox, and the grader or the reference solution needs one."""
    instance = episode.instance
    cause = why_no_sandbox(episode.options.sandbox, instance.image)
    if cause and (instance.deliverables or instance.image or _reference_uses_shell(episode)):
        raise InfrastructureError(f"{episode.task.id} needs a sandbox, and this machine has none. {cause}")


def _reference_uses_shell(episode: "Episode") -> bool:
    with type(episode)(episode.task, episode.seed, episode.params, options=episode.options).rehearsal() as rehearsal:
        rehearsal.options = playable_options(rehearsal.options)
        with suppress(ScriptError):
            rehearsal.instance.solve(Script(rehearsal))
    return any(step.name == "shell" for step in rehearsal.steps)


@cache
def _warn(cause: str) -> None:
    log.warning("This machine has no sandbox, so agents get no shell, and tasks that need one are refused. %s", cause)
