"""A chat in each slot of the native vector environment."""

from collections.abc import Sequence
from typing import Any

from gymnasium.vector import VectorEnv, VectorWrapper
from gymnasium.vector.utils import batch_space

from chaingym.env.chat import Message, chat_tools, opening_messages, read_message
from chaingym.env.spaces import MessagesSpace
from chaingym.env.vector import ChainVectorEnv
from chaingym.env.vector.info import Info
from chaingym.env.vector.slots import ChatTurn
from chaingym.errors import UsageError

Observations = tuple[list[Message], ...]


class VectorChat(VectorWrapper):
    """`Chat` for a vector environment: `step` takes an assistant message for each slot.

    A slot's observation is a list of the messages that are new. When it has `terminated`, they open its next episode,
    and the last replies are in `info["final_obs"]`. Slot i's model is to be offered `tools[i]`.
    """

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        if not isinstance(env.unwrapped, ChainVectorEnv):
            raise UsageError(
                "VectorChat wraps chaingym's native vector environment. In any other, use wrappers=[Chat]."
            )
        super().__init__(env)
        self.single_observation_space = MessagesSpace()
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)
        self._native = env.unwrapped
        self.tools = [chat_tools(self._native.tools)] * env.num_envs
        self._observations: list[list[Message]] = [[] for _ in range(env.num_envs)]

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Observations, Info]:
        mask = (options or {}).get("reset_mask")
        observations, info = self.env.reset(seed=seed, options=options)
        for slot in range(self.num_envs):
            if mask is None or mask[slot]:
                self._open(slot, observations[slot], info)
        return tuple(self._observations), info

    def step(self, actions: Sequence[Any]) -> tuple[Observations, Any, Any, Any, Info]:
        turns = [ChatTurn(read_message(action)) for action in actions]
        observations, rewards, terminated, truncated, info = self.env.step(turns)
        for slot, observation in enumerate(observations):
            if not terminated[slot]:
                self._observations[slot] = observation
                continue
            self._open(slot, observation, info)
            if isinstance(info["final_obs"][slot], str):  # An unscored episode has a notice in place of replies.
                info["final_obs"][slot] = []
        return tuple(self._observations), rewards, terminated, truncated, info

    def _open(self, slot: int, prompt: str, info: Info) -> None:
        """Set a slot's messages and tools for its new episode. One that could not be started has only a notice."""
        if "task" in info and info["_task"][slot]:
            self._observations[slot] = opening_messages(info["request"][slot], info["rules"][slot])
            self.tools[slot] = chat_tools(self._native.tools_of(info["task"][slot]))
        else:
            self._observations[slot] = opening_messages(prompt, "")
