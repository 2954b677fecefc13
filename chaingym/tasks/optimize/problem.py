"""An instance of the `optimize` track, whose valid results are scored against the best known solution."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from chaingym.authoring.draw import Draw
from chaingym.env.episode import Episode
from chaingym.env.network import NetworkSpec
from chaingym.env.script import ScriptError, ToolScript
from chaingym.env.task import Difficulty, Instance
from chaingym.env.verdict import Check, Quantity
from chaingym.errors import InfrastructureError
from chaingym.tasks.fingerprint import fingerprint
from chaingym.tasks.world import SCRATCH_CHAIN
from chaingym.toolchain.cache import cached, key_of


class Evaluation(NamedTuple):
    """Whether a result is valid, and its measured quantity, which counts only if every check passed."""

    checks: Sequence[Check]
    value: float = 0


class Problem(Instance):
    """A problem that a seed draws. Its `solve` is the best known solution, and must give the same result every time."""

    quantity: ClassVar[str]  # what is measured, with its unit
    lower_is_better: ClassVar[bool]
    sizes: ClassVar[range]  # what the parameter `size` may be
    default_size: ClassVar[int]
    difficulty: ClassVar[Difficulty] = "hard"
    max_steps: ClassVar[int] = 100
    networks: ClassVar[tuple[NetworkSpec, ...]] = (SCRATCH_CHAIN,)

    rules = (
        "A wrong or unsafe result earns 0. A valid one earns more the better its score is: 0.8 for equalling the "
        "best known solution, more for beating it, 0.6 for 5% short, and little for far short. Call `submit` when done."
    )

    def __init__(self, draw: Draw) -> None:
        """Draw the parameters. This must be quick, so leave the problem's data to a cached property."""
        self.size = draw.value("size", self.default_size, self._read_size, int)

    def _read_size(self, given: object) -> int:
        text = str(given).strip()
        if not text.isdecimal() or int(text) not in self.sizes:
            raise ValueError(f"it must be a whole number from {self.sizes[0]} to {self.sizes[-1]}.")
        return int(text)

    @abstractmethod
    def evaluate(self, episode: Episode) -> Evaluation:
        """Check the agent's result and measure it. Doing nothing must fail a check."""

    def judge(self, episode: Episode) -> Iterator[Check | Quantity]:
        checks, value = self.evaluate(episode)
        yield from checks
        if all(check.passed for check in checks):
            best = value if episode.is_rehearsal else best_known(episode)
            yield Quantity(self.quantity, float(value), float(best), self.lower_is_better)


def best_known(episode: Episode) -> float:
    """Return the reference's quantity on an episode's instance. One process works it out, and the cache keeps it."""

    def play_reference(folder: Path) -> None:
        with episode.restarted().rehearsal() as rehearsal:
            try:
                rehearsal.instance.solve(ToolScript(rehearsal))
            except ScriptError as error:
                raise InfrastructureError(f"The reference solution could not be played: {error!s:.2000}") from error
            verdict = rehearsal.grade()
        if verdict.quantity is None:
            failed = "; ".join(f"{check.name} ({check.detail})" for check in verdict.checks if not check.passed)
            raise InfrastructureError(f"The reference solution fails here, on {failed}")
        (folder / "value").write_text(repr(float(verdict.quantity.value)))

    key = key_of((fingerprint(episode.task), episode.seed, episode.params, episode.world_hash()), 32)
    return float((cached(f"best-known/{episode.task.id}/{key}", play_reference) / "value").read_text())
