"""Who played: a model, a harness, a skill and an effort together."""

import hashlib
import json

from pydantic import Field, JsonValue

from chaingym.results.files import Model
from chaingym.results.values import Text


class AgentConfig(Model):
    """Together the fields are a configuration's identity. None of them holds a secret."""

    name: Text  # the agent
    model: Text | None = None
    harness: Text | None = None
    harness_version: Text | None = None
    skill: Text | None = None  # its name
    skill_digest: str | None = None  # of its files
    effort: Text | None = None
    system_prompt: Text | None = None
    sampling: dict[str, JsonValue] = Field(default_factory=dict)  # only what was given
    endpoint: Text | None = None
    cmd: Text | None = None

    @property
    def id(self) -> str:
        """A digest of all the fields."""
        return digest(self.model_dump(mode="json"))

    def label(self, effort: str | None = None) -> str:
        """Return `model+skill@effort`. The `effort` that a harness reported stands in for one that was not set."""
        effort = self.effort or effort
        return (self.model or self.name) + (f"+{self.skill}" if self.skill else "") + (f"@{effort}" if effort else "")


MCP_AGENT = AgentConfig(name="mcp")  # a client of which no more is known


def digest(value: object) -> str:
    """Return a short hash of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
