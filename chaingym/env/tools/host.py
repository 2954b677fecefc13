"""The part of an episode that the tools of every task work with."""

from collections.abc import Mapping
from typing import Protocol

from chaingym.env.options import Options
from chaingym.env.tools.tool import ShellAccess, Tool
from chaingym.env.verdict import Verdict
from chaingym.env.workspace import Workspace


class Host(Protocol):
    """An episode, as a tool sees it. `Episode` documents each member."""

    options: Options
    terminal: bool
    answer: str | None
    refused: tuple[str, ...]

    @property
    def prompt(self) -> str: ...

    @property
    def wallet(self) -> str: ...

    @property
    def steps_left(self) -> int: ...

    @property
    def tools(self) -> Mapping[str, Tool]: ...

    @property
    def workspace(self) -> Workspace: ...

    def run_tool(self, tool: Tool, arguments: object) -> str: ...

    def shell_access(self) -> ShellAccess: ...

    def grade(self) -> Verdict: ...
