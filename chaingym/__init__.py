"""A gym for agents that send blockchain transactions and write smart contracts.

Importing it registers each task with Gymnasium, as `chaingym/TASK-v0`. It starts nothing.
"""

import pkgutil
import warnings
from typing import TYPE_CHECKING, Any

from chaingym.env.registry import add_tasks, register, task_ids
from chaingym.env.verdict import Check, Quantity, Verdict
from chaingym.errors import InfrastructureError, UsageError

if TYPE_CHECKING:
    from chaingym.env.aio import AsyncChat, AsyncEpisode
    from chaingym.env.chat import Chat
    from chaingym.env.curriculum import Curriculum
    from chaingym.env.episode import Episode
    from chaingym.env.options import Options
    from chaingym.env.sampling import Mix
    from chaingym.env.vector.chat import VectorChat

__all__ = [
    "AsyncChat",
    "AsyncEpisode",
    "Chat",
    "Check",
    "Curriculum",
    "Episode",
    "InfrastructureError",
    "Mix",
    "Options",
    "Quantity",
    "UsageError",
    "VectorChat",
    "Verdict",
    "add_tasks",
    "task_ids",
]

_LAZY = {
    "AsyncChat": "aio",
    "AsyncEpisode": "aio",
    "Chat": "chat",
    "Curriculum": "curriculum",
    "Episode": "episode",
    "Mix": "sampling",
    "Options": "options",
    "VectorChat": "vector.chat",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return pkgutil.resolve_name(f"chaingym.env.{_LAZY[name]}:{name}")
    raise AttributeError(f"module 'chaingym' has no attribute {name!r}")


try:
    register()
except UsageError as _error:  # it is raised again when a task is asked for
    warnings.warn(f"No chaingym task is registered with Gymnasium. {_error}", stacklevel=2)
