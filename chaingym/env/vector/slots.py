"""One worker's share of a vector environment."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from chaingym.env.chain.batching import together
from chaingym.env.gym import ChainEnv, mixed_env, read_action
from chaingym.errors import InfrastructureError

Info = dict[str, Any]
Result = tuple[str, float, bool, Info]  # observation, reward, terminated, info

NOT_STARTED = "The episode could not be started. Any action moves on to the next."


def make_env(arguments: Mapping[str, Any]) -> ChainEnv:
    return ChainEnv(**arguments) if "task" in arguments else mixed_env(**arguments)


def unscored(cause: object) -> Result:
    return "The episode could not be scored.", float("nan"), True, {"outcome": "unscored", "cause": str(cause)}


def restarted(last: Result, first: Result) -> Result:
    """The end of one episode and the start of the next, as Gymnasium's same-step autoreset has them."""
    return first[0], last[1], True, last[3] | first[3] | {"final_obs": last[0], "final_info": last[3]}


class Slot:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.env = make_env(arguments)
        self._options: Info | None = None
        self._fault: object = "Its worker was lost."  # until the first reset

    def reset(self, seed: int | None, options: Info | None) -> Result:
        """Parameters that are pinned here stay pinned in the episodes that follow."""
        self._options, self._fault = options, None
        try:
            prompt, info = self.env.reset(seed=seed, options=options)
        except InfrastructureError as error:
            self._fault, prompt, info = str(error), NOT_STARTED, {}
        return prompt, 0.0, False, info

    def step(self, action: Any) -> Result:
        try:
            if self._fault:
                raise InfrastructureError(self._fault)
            observation, reward, terminated, _, info = self.env.step(action)
        except InfrastructureError as error:
            return unscored(error)
        return observation, reward, terminated, info

    def follow(self, last: Result) -> Result:
        return restarted(last, self.reset(None, self._options))

    def save(self) -> tuple[Any, ...]:
        """A value that pickles, from which a slot anywhere can go on."""
        return self.env.episode, self.env.np_random, self._options, self._fault

    def restore(self, saved: tuple[Any, ...]) -> None:
        self.env.episode, self.env.np_random, self._options, self._fault = saved

    def may_be_slow(self, action: Any) -> bool:
        episode = self.env.episode
        return episode is not None and episode.may_be_slow(read_action(action).name)


class Slots:
    def __init__(self, count: int, arguments: Mapping[str, Any]) -> None:
        self.slots = [Slot(arguments) for _ in range(count)]
        self._threads = ThreadPoolExecutor(count)

    def reset(self, seeds: Sequence[int | None], options: Info | None) -> list[Result]:
        return together([partial(slot.reset, seed, options) for slot, seed in zip(self.slots, seeds, strict=True)])

    def step(self, actions: Sequence[Any]) -> list[Result]:
        """Calls that wait for a sandbox get threads, and the rest share their requests to Anvil."""
        jobs: list[Callable[[], Result]] = [partial(s.step, a) for s, a in zip(self.slots, actions, strict=True)]
        slow = {
            index: self._threads.submit(job)
            for index, job in enumerate(jobs)
            if self.slots[index].may_be_slow(actions[index])
        }
        quick = iter(together([job for index, job in enumerate(jobs) if index not in slow]))
        results = [slow[index].result() if index in slow else next(quick) for index in range(len(jobs))]
        # All gradings and then all resets, which keeps each one's code in the processor's caches.
        pairs = zip(self.slots, results, strict=True)
        following = iter(together([partial(slot.follow, result) for slot, result in pairs if result[2]]))
        return [next(following) if result[2] else result for result in results]

    def close(self) -> None:
        for slot in self.slots:
            slot.env.close()
        self._threads.shutdown()
