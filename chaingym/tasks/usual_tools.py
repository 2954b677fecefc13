"""The tools of most tasks, for a framework that offers one set to all of its rollouts."""

from collections.abc import Mapping

from chaingym.env.options import Options
from chaingym.env.task import Task
from chaingym.env.tools.tool import Tool
from chaingym.env.toolset import tools_for
from chaingym.errors import Unsupported
from chaingym.tasks.world import ethereum


def usual_tools(options: Options) -> Mapping[str, Tool]:
    """Return the tools of a task that is played on Ethereum alone, and has none of its own."""
    return tools_for(options, (ethereum(),))


def require_usual_tools(task: Task, options: Options) -> None:
    """Raise `Unsupported` if a task needs a tool or an argument that those lack, so that it is not given a 0."""
    if task.network == "solana":  # Even its shell is described otherwise.
        raise Unsupported(f"{task.id} needs Solana's tools, and all rollouts here have Ethereum's.")
    usual = usual_tools(options)
    for name, tool in task.offered(options).items():
        if name not in usual or not tool.args.keys() <= usual[name].args.keys():
            raise Unsupported(f"{task.id} needs its own tool {name}, and all rollouts here have the same tools.")
