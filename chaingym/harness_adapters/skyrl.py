"""An environment for SkyRL, whose models read and write plain text. Calls are JSON between `<tool_call>` tags."""

import json
import re
from collections.abc import Mapping
from typing import Any

import skyrl_gym
from omegaconf import OmegaConf
from skyrl_gym.envs.base_text_env import BaseTextEnv

from chaingym.env.chat import Chat, Message, Turn, opening_messages, without_thinking
from chaingym.env.gym import ChainEnv
from chaingym.env.options import Options
from chaingym.errors import InfrastructureError, Unsupported
from chaingym.harness_adapters.rows import read_row

_TOOL_MANUAL = """\
These are your tools:
<tools>
{tools}
</tools>
To call one, write:
<tool_call>
{{"name": TOOL, "arguments": {{...}}}}
</tool_call>
A message with no call ends the episode, and is taken as your answer."""

# The last tag may be missing, since a server that stops at it may leave it out.
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)


def register(id: str = "chaingym", **settings: Any) -> None:
    """Register the environment with SkyRL in this process. `settings` are the keywords of `ChaingymEnv`."""
    skyrl_gym.register(id, f"{__name__}:ChaingymEnv", settings)


class ChaingymEnv(BaseTextEnv):  # type: ignore[misc]
    """One rollout of the episode that a row names. `extras` is the row, and `settings` are any environment's options.

    `system_prompt` follows the rules and the tools. SkyRL cannot mask a rollout, so an unscored one raises, unless
    `unscored_reward` says what it is to get. The keys of `env_config` are options too.
    """

    def __init__(
        self,
        env_config: Mapping[str, Any] | None = None,
        extras: Mapping[str, Any] | None = None,
        system_prompt: str = "",
        unscored_reward: float | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        extras = extras or {}
        self.max_turns = extras.get("max_turns")
        self._row = read_row(extras)
        self._chat = Chat(ChainEnv(self._row.task, Options.of(**{**settings, **_plain(env_config)})))
        self._system_prompt = system_prompt
        self._unscored_reward = unscored_reward
        self._fault: Exception | None = None  # that kept the episode from starting
        self._outcome: str | None = None

    def init(self, prompt: list[Message]) -> tuple[list[Message], dict[str, Any]]:
        """Start the episode, and return its own opening messages in place of the row's, with the tools described."""
        try:
            _, info = self._chat.reset(seed=self._row.seed, options={"params": self._row.params})
        except (InfrastructureError, Unsupported) as error:
            if self._unscored_reward is None:
                raise
            self._fault = error
            return prompt, {}
        manual = _TOOL_MANUAL.format(tools="\n".join(map(json.dumps, self._chat.tools)))
        system = "\n\n".join(filter(None, [info["rules"], manual, self._system_prompt]))
        return opening_messages(info["request"], system), {}

    def step(self, action: str) -> dict[str, Any]:
        """Make the calls in the model's text. The last of SkyRL's `max_turns` grades the episode as it stands."""
        if self._fault:
            return self._unscored(self._fault)
        try:
            replies, reward, done, _, info = self._take_turn(without_thinking(action).strip())
        except InfrastructureError as error:
            if self._unscored_reward is None:
                raise
            return self._unscored(error)
        self._outcome = info.get("outcome")
        text = "\n".join(f"<tool_response>\n{reply['content']}\n</tool_response>" for reply in replies)
        observations = [] if done else [{"role": "user", "content": text}]
        return {"observations": observations, "reward": reward, "done": done, "metadata": info}

    def _take_turn(self, text: str) -> Turn:
        self.turns += 1
        replies, reward, done, truncated, info = self._chat.step({"content": text, "tool_calls": _CALL.findall(text)})
        if self.turns == self.max_turns and not done:
            return self._chat.end()
        return replies, reward, done, truncated, info

    def _unscored(self, cause: Exception) -> dict[str, Any]:
        self._outcome = "unscored"
        metadata = {"outcome": "unscored", "cause": str(cause)}
        return {"observations": [], "reward": self._unscored_reward, "done": True, "metadata": metadata}

    def get_metrics(self) -> dict[str, Any]:
        """Return what SkyRL averages over a batch. A rollout is `cut_off` if SkyRL stopped it before it was graded."""
        outcome = self._outcome
        return {"passed": outcome == "pass", "unscored": outcome == "unscored", "cut_off": outcome is None}

    def close(self) -> None:
        self._chat.close()


def _plain(config: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return SkyRL's configuration with plain lists in place of OmegaConf's."""
    return dict(OmegaConf.to_container(OmegaConf.create(config or {}), resolve=True))
