"""What all stored moves have in common, and the two kinds that belong to no one kind of chain."""

from abc import abstractmethod
from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import Field, JsonValue

from chaingym.env.episode import Episode
from chaingym.env.reading import quote
from chaingym.errors import ToolError
from chaingym.networks.evm.rules import MAX_WAIT_SECONDS
from chaingym.results.files import Model

ETHEREUM = "ethereum"  # The first release had no other network, and its records name none.


class Refused(Exception):
    """The record does not say what playing it again gives."""


def require_same(what: str, recorded: object, replayed: object) -> None:
    """Raise `Refused` unless the two values are equal."""
    if recorded != replayed:
        raise Refused(f"{what} is {recorded!r:.200} in the record, but {replayed!r:.200} here.")


class StoredMove(Model):
    """Something that an agent did, which replay does again."""

    def require_equal(self, replayed: Self) -> None:
        """Raise `Refused` unless replay made this same move, with the same result."""
        for field, recorded in self:
            require_same(f"Its `{field}`", recorded, getattr(replayed, field))


class NetworkMove(StoredMove):
    """A move on one of the episode's networks."""

    network: str = ETHEREUM

    @abstractmethod
    def redo(self, network: Any) -> None:
        """Make the move again. Raises `Refused` or `ToolError` if the agent could not have made it."""


class Wait(NetworkMove):
    """A move of the chain's clock."""

    kind: Literal["wait"] = "wait"
    seconds: int = Field(ge=1, le=MAX_WAIT_SECONDS)

    def redo(self, network: Any) -> None:
        network.wait(self.seconds)


class OwnToolCall(StoredMove):
    """A call of one of the task's own tools. The moves that the tool made on a network follow it in the record."""

    kind: Literal["tool"] = "tool"
    tool: str
    arguments: JsonValue

    def redo(self, episode: Episode) -> None:
        """Call the tool again. It may fail, as it may have when the agent called it."""
        offered = [tool for tool in episode.task.tools if tool.name == self.tool and not tool.read_only]
        if not offered:
            raise Refused(f"The task has no tool {quote(self.tool)} of its own that changes anything.")
        with suppress(ToolError):
            episode.run_tool(offered[0], self.arguments)
