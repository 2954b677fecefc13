"""The native vector environment: a worker for each core, each with one Anvil and a share of the slots."""

import copy
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from chaingym.env.reading import quote
from chaingym.env.seeds import read_seed
from chaingym.env.vector.info import Info, batch_infos
from chaingym.env.vector.slots import NOT_STARTED, ChatTurn, Result, Start, make_env, not_started, restarted, unscored
from chaingym.env.vector.worker import ProcessWorker, Worker
from chaingym.errors import UsageError
from chaingym.toolchain.process import cores
from chaingym.toolchain.remote import Lost


class ChainVectorEnv(VectorEnv[tuple[str, ...], Any, Any]):
    """Plays `num_envs` episodes at once. One that ends is followed by the next in the same step."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012
    workers: Sequence[Worker] = ()  # Gymnasium closes an environment even if its constructor raised.

    def __init__(
        self,
        num_envs: int,
        workers: int | None = None,
        worker: Callable[[int, Mapping[str, Any]], Worker] = ProcessWorker,
        **arguments: Any,
    ) -> None:
        if num_envs < 1 or (workers is not None and workers < 1):
            raise UsageError("num_envs and workers must be at least 1.")
        single = make_env(arguments)
        self.num_envs, self.tools = num_envs, single.tools
        self._single = single  # It plays nothing, but reads options and lists tools as the slots do.
        self.single_observation_space, self.single_action_space = single.observation_space, single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        if url := single.options.fork_url:  # which does not pickle by itself
            arguments["fork_url"] = url.get_secret_value()
        arguments["secret"] = single.secret  # so that a worker on another machine draws the same seeds
        count = min(workers or cores(), num_envs)
        self.workers = [worker(len(range(index, num_envs, count)), arguments) for index in range(count)]
        self._options: list[Info | None] = [None] * num_envs  # of each slot's last `reset`, for its later episodes
        self._observations: list[str] = []  # empty until the first `reset`

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[tuple[str, ...], Info]:
        """Start new episodes. Slot i gets `seed + i`, or its own seed from a list.

        The `options` are those of a single environment, and hold for the slots' later episodes too. `task` may be a
        list with an entry for each slot, and `reset_mask` resets only the slots that it marks.
        """
        options = dict(options or {})  # a copy, since the wrappers around us read the mask afterwards
        mask = self._read_mask(options.pop("reset_mask", None))
        seeds = self._read_seeds(seed)
        super().reset(seed=seeds[0])
        each = self._read_options(options)
        starts = [Start(seeds[slot], each[slot]) if mask[slot] else None for slot in range(self.num_envs)]
        for worker, share in self._shares():
            worker.send("reset", starts[share])
        results = self._gather(lambda worker, share, _: self._revive(worker, starts[share]))
        self._observations = self._observations or [NOT_STARTED] * self.num_envs
        for index, result in enumerate(results):
            if result:
                self._observations[index], self._options[index] = result[0], each[index]
        return tuple(self._observations), batch_infos([result[4] if result else {} for result in results])

    def step(self, actions: Sequence[Any]) -> tuple[tuple[str, ...], Any, Any, Any, Info]:
        if not self._observations:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        actions = self._one_each(actions, "actions")
        for worker, share in self._shares():
            try:
                worker.send("step", actions[share], self._options[share])
            except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
                worker.send("step", list(map(_picklable, actions[share])), self._options[share])
        observations, rewards, terminated, truncated, infos = zip(*self._gather(self._abandon), strict=True)
        self._observations = list(observations)
        return observations, np.array(rewards), np.array(terminated), np.array(truncated), batch_infos(infos)

    def set_options(self, options: Info | None) -> None:
        """Use these options of `reset` for the episodes that start from now on. Those in play go on."""
        self._options = list(self._read_options(options or {}))

    def tools_of(self, task: str) -> list[dict[str, Any]]:
        """Return the schemas of the tools that an episode of this task has here."""
        return self._single.tools_of(task)

    def _read_options(self, given: Info) -> list[Info]:
        """Return each slot's options, or raise `UsageError` before any slot has changed."""
        options = copy.deepcopy(given)
        each = [options] * self.num_envs
        if isinstance(options.get("task"), list | tuple | np.ndarray):
            each = [options | {"task": task} for task in self._one_each(options["task"], "tasks")]
        for own in each:
            self._single.choose(own)
        return each

    def _read_seeds(self, given: Any) -> list[int | None]:
        if given is None:
            return [None] * self.num_envs
        if np.ndim(given) == 0:
            return [read_seed(given) + index for index in range(self.num_envs)]
        return [None if seed is None else read_seed(seed) for seed in self._one_each(given, "seeds")]

    def _read_mask(self, given: Any) -> list[bool]:
        if given is None:
            return [True] * self.num_envs
        mask = np.asarray(given)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise UsageError(f"reset_mask must be an array of {self.num_envs} booleans, one for each slot.")
        if not self._observations and not mask.all():
            raise gymnasium.error.ResetNeeded("Reset every slot before resetting only some.")
        return list(mask)

    def _one_each(self, values: Sequence[Any], noun: str) -> list[Any]:
        if len(values) != self.num_envs:
            raise UsageError(f"There are {self.num_envs} slots, but {len(values)} {noun} were given.")
        return list(values)

    def _shares(self) -> Iterator[tuple[Worker, slice]]:
        """Yield each worker with the slots that it holds."""
        first = 0
        for worker in self.workers:
            yield worker, slice(first, first + worker.count)
            first += worker.count

    def _gather(self, if_lost: Callable[[Worker, slice, Lost], Sequence[Any]]) -> list[Any]:
        """Collect the results. Every worker is heard before an error is raised, so none is left a reply behind."""
        results: list[Any] = []
        errors: list[Exception] = []
        for worker, share in self._shares():
            try:
                try:
                    results += worker.receive()
                except Lost as error:
                    results += if_lost(worker, share, error)
            except Exception as error:
                errors.append(error)
        if errors:
            raise errors[0]
        return results

    def _abandon(self, worker: Worker, share: slice, cause: Lost) -> list[Result]:
        """End a lost worker's episodes as unscored, and start their successors."""
        firsts = self._revive(worker, [Start(None, options) for options in self._options[share]])
        return [restarted(unscored(cause), first) for first in firsts]

    def _revive(self, worker: Worker, starts: Sequence[Start | None]) -> list[Any]:
        """Start a lost worker again. A slot that has no start has lost its episode, and its next step is unscored."""
        worker.send("reset", starts)
        try:
            return worker.receive()
        except Lost:
            return [None if start is None else not_started() for start in starts]

    def close_extras(self, **_: Any) -> None:
        for worker in self.workers:
            worker.close()


def _picklable(action: Any) -> Any:
    """An action that cannot reach a worker is malformed, and costs its own slot a step."""
    try:
        pickle.dumps(action)
    except Exception:
        if isinstance(action, ChatTurn):
            return ChatTurn({"tool_calls": [quote(action.message)]})
        return quote(action)
    return action
