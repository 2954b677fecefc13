"""The tool loop with the shell as its only tool."""

from typing import Any

from chaingym.env.episode import Episode
from chaingym.env.sandbox.start import why_no_sandbox
from chaingym.env.tools.terminal import manual
from chaingym.env.toolset import tool_schemas
from chaingym.errors import UsageError
from chaingym.harness_adapters.agents.openai import OpenAI


class Terminal(OpenAI):
    """The agent `terminal`, which reaches the other tools by the shell's `tool` command."""

    harness = "terminal"

    def check(self) -> str:
        version = super().check()
        if cause := why_no_sandbox(None):
            raise UsageError(f"The agent terminal needs a sandbox, and this machine has none. {cause}")
        return version

    def _equip(self, episode: Episode) -> tuple[list[dict[str, Any]], str]:
        if not (shell := [schema for schema in tool_schemas(episode.tools) if schema["name"] == "shell"]):
            raise UsageError("The agent terminal needs the tool `shell`.")
        episode.terminal = True
        return shell, manual(episode)


AGENT = Terminal
