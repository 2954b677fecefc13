"""A scripted agent. Reference solutions get one of these and not the episode, so they can use only the tools."""

from collections.abc import Callable
from typing import Any, Protocol

from chaingym.env.tools.tool import Reply


class Player(Protocol):
    """An episode, or a view of one."""

    @property
    def wallet(self) -> str: ...

    def call(self, name: str, arguments: object = None) -> Reply: ...


class ScriptError(Exception):
    """A call that the script counted on failed."""


class ToolScript:
    """Calls an episode's tools. A network's own script adds shorthands for its tools."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.attempt: Callable[[str, dict[str, Any]], Reply] = player.call  # a call that may fail
        self.answer: str | None = None  # what the script means to submit, once all of its moves are made
        self.refused: list[str] = []  # the evidence that it means to submit with that

    def use(self, tool: str, **arguments: Any) -> Reply:
        """Call a tool, and return its reply. Raises `ScriptError` if the call fails."""
        reply = self.attempt(tool, arguments)
        if not reply.ok:
            raise ScriptError(f"{tool} {arguments}: {reply}")
        return reply
