"""The agents that `chaingym run` knows by name.

An agent is one file here that sets `AGENT` to a subclass of `Agent`: `claude_code.py` is `--agent claude-code`. A file
or folder whose name starts with `_` is no agent.
"""

import importlib
import pkgutil

from chaingym.errors import UsageError
from chaingym.harness_adapters.agent import Agent


def agent_names() -> list[str]:
    """Return the names that `--agent` takes."""
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


def find_agent(name: str) -> type[Agent]:
    """Return the class of a named agent. Raises `UsageError` if there is none."""
    if name not in agent_names():
        raise UsageError(f"There is no agent {name!r}. The agents are: {', '.join(agent_names())}.")
    agent: type[Agent] = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").AGENT
    return agent
