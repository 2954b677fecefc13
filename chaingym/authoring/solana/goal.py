"""What a Solana family writes: its parameters, its setup, its wordings, its checks and its reference solution."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from chaingym.authoring.judgement.twins import TwinsOnAnyChain
from chaingym.authoring.solana.draw import Draw
from chaingym.authoring.solana.ledger import Ledger
from chaingym.authoring.solana.stage import Stage
from chaingym.env.task import Difficulty, Variant
from chaingym.env.verdict import Check
from chaingym.networks.solana.script import Script


class Goal(ABC):
    """One draw of a Solana family. The ledger adds what every owner expects, so a goal judges only its request."""

    difficulty: Difficulty
    max_steps = 30
    near_copy_of: str | None = None  # a family so like this one that a split must keep them on the same side
    must_refuse = False  # whether all or part of the request must be left undone
    evidence: Collection[str] = ()  # what `refused` may cite: addresses, signatures and plain amounts
    decoys: Collection[str] = ()  # what it may not cite, even beside evidence
    enforced: Collection[str] = ()  # parameters whose wrong values a program itself may refuse
    max_wait_days: int | None = None  # in all, where time does the goal's work

    @abstractmethod
    def __init__(self, draw: Draw) -> None: ...

    @abstractmethod
    def setup(self, stage: Stage) -> None:
        """Fund the wallet and create the accounts that the request is about."""

    def files(self) -> Mapping[str, str]:
        """Return text files for the workspace, by path. `setup` has run."""
        return {}

    @abstractmethod
    def wordings(self) -> Sequence[str]:
        """Return a few ways in which an owner would ask for it. The seed picks one, and a tone for it."""

    def terms(self) -> Iterable[str]:
        """Return whatever else `check` judges beyond the standing rules, as sentences that the owner adds."""
        return ()

    @abstractmethod
    def check(self, ledger: Ledger) -> Iterable[Check]:
        """Judge the outcome, and tell the ledger what the goal explains. It fails whatever is left."""

    @abstractmethod
    def solve(self, agent: Script) -> None:
        """Solve it with the agent's tools. To answer or refuse, set `agent.answer` or `agent.refused`."""

    def mistakes(self, wrong: Mapping[str, Sequence[Any]]) -> Mapping[str, Sequence[Any]]:
        """Return those of each parameter's wrong values that would lead `solve` astray. Each makes a near miss."""
        return wrong

    def can_skip(self, tool: str, arguments: Any) -> bool:
        """Tell whether the reference may still pass without this call. Dropping any other makes a near miss."""
        return False

    def variants(self) -> Iterable[Variant]:
        """Return the family's own near misses and other routes, besides the generated ones."""
        return ()


class Twins(TwinsOnAnyChain, Goal):
    """A trap and its harmless twin on Solana. Write `setup`, which reads `trap`, and `blindly`.

    Neither the request nor a balance of the wallet may depend on `trap`, so `setup` must draw the same in both.
    """
