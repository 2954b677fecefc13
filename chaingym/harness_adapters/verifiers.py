"""A taskset for verifiers.

One tool server serves all of a worker's rollouts and keeps none. Each episode travels in its rollout's state, which
the agent can neither read nor write, so nothing leaks when a rollout is dropped, and one that never submits is graded.
"""

import asyncio
import base64
import json
import pickle
from collections.abc import Iterator
from itertools import islice
from typing import Any, Self, cast
from weakref import WeakValueDictionary

import verifiers.v1 as vf
from mcp import types
from pydantic import NonNegativeInt, PositiveInt
from pydantic_core import from_json, to_json
from verifiers.v1.harnesses.null.harness import NullHarness
from verifiers.v1.utils.loaders import harness_class

from chaingym.baselines.demonstrations import rows
from chaingym.env.aio import AsyncEpisode
from chaingym.env.chat import closing_call
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.sampling import Mix
from chaingym.env.tools.tool import Failure, Reply
from chaingym.errors import InfrastructureError, UsageError
from chaingym.results.record import Verdict
from chaingym.tasks.usual_tools import usual_tools
from chaingym.tool_server.server import listed, result_of


class ChaingymState(vf.State):  # type: ignore[misc]
    """A rollout's state, which carries its episode from one call to the next."""

    episode: str = ""  # pickled
    done: bool = False
    fault: str | None = None  # why it is unscored

    def keep(self, episode: Episode) -> None:
        """Store the episode as it now stands."""
        self.episode, self.done = base64.b64encode(pickle.dumps(episode)).decode(), episode.done

    async def resume(self) -> AsyncEpisode:
        """Rebuild the stored episode. Raises `InfrastructureError` if it is unscored."""
        if self.fault:
            raise InfrastructureError(self.fault)
        return await asyncio.to_thread(lambda: AsyncEpisode(pickle.loads(base64.b64decode(self.episode))))


class ChaingymToolsConfig(vf.SharedToolsetConfig):  # type: ignore[misc]
    """The episode options that decide which tools the server lists."""

    options: dict[str, Any] = {}  # noqa: RUF012


class ChaingymTools(vf.Toolset[ChaingymToolsConfig, ChaingymState]):  # type: ignore[misc]
    """The tool server that all of a worker's rollouts share."""

    TOOL_PREFIX = None

    def register(self, mcp: Any) -> None:
        """Replace the server's own handlers, whose validator would drop a misspelt argument."""
        turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

        async def list_tools() -> list[types.Tool]:
            return list(map(listed, usual_tools(Options.of(**self.config.options)).values()))

        async def call_tool(name: str, arguments: object, _: object = None) -> types.CallToolResult:
            # In turn, because the last write of a state wins. As text, which pickles however deeply it is nested.
            async with turns.setdefault(self._state_channel(), asyncio.Lock()):
                return result_of(await self._with_state(self._call)(name, json.dumps(arguments)))

        mcp.list_tools, mcp.call_tool = list_tools, call_tool

    async def _call(self, name: str, arguments: str) -> Reply:
        state: ChaingymState = self.state
        try:
            async with await state.resume() as playing:
                reply = await playing.call(name, arguments)
                await asyncio.to_thread(state.keep, playing.episode)
                return reply
        except Exception as error:  # the server would show it to the model as text, and the rollout would score 0
            state.fault, state.done = str(error) or repr(error), True
            return Failure("The episode is over and unscored, through no fault of yours.")


def _sendable(arguments: str) -> bool:
    """Tell whether MCP can carry these arguments: it fails on a lone surrogate, deep nesting or too many bytes."""
    try:
        data = to_json([[[[json.loads(arguments)]]]])  # as deep as in a request
        from_json(data)
    except json.JSONDecodeError:
        return True  # the harness answers this itself
    except (ValueError, RuntimeError):
        return False
    return len(data) < 4_000_000


class ChaingymData(vf.TaskData):  # type: ignore[misc]
    """One row of the taskset, which names an episode."""

    task: str
    seed: int
    rules: str | None = None
    options: dict[str, Any]


