"""A task and a scorer for Inspect."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, execute_tools
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolError, ToolParams

from chaingym.env.aio import AsyncEpisode
from chaingym.env.chat import closing_call, opening_messages, unparsed_call
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.registry import select
from chaingym.env.seeds import TEST_SEEDS, draw_seeds, read_seed, secret_or_default
from chaingym.env.tools.tool import Failure, Reply, Tool
from chaingym.errors import InfrastructureError, Unsupported, UsageError
from chaingym.results.record import Verdict

_MESSAGES = {"system": ChatMessageSystem, "user": ChatMessageUser}
_log = logging.getLogger(__name__)

# By the sample's uuid, from its setup to its cleanup. An error stands for an episode that did not open.
_live: dict[str, AsyncEpisode | InfrastructureError] = {}


@task  # type: ignore[untyped-decorator]
def episodes(
    tasks: str | Sequence[str] = "execute",
    seeds: int | Sequence[int] = 1,
    options: dict[str, Any] | None = None,
    secret: str | None = None,
) -> Task:
    """Make a sample for each task and seed.

    `tasks` has ids and tracks, and `seeds` says how many to draw, or lists them. An instance that cannot be played, as
    on a fork that lacks its contract, gets no sample. The task's metadata has the reason under `left_out`.
    """
    settled = Options.of(**options or {})
    names = tasks.split(",") if isinstance(tasks, str) else tasks
    samples = []
    left_out: dict[str, str] = {}
    for chosen in select(name for name in names if name.strip()):
        for number, seed in _numbered(seeds, chosen.id, secret).items():
            try:
                with Episode(chosen, seed, options=settled) as episode:
                    samples.append(_sample(episode, number))
            except Unsupported as error:
                _log.warning("Left out: %s", error)
                left_out[f"{chosen.id}-{number}"] = str(error)
    if left_out and not samples:
        raise UsageError(f"None of these tasks can be played. The first: {next(iter(left_out.values()))}")
    if not samples:
        raise UsageError("Name at least one task and one seed.")
    return Task(
        samples,
        setup=open_episode(options),
        solver=tool_loop(),
        scorer=oracle(),
        cleanup=close_episode,
        metadata={"left_out": left_out},
    )


def _numbered(seeds: int | Sequence[int], task: str, secret: str | None) -> dict[int, int]:
    """Return the seeds by the number in their sample's id: a drawn seed's place from 0, or a listed seed itself."""
    if isinstance(seeds, int):
        return dict(enumerate(draw_seeds(secret_or_default(secret), TEST_SEEDS, task, seeds)))
    return {seed: seed for seed in map(read_seed, seeds)}


def _sample(episode: Episode, number: int) -> Sample:
    task, opening = episode.task, opening_messages(episode.request, episode.rules)
    messages = [_MESSAGES[message["role"]](content=message["content"]) for message in opening]
    facts = {"task": task.id, "seed": episode.seed, "track": task.track, "difficulty": task.difficulty}
    return Sample(messages, id=f"{task.id}-{number}", metadata=facts)


@solver  # type: ignore[untyped-decorator]
def open_episode(options: dict[str, Any] | None = None) -> Solver:
    """Start the episode that the sample's metadata names, and offer its tools."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        try:
            playing = await AsyncEpisode.open(state.metadata["task"], state.metadata["seed"], **options or {})
        except InfrastructureError as error:
            _live[state.uuid], state.completed = error, True
        except Unsupported as error:  # A dataset of the user's own may hold one.
            _live[state.uuid], state.completed = InfrastructureError(f"Left out: {error}"), True
        else:
            _live[state.uuid] = playing
            state.tools = [_defined(tool, state).as_tool() for tool in playing.episode.listed.values()]
        return state

    return solve


@solver  # type: ignore[untyped-decorator]
def tool_loop() -> Solver:
    """Play until the episode ends or the model calls no tool. The episode validates the calls, and Inspect does not."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = _playing(state).episode
        unchecked = [_defined(tool, state, checked=False) for tool in episode.tools.values()]
        for _ in range(episode.max_steps):  # a call that Inspect cannot parse reaches no tool, and costs no step
            state = await generate(state, tool_calls="none")
            message = state.output.message
            unparsed = unparsed_call(message.text)
            if state.completed or not (message.tool_calls or unparsed):
                break
            if unparsed and not message.tool_calls:
                state.messages.append(ChatMessageUser(content=str(await _call(state, **unparsed))))
            else:
                state.messages.extend((await execute_tools(state.messages, unchecked)).messages)
            if state.completed:
                break
        return state

    return solve


@scorer(metrics=[mean(), stderr()])  # type: ignore[untyped-decorator]
def oracle() -> Scorer:
    """Grade the episode as it stands. A last message with no tool call is its answer."""

    async def score(state: TaskState, target: Target) -> Score:
        try:
            playing, last = _playing(state), state.messages[-1]
            if not playing.done and last.role == "assistant" and not last.tool_calls:
                await playing.call(**closing_call(last.text))
            verdict = await asyncio.to_thread(Verdict.of, await playing.grade())
        except InfrastructureError as error:
            return Score.unscored(explanation=str(error), metadata=Verdict.unscored(error).model_dump(mode="json"))
        return Score(
            value=verdict.reward,
            answer=playing.episode.answer,
            explanation="\n".join(f"{check.name}: {check.detail}" for check in verdict.checks if not check.passed),
            metadata=verdict.model_dump(mode="json"),
        )

    return score


async def close_episode(state: TaskState) -> None:
    """Stop the sample's shell command, if one is running, and close its episode."""
    if isinstance(playing := _live.pop(state.uuid, None), AsyncEpisode):
        playing.episode.interrupt()
        await playing.close()


def _playing(state: TaskState) -> AsyncEpisode:
    if (playing := _live.get(state.uuid)) is None:
        raise UsageError("This sample has no open episode. It needs `open_episode`, and is scored in the same run.")
    if isinstance(playing, InfrastructureError):
        raise playing
    return playing


async def _call(state: TaskState, name: str, arguments: object) -> Reply:
    """Take a step, and complete the sample if its episode is over."""
    playing = _playing(state)
    try:
        reply = await playing.call(name, arguments)
    except InfrastructureError:  # Grading raises it again.
        state.completed = True
        return Failure("The episode is over and unscored, through no fault of yours.")
    if playing.done:
        state.completed = True
    return reply


def _defined(tool: Tool, state: TaskState, *, checked: bool = True) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        reply = await _call(state, tool.name, kwargs)
        if not reply.ok:
            raise ToolError(str(reply))
        return str(reply)

    parameters = ToolParams.model_validate(
        tool.schema(describe_all=True) if checked else {"additionalProperties": True}
    )
    return ToolDef(execute, tool.name, tool.description, parameters, max_output=0)  # the episode cuts its own replies
