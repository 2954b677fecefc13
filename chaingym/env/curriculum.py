"""A sampler that spends rollouts where they teach. A group that all passes, or all fails, has no gradient."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from chaingym.env.registry import load_task
from chaingym.env.verdict import Quantity
from chaingym.errors import UsageError


class Curriculum:
    """Weighs each task by its last `window` outcomes, and favours those that the model passes some of the time.

    A task with the pass rate p weighs 4p(1 - p). Half a pass and half a failure are added to its outcomes, so a new
    task weighs 1, and one that always fails or always passes is still tried now and then. It pickles, for checkpoints.
    On the `optimize` track, an episode counts as its reward, so p is the mean reward.
    """

    def __init__(self, window: int = 32) -> None:
        if not isinstance(window, int) or window < 1:
            raise UsageError(f"window must be a whole number above 0, not {window!r:.50}.")
        self.window = window
        self._recent: dict[str, deque[float]] = {}

    def record(self, task: str, outcome: str, reward: float | None = None) -> None:
        """Count an episode of this task. `outcome` is "pass" or "fail", or "unscored", which is left out.

        A pass of an `optimize` task needs its `reward`. Any other episode's is ignored.
        """
        if outcome not in ("pass", "fail", "unscored"):
            raise UsageError(f'An outcome is "pass", "fail" or "unscored", not {outcome!r:.50}.')
        if outcome == "unscored":
            return
        played = load_task(task)
        score = float(outcome == "pass")
        if outcome == "pass" and played.track == "optimize":
            if reward is None or not 0 <= reward <= 1:
                raise UsageError(f"A pass of {played.id} needs its reward, from 0 to 1, not {reward!r:.50}.")
            score = float(reward)
        self._recent.setdefault(played.id, deque(maxlen=self.window)).append(score)

    def update(self, info: Mapping[str, Any]) -> None:
        """Count the episodes that ended in a step, from the `info` of a single or a vector environment."""
        ended = info.get("final_info", info)
        if "task" not in ended or "outcome" not in ended:
            return
        if "_outcome" not in ended:
            self.record(ended["task"], ended["outcome"], _reward_of(ended.get("quantity")))
            return
        for slot, (task, outcome) in enumerate(zip(ended["task"], ended["outcome"], strict=True)):
            quantity = None
            if "quantity" in ended and ended["_quantity"][slot]:
                quantity = {field: ended["quantity"][field][slot] for field in Quantity._fields}
            if outcome is not None:
                self.record(task, outcome, _reward_of(quantity))

    def pass_rates(self) -> dict[str, float]:
        """Return the recent pass rate of each task that has been played, or its mean reward if it is scored."""
        return {task: sum(recent) / len(recent) for task, recent in self._recent.items()}

    def weights(self) -> dict[str, float]:
        """Return the weight of each task that has been played, for the option `weights` of `reset`."""
        weights = {}
        for task, recent in self._recent.items():
            rate = (sum(recent) + 0.5) / (len(recent) + 1)
            weights[task] = 4 * rate * (1 - rate)
        return weights


def _reward_of(quantity: Mapping[str, Any] | None) -> float | None:
    return Quantity(**quantity).reward if quantity else None
