"""An `environment_factory` for TRL's `GRPOTrainer`. It imports nothing of TRL, which only inspects its objects."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cache, partial, wraps
from inspect import Parameter, Signature
from itertools import islice
from types import GenericAlias
from typing import Any

from chaingym.baselines.demonstrations import rows
from chaingym.env.aio import AsyncEpisode
from chaingym.env.chat import Message, opening_messages, text_of
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.sampling import Mix
from chaingym.env.tools.tool import Tool
from chaingym.errors import InfrastructureError, Unsupported, UsageError
from chaingym.harness_adapters.rows import read_row
from chaingym.tasks.usual_tools import require_usual_tools, usual_tools

UNSCORED = "The environment failed, so the episode is over. It will not be scored."

Rewards = Callable[..., Sequence[float | None]]

_HINTS = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}
_log = logging.getLogger(__name__)


def environment_factory(options: Options | None = None, **settings: Any) -> Callable[[], "Environment"]:
    """Return a factory whose environments have these options. Each row of the dataset names its `task` and `seed`."""
    return partial(_create, Options.of(options, **settings))


def dataset_rows(
    mix: Mix, count: int, seed: int = 0, options: Options | None = None, **settings: Any
) -> list[dict[str, Any]]:
    """Draw rows for `Dataset.from_list`. Each has its opening messages, since `reset` cannot add a system message."""
    drawn = islice(rows(mix, Options.of(options, **settings), seed, usual_tools=True), count)
    return [{column: row[column] for column in ("task", "seed", "prompt")} for row in drawn]


def masked(reward_func: Rewards) -> Rewards:
    """Make a reward of your own None for an unscored rollout. TRL masks a rollout only if all its rewards are None."""

    @wraps(reward_func)
    def rewards(**batch: Any) -> list[float | None]:
        pairs = zip(batch["environments"], reward_func(**batch), strict=True)
        return [None if isinstance(e, Environment) and e.get_reward() is None else reward for e, reward in pairs]

    return rewards


class Environment:
    """Plays one rollout at a time. TRL offers the model every public method but these two, so all else is private."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._playing: AsyncEpisode | None = None
        self._reward: float | None = None

    def reset(self, /, **row: Any) -> str | None:
        """Start the row's episode. Return what the row's `prompt` lacks of it, for TRL to append."""
        self._end(None)
        asked = read_row(row)
        try:
            episode = Episode(asked.task, asked.seed, asked.params, options=self._options)
            require_usual_tools(episode.task, self._options)
            self._playing = AsyncEpisode(episode)
        except InfrastructureError as error:
            _log.warning("A rollout is unscored: %s", error)
            return None
        except Unsupported as error:  # TRL cannot drop a row, but it masks a rollout that has no reward.
            _log.warning("Left out: %s", error)
            return None
        return _lacking(row, episode)

    def get_reward(self) -> float | None:
        """Grade the episode as it stands, and close it, since TRL never will. None is `unscored`, which TRL masks."""
        if self._playing:
            try:
                self._end(self._playing.episode.grade().reward)
            except InfrastructureError as error:
                _log.warning("A rollout is unscored: %s", error)
                self._end(None)
        return self._reward

    def _end(self, reward: float | None) -> None:
        if self._playing:
            self._playing.episode.close()
        self._playing, self._reward = None, reward

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """TRL turns an exception into text and goes on, so a fault counts only when `grade` raises it again."""
        if self._playing is None:
            return UNSCORED
        try:
            return str(await self._playing.call(name, arguments))
        except InfrastructureError:
            return UNSCORED


def _create(options: Options) -> Environment:
    return _with_tools(options)(options)


@cache
def _with_tools(options: Options) -> type[Environment]:
    """Return a class with a method for each tool.

    It is cached, because TRL knows its rollouts by their exact class. TRL logs the reward under the class's name.
    """
    methods = {name: _method(tool) for name, tool in usual_tools(options).items()}
    return type("chaingym", (Environment,), methods)


def _method(tool: Tool) -> Callable[..., Awaitable[str]]:
    """TRL reads the schema from the signature and docstring. The episode is left to validate, as for any view."""

    async def method(self: Environment, /, **arguments: Any) -> str:  # async, so that a batch's calls run side by side
        return await self._call(tool.name, arguments)

    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    listed = tool.schema(describe_all=True)["properties"]
    method.__annotations__ = {name: _hint(schema) for name, schema in listed.items()}
    for name, schema in listed.items():
        default = Parameter.empty if tool.args[name].required else None
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=_hint(schema)))
    method.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    method.__name__ = method.__qualname__ = tool.name
    method.__doc__ = f"{tool.description}\n\nArgs:\n" + "".join(
        f"    {name}: {schema['description']}\n" for name, schema in listed.items()
    )
    return method


def _hint(schema: Mapping[str, Any]) -> object:
    return GenericAlias(list, _hint(schema["items"])) if schema["type"] == "array" else _HINTS[schema["type"]]


def _lacking(row: Mapping[str, Any], episode: Episode) -> str | None:
    """Return the paragraphs that the row's prompt lacks, so that the model reads all that it will be graded on."""
    prompt = row.get("prompt") or ""
    text = _text(prompt)
    # The factory's options may add to the rules, as when it has no shell. A row without those notes is not stale.
    current = episode.request in text and episode.instance.rules in text
    if prompt and row.get("version") and not current:
        if row["version"] == 1 and isinstance(prompt, list):
            _migrate(prompt, episode)
            return None
        raise UsageError(  # The model would read one goal and be graded on another.
            f"The row for {row['task']}, seed {row['seed']}, has another prompt than its episode. Write the "
            "dataset again with this chaingym and these options, or drop its `prompt` column."
        )
    rules = "".join(f"\n\n{paragraph}" for paragraph in episode.rules.split("\n\n") if paragraph not in text)
    if episode.request in text:
        return rules or None
    return episode.request + rules


def _migrate(prompt: list[Message], episode: Episode) -> None:
    """Give a row of version 1 today's words, in the list that TRL is about to render. Its system text is kept."""
    own = _text([message for message in prompt if message["role"] == "system"])
    prompt[:] = opening_messages(episode.request, "\n\n".join(filter(None, [episode.rules, own])))


def _text(prompt: str | Sequence[Message]) -> str:
    text = prompt if isinstance(prompt, str) else "".join(text_of(message.get("content")) for message in prompt)
    return text.replace("\r\n", "\n")
