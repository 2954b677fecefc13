"""The sandbox's `tool` command, by which an agent that has only the shell uses the other tools.

Like `cast send`, it is part of the shell's step. `submit` waits for the command's end, when its files are known.
"""

import re
from typing import Any

from chaingym.env.reading import quote
from chaingym.env.tools import control, files
from chaingym.env.tools.host import Host
from chaingym.env.tools.tool import Failure, Tool
from chaingym.errors import ToolError

MARK = b"tool\0"  # starts a body that is not JSON-RPC
ON_PATH = "PATH=$PATH:/run/supervisor/guest; "
MAX_CALLS = 50  # in one command


def _tools(episode: Host) -> dict[str, Tool]:
    return {name: tool for name, tool in episode.tools.items() if name != "shell" and tool not in files.TOOLS}


def manual(episode: Host) -> str:
    """Describe the `tool` command, and each tool that it reaches."""
    lines = [
        "In the shell, `tool NAME ARGUMENT=VALUE...` or `tool NAME 'JSON'` uses one of these. Lists and objects are "
        "JSON. `tool submit` takes effect when the command ends."
    ]
    for tool in _tools(episode).values():
        lines.append(f"\n{tool.name}: {tool.description}")
        for name, arg in tool.args.items():
            lines.append(f"  {name}{' (required)' * arg.required}: {arg.description}".removesuffix(": "))
    return "\n".join(lines)


class Terminal:
    """For one shell command."""

    def __init__(self, episode: Host) -> None:
        self._episode = episode
        self._calls = 0
        self._submitted: dict[str, Any] | None = None

    def answer(self, body: bytes) -> bytes:
        try:
            text = self._run(*body.decode(errors="replace").split("\0")[1:-1])
        except ToolError as error:
            text = Failure(f"Error: {error}")
        return f"{int(isinstance(text, Failure))}{text}".encode(errors="replace")

    def finish(self, text: str) -> str:
        """The command's reply, with the result if it submitted."""
        if self._submitted is None:
            return text
        return type(text)(f"{text}\n\n{control.submit.run(self._episode, **self._submitted)}")

    def _run(self, name: str = "help", *words: str) -> str:
        tools = _tools(self._episode)
        if {name, *words} & {"help", "-h", "--help"} and len(words) < 2:
            return manual(self._episode)
        if (tool := tools.get(name.strip().lower().replace("-", "_"))) is None:
            raise ToolError(f"There is no tool {quote(name)}. The tools are: {', '.join(tools)}.")
        if self._submitted is not None:
            raise ToolError("You have submitted. No more calls are taken.")
        self._calls += 1
        if self._calls > MAX_CALLS and tool is not control.submit:
            raise ToolError(f"One command may make {MAX_CALLS} calls.")
        arguments = _arguments(tool, words)
        if tool is not control.submit:
            return self._episode.run_tool(tool, arguments)
        self._submitted = tool.read(arguments)
        return "The episode will be graded when this command ends."


def _arguments(tool: Tool, words: tuple[str, ...]) -> object:
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        return words[0]
    arguments: dict[str, object] = {}
    rest = iter(words)
    for word in rest:
        if not (match := re.fullmatch(r"--([\w-]+)|(?:--)?([\w-]+)=(.*)", word, re.DOTALL)):
            raise ToolError(f"Write ARGUMENT=VALUE, not {quote(word)}. {tool.name} takes: {', '.join(tool.args)}.")
        name, value = (match[1] or match[2]).replace("-", "_"), next(rest, "") if match[1] else match[3]
        if name in arguments:
            raise ToolError(f"{quote(name)} is given twice.")
        arguments[name] = value  # The reader of a list or an object takes its JSON text.
    return arguments
