"""The reference solution, played beside an episode and out of its agent's sight."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from chaingym.env.options import Options
from chaingym.env.script import Script, ScriptError
from chaingym.env.task import Params, Task

if TYPE_CHECKING:
    from chaingym.env.episode import Episode


class Cost(NamedTuple):
    """What a solution's transactions took in all."""

    gas: int
    fees: int  # in wei


class Reference:
    """It keeps what rebuilds the instance and not the episode, so a verdict that holds it stays small."""

    def __init__(self, task: Task | str, seed: int, params: Params, options: Options) -> None:
        self._task, self._seed, self._params, self._options = task, seed, params, options

    @classmethod
    def of(cls, episode: "Episode") -> "Reference":
        return cls(episode.task, episode.seed, episode.instance.params, episode.options)

    def play(self) -> "Episode":
        """A closed episode that the solution has played. Raises `ScriptError`."""
        from chaingym.env.episode import Episode

        with Episode(self._task, self._seed, self._params, options=self._options).rehearsal() as episode:
            episode.instance.solve(Script(episode))
            return episode

    @cached_property
    def cost(self) -> Cost | None:
        """None if the solution cannot be played, as pinned parameters or a fork's state may cause."""
        try:
            played = self.play()
        except ScriptError:
            return None
        return Cost(played.gas_used, played.fees_paid)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reference, (getattr(self._task, "id", self._task), self._seed, self._params, self._options)
