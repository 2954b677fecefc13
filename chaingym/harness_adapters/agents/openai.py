"""The tool loop, on any OpenAI-compatible endpoint."""

import os
from importlib import metadata
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlsplit

from chaingym.env.episode import Episode
from chaingym.env.toolset import tool_schemas
from chaingym.errors import UsageError
from chaingym.harness_adapters.agent import Agent, Setting, Turn
from chaingym.harness_adapters.agents._briefing import give_skill, paragraphs

SYSTEM_PROMPT = (
    "You work alone on one task, with the tools that you are given. Nobody will answer a question. A message with no "
    "tool call ends the episode, and is taken as your answer."
)


class OpenAI(Agent):
    """The agent `openai`, which offers a model all of the episode's tools."""

    harness = "tool-loop"
    takes: ClassVar[tuple[Setting, ...]] = ("effort", "skill", "system_prompt", "sampling", "endpoint", "api_key_env")
    needs = ("model",)

    def check(self) -> str:
        if not (self.setup.endpoint or self._key() or os.environ.get("OPENAI_BASE_URL")):
            raise UsageError(f"The agent {self.setup.name} needs --endpoint, or OPENAI_API_KEY for OpenAI's own.")
        if taken := self.setup.sampling.keys() & {"model", "messages", "input", "tools", "stream"}:
            raise UsageError(f"--sampling cannot set {min(taken)}.")
        return metadata.version("chaingym")

    def play(self, turn: Turn) -> None:
        import openai

        from chaingym.baselines.apis import ChatCompletions, Responses
        from chaingym.baselines.tool_loop import ToolLoop

        setup, episode = self.setup, turn.attempt.episode
        tools, manual = self._equip(episode)
        system = SYSTEM_PROMPT if setup.system_prompt is None else setup.system_prompt
        settings = {**setup.sampling, "model": setup.model}
        if setup.effort:
            settings["reasoning_effort"] = setup.effort
        url = urlsplit(setup.endpoint or "")
        path = url.path.rstrip("/")
        api = Responses if path.endswith(Responses.path) else ChatCompletions
        base = url._replace(path=path.removesuffix(api.path) or "/v1", query="")
        with openai.OpenAI(
            base_url=base.geturl() if setup.endpoint else None,
            api_key=self._key() or "none",
            default_query=dict(parse_qsl(url.query)),
        ) as client:
            loop = ToolLoop(client, api(settings, tools), turn)
            try:
                loop.play(turn.attempt, paragraphs(system, episode.rules, manual, give_skill(setup.skill, episode)))
            finally:
                turn.usage = loop.usage

    def _equip(self, episode: Episode) -> tuple[list[dict[str, Any]], str]:
        """Return the tools to offer, and what else the model must know of them."""
        return tool_schemas(episode.listed), ""

    def _key(self) -> str:
        """Return the API key. OpenAI's goes to another endpoint only if the user names it."""
        ours = urlsplit(self.setup.endpoint or "//api.openai.com").hostname == "api.openai.com"
        return os.environ.get(self.setup.api_key_env or ("OPENAI_API_KEY" if ours else ""), "").strip()


AGENT = OpenAI
