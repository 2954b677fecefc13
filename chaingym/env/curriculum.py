"""A sampler that spends rollouts where they teach. A group that all passes, or all fails, has no gradient."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from chaingym.env.registry import load_task
from chaingym.errors import UsageError


class Curriculum:
    """Weighs each task by its last `window` outcomes, and favours those that the model passes some of the time.

    A task with the pass rate p weighs 4p(1 - p). Half a pass and half a failure are added to its outcomes, so a new
    task weighs 1, and one that always fails or always passes is still tried now and then. It pickles, for checkpoints.
    """

    def __init__(self, window: int = 32) -> None:
        if not isinstance(window, int) or window < 1:
            raise UsageError(f"window must be a whole number above 0, not {window!r:.50}.")
        self.window = window
        self._recent: dict[str, deque[bool]] = {}

    def record(self, task: str, outcome: str) -> None:
        """Count an episode of this task. `outcome` is "pass" or "fail", or "unscored", which is left out."""
        if outcome not in ("pass", "fail", "unscored"):
            raise UsageError(f'An outcome is "pass", "fail" or "unscored", not {outcome!r:.50}.')
        if outcome != "unscored":
            recent = self._recent.setdefault(load_task(task).id, deque(maxlen=self.window))
            recent.append(outcome == "pass")

    def update(self, info: Mapping[str, Any]) -> None:
        """Count the episodes that ended in a step, from the `info` of a single or a vector environment."""
        ended = info.get("final_info", info)
        if "task" not in ended or "outcome" not in ended:
            return
        if "_outcome" not in ended:
            self.record(ended["task"], ended["outcome"])
            return
        for task, outcome in zip(ended["task"], ended["outcome"], strict=True):
            if outcome is not None:
                self.record(task, outcome)

    def pass_rates(self) -> dict[str, float]:
        """Return the recent pass rate of each task that has been played."""
        return {task: sum(recent) / len(recent) for task, recent in self._recent.items()}

    def weights(self) -> dict[str, float]:
        """Return the weight of each task that has been played, for the option `weights` of `reset`."""
        weights = {}
        for task, recent in self._recent.items():
            rate = (sum(recent) + 0.5) / (len(recent) + 1)
            weights[task] = 4 * rate * (1 - rate)
        return weights
