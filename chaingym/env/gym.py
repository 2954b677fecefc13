"""The Gymnasium view of an episode."""

import copy
import logging
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import gymnasium
from gymnasium.envs.registration import EnvSpec

from chaingym.env.episode import Episode
from chaingym.env.options import DEFAULTS, Options
from chaingym.env.reading import quote, read_json
from chaingym.env.registry import load_task
from chaingym.env.sampling import Mix
from chaingym.env.seeds import TRAIN_SEEDS, draw_seed, read_seed, secret_or_default
from chaingym.env.sizes import require_small
from chaingym.env.spaces import Action, TextSpace, ToolCallSpace
from chaingym.env.task import Task
from chaingym.env.time_limit import time_limit_around
from chaingym.env.tools.tool import Failure, Reply, Tool
from chaingym.env.toolset import require_known, tool_schemas
from chaingym.errors import ToolError, Unsupported, UsageError

MAX_DRAWS = 100

_CHOICES = ("task", "tasks", "weights", "difficulty", "language", "network")

log = logging.getLogger(__name__)


class ChainEnv(gymnasium.Env[str, Action]):
    """One task, or a mix of them. An action is a tool call, and an observation is its reply.

    A `TimeLimit` around it lowers the episode's own step budget, so that the last step runs the oracle. Where there is
    no such wrapper, as in the native vector environment, `max_episode_steps` does the same.
    """

    def __init__(
        self,
        task: str | Mix,
        options: Options | None = None,
        render_mode: None = None,
        tasks: str | None = None,
        secret: str | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        if max_episode_steps == -1:  # Gymnasium's way to say that there is no limit
            max_episode_steps = None
        if max_episode_steps is not None and not (isinstance(max_episode_steps, int) and max_episode_steps > 0):
            raise UsageError(f"max_episode_steps must be a whole number above 0, not {max_episode_steps!r:.50}.")
        if isinstance(task, Mix) and secret not in (None, task.secret):
            raise UsageError("Give the secret to the mix, and not to its environment.")
        self.source = task if isinstance(task, Mix) else load_task(task, tasks)
        self.secret = task.secret if isinstance(task, Mix) else secret_or_default(secret)
        self.max_episode_steps = max_episode_steps
        self.options = Options.of(options, **settings)
        self.tools = tool_schemas(self._listed())  # After a `reset`, they are those of the episode.
        self.observation_space = TextSpace()
        self.action_space = ToolCallSpace()
        self.episode: Episode | None = None
        self._spec: EnvSpec | None = None
        self._choices: dict[str, Any] = {}  # the last options of `reset` that chose tasks, and what they came to
        self._chosen = self.source

    def _listed(self) -> dict[str, Tool]:
        """Return the tools that the task lists, or that any task of the mix does."""
        if isinstance(self.source, Mix):
            tasks, options = list(self.source.pool), self.options
        else:
            tasks, options = [self.source], self.options.for_track(self.source.track)
        require_known(options, {name: None for task in tasks for name in task.offered(DEFAULTS)})
        return {name: tool for task in tasks for name, tool in task.listed(options).items()}

    @property
    def spec(self) -> EnvSpec | None:
        """How Gymnasium made this environment, without the key that a fork's URL may hold."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec and spec.kwargs.get("fork_url"):  # Gymnasium prints and pickles its arguments
            spec.kwargs |= {"fork_url": self.options.fork_url, "fork_block": self.options.fork_block}
        self._spec = spec

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Start an episode. In a single task, `seed` is its own. In a mix, or with no `seed`, a hidden one is drawn.

        The `options` hold for this episode alone. `params` pins parameters, and `task` names the task to play. In a
        mix, `tasks`, `difficulty`, `language` and `network` replace the mix's own, and `weights` multiply them.
        """
        seed = None if seed is None else read_seed(seed)
        super().reset(seed=seed)
        source = self.choose(options)
        self.close()
        self.episode = episode = self._playable(source, seed, (options or {}).get("params"))
        episode.check_sandbox()
        self.tools = list(_schemas(episode.task, episode.options))
        return episode.prompt, {
            "task": episode.task.id,
            "seed": str(episode.seed),
            "wallet": episode.wallet,
            "params": episode.params,
            "request": episode.request,
            "rules": episode.rules,
        }

    def choose(self, options: Mapping[str, Any] | None) -> Task | Mix:
        """Return the task, or the mix, that a `reset` with these options plays. Raises `UsageError`."""
        if not options:
            return self.source
        if unknown := set(options) - {"params", *_CHOICES}:
            raise UsageError(
                f"Unknown options {sorted(unknown)}. `reset` takes {', '.join(_CHOICES)}. "
                'Parameters go in options={"params": {...}}.'
            )
        choices = {name: options[name] for name in _CHOICES if options.get(name) is not None}
        if choices != self._choices:  # Making a mix takes longer than a step.
            self._chosen = _narrowed(self.source, choices)
            self._choices = copy.deepcopy(choices)
        return self._chosen

    def tools_of(self, task: str) -> list[dict[str, Any]]:
        """Return the schemas of the tools that an episode of this task has here."""
        loaded = load_task(task)
        options = self._options_for(loaded).for_track(loaded.track)
        return list(_schemas(loaded, options))

    def _playable(self, source: Task | Mix, seed: int | None, params: Mapping[str, Any] | None) -> Episode:
        """If a drawn instance cannot be played, as on a fork that lacks its contract, name it and draw another."""
        is_drawn = seed is None or isinstance(source, Mix)
        for _ in range(MAX_DRAWS):
            task, seed = self._draw(source, seed)
            episode = Episode(task, seed, params, options=self._options_for(task))
            try:
                episode.set_up()
                return episode
            except Unsupported as error:
                episode.close()
                if not is_drawn:
                    raise
                log.warning("Left out: %s", error)
                seed, last = None, error
        raise Unsupported(f"None of {MAX_DRAWS} drawn instances could be played. The last: {last}")

    def _draw(self, source: Task | Mix, seed: int | None) -> tuple[Task, int]:
        index = int(self.np_random.integers(2**63)) if seed is None else seed
        if isinstance(source, Mix):
            return source.draw(index)
        if seed is None:
            return source, draw_seed(self.secret, TRAIN_SEEDS, source.id, index)
        return source, seed

    def _options_for(self, task: Task) -> Options:
        options = self.options
        if options.tools:  # Another task of the mix may have a tool that this one lacks.
            options = options.but(tools=[name for name in options.tools if name in task.offered(DEFAULTS)])
        limits = [limit for limit in (self.max_episode_steps, time_limit_around(self)) if limit]
        if limits:
            options = options.but(max_steps=min(options.max_steps or task.max_steps, *limits))
        return options

    def step(self, action: Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if episode is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        observation, reward, terminated, _, info = step_episode(episode, action)
        return observation, reward, terminated, len(episode.steps) == self.max_episode_steps, info

    def close(self) -> None:
        if self.episode:
            self.episode.close()
            self.episode = None


@lru_cache(maxsize=1024)
def _schemas(task: Task, options: Options) -> list[dict[str, Any]]:
    return tool_schemas(task.listed(options))


def _narrowed(source: Task | Mix, choices: Mapping[str, Any]) -> Task | Mix:
    """Apply the options of `reset` that choose tasks. A mix keeps its split, so a held-out task is refused."""
    changes = dict(choices)
    name = changes.pop("task", None)
    if name is not None and not isinstance(name, str):
        raise UsageError(f"`task` is one task's id, not {name!r:.50}. Several go in `tasks`.")
    if not isinstance(source, Mix):
        if changes:
            raise UsageError(f"`{min(changes)}` chooses among the tasks of a mix. Make chaingym/mixed-v0 to use it.")
        return source if name is None else load_task(name)
    if name is None:
        return source.but(**changes)
    task = load_task(name)  # It is played whatever the mix's filters and weights are.
    return Mix(tasks=task.id, **source.model_dump(include={"split", "split_by", "held_out", "secret"}))


def mixed_env(**arguments: Any) -> ChainEnv:
    """Make `chaingym/mixed-v0`, which takes the arguments of `Mix` and those of any environment."""
    mix = Mix(**{name: arguments.pop(name) for name in Mix.model_fields if name in arguments})
    return ChainEnv(mix, **arguments)


class ToolCall(NamedTuple):
    """An action, read as a tool's name and its arguments."""

    name: Any
    arguments: object = None
    fault: str | None = None  # why the action is no tool call


def read_action(action: object) -> ToolCall:
    """Read a tool call that is given as a dict or as its JSON text."""
    try:
        require_small(len(action) if isinstance(action, str) else 0)
        call = read_json(action) if isinstance(action, str) else action
    except ToolError as error:
        return ToolCall(None, fault=str(error))
    if isinstance(call, Mapping) and isinstance(call.get("function"), Mapping):
        call = call["function"]  # a chat API's envelope
    if not isinstance(call, Mapping) or "name" not in call or call.keys() - {"name", "arguments", "id", "type"}:
        return ToolCall(None, fault=f'An action is {{"name": TOOL, "arguments": {{...}}}}, not {quote(call)}.')
    return ToolCall(call["name"], call.get("arguments"))


def act(episode: Episode, action: object) -> Reply:
    """Take a step. A malformed action costs one too."""
    name, arguments, fault = read_action(action)
    if fault:
        return episode.spend(None, action, lambda: Failure(f"Error: {fault}"))
    return episode.call(name, arguments)


def step_episode(episode: Episode, action: object) -> tuple[str, float, bool, bool, dict[str, Any]]:
    """Take a step, and return what Gymnasium's `step` does. Only the step that ends the episode has a reward."""
    was_done = episode.done
    reply = act(episode, action)
    verdict = episode.verdict
    info: dict[str, Any] = {"ok": reply.ok}
    if verdict is None:
        return str(reply), 0.0, False, False, info
    info["task"] = episode.task.id
    info["outcome"] = verdict.outcome
    info["checks"] = [check._asdict() for check in verdict.checks]
    info["gas_used"] = verdict.gas_used
    if verdict.quantity:
        info["quantity"] = verdict.quantity._asdict()
    if episode.options.report_gas and verdict.reference_gas is not None:
        info["reference_gas"] = verdict.reference_gas
    return str(reply), 0.0 if was_done else verdict.reward, True, False, info
