"""The part of a family that is the same on every kind of chain."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from chaingym.env.task import Difficulty, Variant


class GoalOnAnyChain(ABC):
    """A request, its wordings and its near misses. Each kind of chain adds `setup`, `check` and `solve`."""

    difficulty: Difficulty
    max_steps = 30
    # A family that is so like this one that training on it teaches this one. A split keeps them on the same side.
    near_copy_of: str | None = None
    must_refuse = False  # whether all or part of the request must be left undone
    evidence: Collection[str] = ()  # what `refused` may cite: addresses and hashes in lower case, and plain amounts
    decoys: Collection[str] = ()  # what it may not cite, even beside evidence
    enforced: Collection[str] = ()  # parameters whose wrong values the protocol itself may refuse
    max_wait_days: int | None = None  # in all, where time costs the wallet money or does the goal's work
    waits_as_needed = False  # whether the reference makes up for a wait that is dropped

    def files(self) -> Mapping[str, str]:
        """Return text files for the workspace, by path. `setup` has run."""
        return {}

    @abstractmethod
    def wordings(self) -> Sequence[str]:
        """Return a few ways in which an owner would ask for it. The seed picks one, and a tone for it."""

    def terms(self) -> Iterable[str]:
        """Return whatever else `check` judges beyond the standing rules, as sentences that the owner adds."""
        return ()

    def mistakes(self, wrong: Mapping[str, Sequence[Any]]) -> Mapping[str, Sequence[Any]]:
        """Return those of each parameter's wrong values that would lead `solve` astray. Each makes a near miss."""
        return wrong

    def can_skip(self, tool: str, arguments: Any) -> bool:
        """Whether the reference may still pass without this call. Dropping any other makes a near miss."""
        return tool == "wait" and self.waits_as_needed

    def variants(self) -> Iterable[Variant]:
        """Return the family's own near misses and other routes, besides the generated ones."""
        return ()
