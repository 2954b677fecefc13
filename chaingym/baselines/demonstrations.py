"""Rows for a trainer, and reference solutions as chat trajectories that a model could have written."""

import itertools
import logging
from collections.abc import Iterator
from random import Random
from typing import Any

from chaingym.baselines.learner import Learner
from chaingym.env.chat import Message, chat_tools, opening_messages
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.sampling import Mix
from chaingym.env.script import ScriptError, ToolScript
from chaingym.env.toolset import tool_schemas
from chaingym.errors import Unsupported, UsageError
from chaingym.tasks.usual_tools import require_usual_tools

ROW_VERSION = 2  # In version 1, `prompt` was one user message that also had the rules.
PATIENCE = 200  # draws in a row that give no row, before the mix is given up on

_log = logging.getLogger(__name__)


def rows(
    mix: Mix,
    options: Options,
    seed: int = 0,
    *,
    solutions: bool = False,
    mistakes: float = 0,
    usual_tools: bool = False,
) -> Iterator[dict[str, Any]]:
    """Draw rows without end. With `solutions` each has a conversation, and the share `mistakes` of those a failed call.

    An instance that cannot be played, as on a fork that lacks its contract, is logged and left out. So is one that
    `demonstrate` cannot play, which is logged once for each task. With `usual_tools`, so is a task
    that needs other tools.
    """
    misses = 0
    logged: set[str] = set()
    for index in itertools.count(seed << 32):
        task, episode_seed = mix.draw(index)
        try:
            if usual_tools:
                require_usual_tools(task, options)
            with Episode(task, episode_seed, options=options) as episode:
                row = _row(episode)
                if solutions:
                    with_mistake = Random(f"mistake {index}").random() < mistakes
                    row["messages"] = demonstrate(episode, with_mistake=with_mistake)
        except Unsupported as error:
            if str(error) not in logged:
                _log.warning("Left out: %s", error)
            logged.add(str(error))
            reason = f"None of {PATIENCE} drawn instances could be played. The last: {error}"
        except ScriptError as error:
            if task.id not in logged:
                _log.warning("Left out instances of %s: %.200s", task.id, error)
            logged.add(task.id)
            reason = "No reference solution in this mix can be played with these tools and this step budget."
        else:
            misses = 0
            yield row
            continue
        misses += 1
        if misses >= PATIENCE:
            raise UsageError(reason)


def _row(episode: Episode) -> dict[str, Any]:
    return {
        "version": ROW_VERSION,
        "task": episode.task.id,
        "seed": episode.seed,
        "prompt": opening_messages(episode.request, episode.rules),
        "tools": chat_tools(tool_schemas(episode.listed)),
    }


def demonstrate(episode: Episode, *, with_mistake: bool = False) -> list[Message]:
    """Play the reference solution as a model could have, and return the conversation.

    Raises `ScriptError` if it needs a tool that is off or more steps than there are, or uses a value that it can
    neither look up nor work out.
    """
    player = Learner(episode, with_mistake)
    player.read_the_workspace()
    episode.instance.solve(ToolScript(player))
    if not episode.done:
        player.call("submit", {})
    if episode.grade().outcome != "pass":
        raise ScriptError("The reference does not pass with these options.")
    # TRL and the agent CLIs play on after `submit`, until a turn has no call.
    return [*player.messages, {"role": "assistant", "content": ""}]
