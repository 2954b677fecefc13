"""The tools of a task that is played on Ethereum, and has none of its own."""

from chaingym.env.options import DEFAULTS
from chaingym.env.toolset import tool_schemas, tools_for
from chaingym.tasks.world import ethereum

TOOLS = tools_for(DEFAULTS, (ethereum(),))


def described(tool):
    """A tool's schema for a framework that needs a description of each argument."""
    return {"name": tool.name, "description": tool.description, "parameters": tool.schema(describe_all=True)}


def usual_schemas(options=DEFAULTS):
    return tool_schemas(tools_for(options, (ethereum(),)))