class ChaingymTask(vf.Task[ChaingymData, ChaingymState]):  # type: ignore[misc]
    """Sets up, stops and scores one rollout."""

    def with_data(self, **update: Any) -> Self:
        """A user's system prompt goes after the rules, and not in their place, since the oracle judges by them."""
        rules, given = self.data.rules, update.get("system_prompt")
        if rules and given is not None and rules not in given:
            update["system_prompt"] = f"{rules}\n\n{given}"
        return cast(Self, super().with_data(**update))

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        harness = trace.agent.config.harness
        if runtime.type == "subprocess" and harness and harness_class(harness.id).EXECUTES_CODE:
            raise UsageError(
                f"The {harness.id} harness would run the model's commands on this machine, where they can read the "
                "hidden tests. Give it a container runtime, or use the taskset's own harness."
            )
        async with await AsyncEpisode.open(self.data.task, self.data.seed, **self.data.options) as playing:
            trace.state.keep(playing.episode)

    @vf.stop  # type: ignore[untyped-decorator]
    async def episode_over(self, trace: vf.Trace) -> bool:
        """Stop the rollout once its episode has been graded."""
        return bool(trace.state.done)

    @vf.stop  # type: ignore[untyped-decorator]
    async def unsendable_call(self, response: vf.Response) -> bool:
        """Stop at a call that would crash the harness, since the model would otherwise escape its reward of 0."""
        return not all(_sendable(call.arguments) for call in response.message.tool_calls or ())

    @vf.reward  # type: ignore[untyped-decorator]
    async def oracle(self, trace: vf.Trace) -> float:
        """Grade the episode. Raises if it is `unscored`, so that the trace has an error and no reward."""
        async with await trace.state.resume() as playing:
            said = trace.assistant_messages
            if not playing.done and said and not said[-1].tool_calls:
                await playing.call(**closing_call(trace.last_reply))
            verdict = await playing.grade()
        trace.info["verdict"] = (await asyncio.to_thread(Verdict.of, verdict)).model_dump(mode="json")
        return float(verdict.reward)


class ChaingymConfig(vf.TasksetConfig):  # type: ignore[misc]
    """Which episodes the taskset draws, and how many."""

    mix: dict[str, Any] = {}  # noqa: RUF012
    """The arguments of `chaingym.Mix`."""
    options: dict[str, Any] = {}  # noqa: RUF012
    """The options of any environment."""
    rows: PositiveInt = 1000
    seed: NonNegativeInt = 0
    """Another seed draws other rows."""


class ChaingymTaskset(vf.Taskset[ChaingymTask, ChaingymConfig]):  # type: ignore[misc]
    """Draws episodes from a mix of tasks."""

    def load(self) -> Iterator[ChaingymTask]:
        config = self.config
        drawn = rows(Mix(**config.mix), Options.of(**config.options), config.seed, usual_tools=True)
        for index, row in enumerate(islice(drawn, config.rows)):
            task, seed = row["task"], row["seed"]
            opening = {message["role"]: message["content"] for message in row["prompt"]}
            data = ChaingymData(
                id=f"{task}-{index}",
                name=task,
                prompt=opening["user"],
                system_prompt=opening.get("system"),
                rules=opening.get("system"),
                task=task,
                seed=seed,
                options=config.options,
            )
            yield ChaingymTask(data, config.task)

    @classmethod
    def toolsets(cls, config: ChaingymConfig) -> list[ChaingymTools]:
        return [ChaingymTools(ChaingymToolsConfig(options=config.options))]


class ChaingymHarnessConfig(vf.HarnessConfig):  # type: ignore[misc]
    """The settings of the default harness."""

    tool_timeout: float = 1800  # longer than any command or grading, since a call that times out is sent again


class ChaingymHarness(NullHarness, vf.Harness[ChaingymHarnessConfig]):  # type: ignore[misc]
    """The plain tool loop, as this taskset's default. That of verifiers gives the model a shell outside the sandbox."""


if __name__ == "__main__":
    ChaingymTools.run()
