"""What becomes of an episode on a machine that has no sandbox. It is settled before the agent starts."""

import logging
from collections.abc import Iterable
from functools import cache

from chaingym.env.options import Options
from chaingym.env.sandbox.start import why_no_sandbox

NO_SHELL = "There is no shell in this episode. Use the other tools."

log = logging.getLogger(__name__)


def playable_options(options: Options, offered: Iterable[str]) -> Options:
    """Return these options, without the tool `shell` if this machine has no sandbox. The user is warned once."""
    cause = why_no_sandbox(options.sandbox)
    if not cause:
        return options
    _warn(cause)
    return options.but(tools=[name for name in options.tools or offered if name != "shell"])


@cache
def _warn(cause: str) -> None:
    log.warning(
        "This machine has no sandbox, so agents get no shell, and tasks that need one are refused. Docker would add "
        "the shell, the code tasks, and the quizzes and onchain tasks that are solved in a shell. %s",
        cause,
    )
