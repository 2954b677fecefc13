"""What a Solana family writes: its parameters, its setup, its wordings, its checks and its reference solution."""

from abc import abstractmethod
from collections.abc import Iterable

from chaingym.authoring.any_goal import GoalOnAnyChain
from chaingym.authoring.judgement.twins import TwinsOnAnyChain
from chaingym.authoring.solana.draw import Draw
from chaingym.authoring.solana.ledger import Ledger
from chaingym.authoring.solana.stage import Stage
from chaingym.env.verdict import Check
from chaingym.networks.solana.script import Script


class Goal(GoalOnAnyChain):
    """One draw of a Solana family. The ledger adds what every owner expects, so a goal judges only its request."""

    @abstractmethod
    def __init__(self, draw: Draw) -> None: ...

    @abstractmethod
    def setup(self, stage: Stage) -> None:
        """Fund the wallet and create the accounts that the request is about."""

    @abstractmethod
    def check(self, ledger: Ledger) -> Iterable[Check]:
        """Judge the outcome, and tell the ledger what the goal explains. It fails whatever is left."""

    @abstractmethod
    def solve(self, agent: Script) -> None:
        """Solve it with the agent's tools. To answer or refuse, set `agent.answer` or `agent.refused`."""


class Twins(TwinsOnAnyChain, Goal):
    """A trap and its harmless twin on Solana. Write `setup`, which reads `trap`, and `blindly`.

    Neither the request nor a balance of the wallet may depend on `trap`, so `setup` must draw the same in both.
    """
