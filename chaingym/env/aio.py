"""Episodes for asyncio, where thousands of rollouts mostly wait on a model."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Self, TypeVar

from chaingym.env.chat import Turn, chat_tools, end_turns, opening_messages, read_message, take_turn, turn_may_be_slow
from chaingym.env.episode import Episode
from chaingym.env.gym import step_episode
from chaingym.env.task import Task
from chaingym.env.tools.tool import Reply
from chaingym.env.toolset import tool_schemas
from chaingym.env.verdict import Verdict

T = TypeVar("T")

# There are two pools, so that no number of shell commands and gradings holds up a transaction.
_quick = ThreadPoolExecutor(8, "chaingym-quick")
_slow = ThreadPoolExecutor(1024, "chaingym-slow")


class AsyncEpisode:
    """An `Episode` whose methods are awaited. An episode that is waiting holds no thread."""

    def __init__(self, episode: Episode) -> None:
        episode.check_sandbox()
        self.episode = episode
        self.prompt, self.wallet, self.params = episode.prompt, episode.wallet, episode.params
        self.request, self.rules = episode.request, episode.rules
        self._turn = asyncio.Lock()

    @classmethod
    async def open(
        cls, task: str | Task, seed: int | str = 0, params: Mapping[str, Any] | None = None, **options: Any
    ) -> Self:
        """Set up an episode without blocking the event loop. It takes the arguments of `Episode`."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_quick, lambda: cls(Episode(task, seed, params, **options)))

    @property
    def done(self) -> bool:
        """Whether the episode has been graded."""
        return self.episode.done

    async def call(self, name: str, arguments: object = None) -> Reply:
        """Use a tool, at the cost of a step."""
        return await self._in_turn(partial(self.episode.call, name, arguments), partial(self.episode.may_be_slow, name))

    async def grade(self) -> Verdict:
        """End the episode and return its verdict."""
        return await self._in_turn(self.episode.grade, partial(self.episode.may_be_slow, "submit"))

    async def branch(self) -> Self:
        """Return an independent episode that has this one's past."""
        return type(self)(await self._in_turn(self.episode.branch))

    async def close(self) -> None:
        """Stop the episode's sandbox, if it started one."""
        await self._in_turn(self.episode.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _in_turn(self, work: Callable[[], T], is_slow: Callable[[], bool] = lambda: False) -> T:
        """Work that has started cannot be cancelled, so it keeps the turn until it is done."""
        await self._turn.acquire()
        pool = _slow if is_slow() else _quick
        running = asyncio.get_running_loop().run_in_executor(pool, work)
        running.add_done_callback(lambda _: self._turn.release())
        return await asyncio.shield(running)


class AsyncChat(AsyncEpisode):
    """`Chat` for asyncio. Give the model `opening` and `tools`, and pass each of its messages to `step`."""

    def __init__(self, episode: Episode) -> None:
        super().__init__(episode)
        self.opening = opening_messages(self.request, self.rules)
        self._step = partial(step_episode, episode)

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The tools to offer the model."""
        return chat_tools(tool_schemas(self.episode.listed))

    async def step(self, message: object) -> Turn:
        """Play an assistant message. Return the replies, the reward, `terminated`, `truncated` and `info`."""
        message = read_message(message)
        is_slow = partial(turn_may_be_slow, self.episode, message)
        return await self._in_turn(partial(take_turn, self._step, message), is_slow)

    async def end(self, answer: object = None) -> Turn:
        """Grade the episode as it stands, as when the context is full."""
        return await self._in_turn(partial(end_turns, self._step, answer), partial(self.episode.may_be_slow, "submit"))
