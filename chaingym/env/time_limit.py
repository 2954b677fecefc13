"""Finds the limit of Gymnasium's `TimeLimit` wrappers, which `max_episode_steps` adds.

Such a wrapper cuts an episode off without telling the environment, so the oracle would never run. Gymnasium passes the
limit to no environment, and refuses a native vector environment to an id that registers a wrapper of its own. The
wrappers are therefore found among the callers of `reset`.
"""

import inspect
from typing import Any

import gymnasium
from gymnasium.wrappers import TimeLimit


class TurnWrapper(gymnasium.Wrapper[Any, Any, Any, Any]):
    """A wrapper whose one step may make several calls. A `TimeLimit` around it counts its steps, and not the calls."""


def time_limit_around(env: gymnasium.Env[Any, Any]) -> int | None:
    """Return after how many of its own steps `env` will be cut off, if ever. Call this from its `reset`."""
    limits = []
    frame = inspect.currentframe()
    while frame is not None:
        caller = frame.f_locals.get("self") if frame.f_code.co_name == "reset" else None
        if isinstance(caller, gymnasium.Wrapper) and caller is not env and caller.unwrapped is env.unwrapped:
            if isinstance(caller, TurnWrapper):
                break  # A limit further out counts that wrapper's steps, and not ours.
            if isinstance(caller, TimeLimit):
                limits.append(caller._max_episode_steps)
        frame = frame.f_back
    return min(limits, default=None)
