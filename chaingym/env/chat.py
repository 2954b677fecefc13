"""A model's whole turn as the action, in the chat format that inference servers speak."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
from pydantic import BaseModel

from chaingym.env.gym import ChainEnv
from chaingym.env.spaces import MessagesSpace
from chaingym.env.time_limit import TurnWrapper, time_limit_around
from chaingym.env.tools.control import MAX_ANSWER_CHARS

Message = dict[str, Any]
Turn = tuple[list[Message], float, bool, bool, dict[str, Any]]


def chat_tools(schemas: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Wrap tool schemas in the form that a chat request's `tools` has."""
    return [{"type": "function", "function": schema} for schema in schemas]


def opening_messages(request: str, rules: str) -> list[Message]:
    """Put the standing rules, if the task has any, in a system message, and the request in the user's."""
    messages = [{"role": "user", "content": request}]
    if rules:
        messages.insert(0, {"role": "system", "content": rules})
    return messages


def text_of(content: object) -> str:
    """Return the text of a message's content, which may be a string, a list of parts or nothing."""
    if isinstance(content, list):
        return "".join(
            text_of(part.get("text") or part.get("refusal")) for part in content if isinstance(part, Mapping)
        )
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def closing_call(content: object) -> dict[str, Any]:
    """Return the `submit` call that a message with no tool call stands for. Its text is the answer."""
    text = text_of(content)[-MAX_ANSWER_CHARS:]
    return {"name": "submit", "arguments": {"answer": text} if text.strip() else {}}


class Chat(TurnWrapper):
    """`reset` gives the opening messages. `step` takes an assistant message, and gives a tool message for each call."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        super().__init__(env)
        assert isinstance(env.unwrapped, ChainEnv)
        self.tools = chat_tools(env.unwrapped.tools)
        self.observation_space = MessagesSpace()
        self._turns = 0
        self._max_turns: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[list[Message], dict[str, Any]]:
        _, info = self.env.reset(seed=seed, options=options)
        self._turns, self._max_turns = 0, time_limit_around(self)
        return opening_messages(info["request"], info["rules"]), info

    def step(self, action: Any) -> Turn:
        message = action.model_dump() if isinstance(action, BaseModel) else action
        message = message if isinstance(message, Mapping) else {"content": message}
        if not (calls := message.get("tool_calls")):
            return self.end(message.get("content"))
        replies, total = [], 0.0
        for call in calls if isinstance(calls, list | tuple) else [calls]:
            observation, reward, terminated, truncated, info = self.env.step(call)
            id = call.get("id") if isinstance(call, Mapping) else None
            replies.append({"role": "tool", "content": observation} | ({"tool_call_id": id} if id else {}))
            total += float(reward)
        self._turns += 1
        if self._turns == self._max_turns and not terminated:
            _, total, terminated, truncated, info = self.end()
        return replies, total, terminated, truncated, info

    def end(self, answer: object = None) -> Turn:
        """Grade the episode as it stands, as when the context is full."""
        _, reward, terminated, truncated, info = self.env.step(closing_call(answer))
        return [], float(reward), terminated, truncated, info
