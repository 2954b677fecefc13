"""One worker's share of a vector environment."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from chaingym.env.batching import together
from chaingym.env.chat import take_turn, turn_may_be_slow
from chaingym.env.gym import ChainEnv, mixed_env, read_action
from chaingym.env.vector.info import Info
from chaingym.errors import InfrastructureError, Unsupported

Result = tuple[Any, float, bool, bool, Info]  # observation, reward, terminated, truncated, info

NOT_STARTED = "The episode could not be started. Any action moves on to the next."


class Start(NamedTuple):
    """How a slot is to be reset."""

    seed: int | None = None
    options: Info | None = None


class ChatTurn(NamedTuple):
    """An action that is a whole assistant message. Its observation is a list of messages."""

    message: Mapping[str, Any]


def make_env(arguments: Mapping[str, Any]) -> ChainEnv:
    """Make the environment of one slot: a single task if the arguments name one, and otherwise a mix."""
    return ChainEnv(**arguments) if "task" in arguments else mixed_env(**arguments)


def not_started() -> Result:
    """Return the first result of an episode that could not be set up."""
    return NOT_STARTED, 0.0, False, False, {}


def unscored(cause: object) -> Result:
    """Return the last result of an episode that could not be scored. Its reward is NaN."""
    info = {"outcome": "unscored", "cause": str(cause)}
    return "The episode could not be scored.", float("nan"), True, False, info


def restarted(last: Result, first: Result) -> Result:
    """Join the end of one episode to the start of the next, as Gymnasium's same-step autoreset does."""
    final_observation, reward, terminated, truncated, final_info = last
    observation, *_, info = first
    return observation, reward, terminated, truncated, {"final_obs": final_observation, "final_info": final_info} | info


class Slot:
    """One environment of the vector. It reports a fault of the machine as an unscored episode, and goes on."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.env = make_env(arguments)
        self._fault: object = "Its worker was lost."  # until the first reset

    def reset(self, start: Start | None) -> Result | None:
        """Start a new episode. With no `start`, keep the current one and return None."""
        return None if start is None else self._start(start)

    def step(self, action: Any) -> Result:
        """Take one action."""
        if self._fault:
            return unscored(self._fault)
        try:
            if isinstance(action, ChatTurn):
                return take_turn(self.env.step, action.message)
            return self.env.step(action)
        except InfrastructureError as error:
            return unscored(error)

    def follow(self, last: Result, options: Info | None) -> Result:
        """Start the next episode, and return its first result joined to the `last` one."""
        return restarted(last, self._start(Start(None, options)))

    def _start(self, start: Start) -> Result:
        self._fault = None
        try:
            prompt, info = self.env.reset(seed=start.seed, options=start.options)
        except InfrastructureError as error:
            self._fault = str(error)
            return not_started()
        except Unsupported as error:
            if start.seed is None:  # It has drawn many instances, so the next ones would be no better.
                raise
            self._fault = str(error)
            return not_started()
        return prompt, 0.0, False, False, info

    def save(self) -> tuple[Any, ...]:
        """Return a value that pickles, from which a slot in any process can go on."""
        return self.env.episode, self.env.np_random, self._fault

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Go on from what `save` returned."""
        self.env.episode, self.env.np_random, self._fault = saved

    def may_be_slow(self, action: Any) -> bool:
        """Tell whether this action may wait for a sandbox or a compiler."""
        episode = self.env.episode
        if episode is None:
            return False
        if isinstance(action, ChatTurn):
            return turn_may_be_slow(episode, action.message)
        return episode.may_be_slow(read_action(action).name)


class Slots:
    """The slots of one worker, which share their requests to its Anvil."""

    def __init__(self, count: int, arguments: Mapping[str, Any]) -> None:
        self.slots = [Slot(arguments) for _ in range(count)]
        self._threads = ThreadPoolExecutor(count)

    def reset(self, starts: Sequence[Start | None]) -> list[Result | None]:
        """Reset each slot that has a start."""
        return together([partial(slot.reset, start) for slot, start in zip(self.slots, starts, strict=True)])

    def step(self, actions: Sequence[Any], options: Sequence[Info | None]) -> list[Result]:
        """Calls that wait for a sandbox get threads, and the rest share their requests to Anvil.

        A slot whose episode ends is reset with its `options`.
        """
        jobs: list[Callable[[], Result]] = [partial(s.step, a) for s, a in zip(self.slots, actions, strict=True)]
        slow = {
            index: self._threads.submit(job)
            for index, job in enumerate(jobs)
            if self.slots[index].may_be_slow(actions[index])
        }
        quick = iter(together([job for index, job in enumerate(jobs) if index not in slow]))
        results = [slow[index].result() if index in slow else next(quick) for index in range(len(jobs))]
        # All gradings and then all resets, which keeps each one's code in the processor's caches.
        ended = [index for index, result in enumerate(results) if result[2]]
        following = together([partial(self.slots[index].follow, results[index], options[index]) for index in ended])
        for index, result in zip(ended, following, strict=True):
            results[index] = result
        return results

    def close(self) -> None:
        """Close every slot's episode."""
        for slot in self.slots:
            slot.env.close()
        self._threads.shutdown()
