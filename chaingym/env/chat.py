"""A model's whole turn as the action, in the chat format that inference servers speak."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, SupportsFloat

import gymnasium
from pydantic import BaseModel

from chaingym.env.episode import Episode
from chaingym.env.gym import ChainEnv, read_action
from chaingym.env.spaces import MessagesSpace
from chaingym.env.time_limit import TurnWrapper, time_limit_around
from chaingym.env.tools.control import MAX_ANSWER_CHARS
from chaingym.env.toolset import UNPARSED_CALL
from chaingym.errors import UsageError

Message = dict[str, Any]
Turn = tuple[list[Message], float, bool, bool, dict[str, Any]]  # replies, reward, terminated, truncated, info
StepFunction = Callable[[Any], tuple[str, SupportsFloat, bool, bool, dict[str, Any]]]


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
        parts = [part for part in content if isinstance(part, Mapping)]
        return "".join(text_of(part.get("text") or part.get("refusal")) for part in parts)
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def without_thinking(text: str) -> str:
    """Return what a model wrote after its `<think>` block, where it may only have talked about a call."""
    return text.rpartition("</think>")[2]


def closing_call(content: object) -> dict[str, Any]:
    """Return the `submit` call that a message with no tool call stands for. Its text is the answer."""
    text = text_of(content)[-MAX_ANSWER_CHARS:]
    return {"name": "submit", "arguments": {"answer": text} if text.strip() else {}}


def unparsed_call(content: object) -> dict[str, Any] | None:
    """If the text holds a call that the inference server left unparsed, return a call whose reply says so."""
    text = without_thinking(text_of(content))
    if UNPARSED_CALL not in text and "</tool_call>" not in text:
        return None
    return {"name": UNPARSED_CALL, "arguments": text[:MAX_ANSWER_CHARS]}


def read_message(given: object) -> Mapping[str, Any]:
    """Read an assistant message that is a dict, a client's object or only its content."""
    if isinstance(given, BaseModel):
        return given.model_dump()
    return given if isinstance(given, Mapping) else {"content": given}


def _calls_of(message: Mapping[str, Any]) -> Sequence[Any]:
    calls = message.get("tool_calls") or []
    return calls if isinstance(calls, list | tuple) else [calls]


def take_turn(step: StepFunction, given: object) -> Turn:
    """Make the calls of an assistant message with an environment's `step`, and return the messages that answer it."""
    message = read_message(given)
    calls = _calls_of(message)
    if not calls:
        unparsed = unparsed_call(message.get("content"))
        if unparsed is None:
            return end_turns(step, message.get("content"))
        error, reward, terminated, truncated, info = step(unparsed)
        # Servers refuse a tool message that answers no call, so this error comes from the user.
        return [{"role": "user", "content": error}], float(reward), terminated, truncated, info
    replies, total = [], 0.0
    for call in calls:
        observation, reward, terminated, truncated, info = step(call)
        reply = {"role": "tool", "content": observation}
        if isinstance(call, Mapping) and call.get("id"):
            reply["tool_call_id"] = call["id"]
        replies.append(reply)
        total += float(reward)
    return replies, total, terminated, truncated, info


def end_turns(step: StepFunction, answer: object = None) -> Turn:
    """Submit the episode as it stands, with an environment's `step`."""
    _, reward, terminated, truncated, info = step(closing_call(answer))
    return [], float(reward), terminated, truncated, info


def turn_may_be_slow(episode: Episode, given: object) -> bool:
    """Tell whether any call of this assistant message may wait for a sandbox or a compiler."""
    names = [read_action(call).name for call in _calls_of(read_message(given))]
    if not names or len(names) >= episode.steps_left:
        names.append("submit")
    return any(map(episode.may_be_slow, names))


class Chat(TurnWrapper):
    """Plays an environment in chat messages.

    `reset` returns the opening messages. `step` takes an assistant message, and returns a tool message for each call.
    A message with no call ends the episode. If its text has a `<tool_call>` tag, it gets an error and costs a step.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        if not isinstance(env.unwrapped, ChainEnv):
            raise UsageError("Chat wraps one chaingym environment. For a vector environment, use VectorChat.")
        super().__init__(env)
        self.observation_space = MessagesSpace()
        self._chain_env = env.unwrapped
        self._turns = 0
        self._max_turns: int | None = None

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools to offer the model. In a mix of tasks, read them after each `reset`."""
        return chat_tools(self._chain_env.tools)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[list[Message], dict[str, Any]]:
        _, info = self.env.reset(seed=seed, options=options)
        self._turns, self._max_turns = 0, time_limit_around(self)
        return opening_messages(info["request"], info["rules"]), info

    def step(self, action: Any) -> Turn:
        replies, reward, terminated, truncated, info = take_turn(self.env.step, action)
        self._turns += 1
        if self._turns == self._max_turns and not terminated:
            _, reward, terminated, truncated, info = self.end()
        return replies, reward, terminated, truncated, info

    def end(self, answer: object = None) -> Turn:
        """Grade the episode as it stands, as when the context is full."""
        return end_turns(self.env.step, answer)
