"""What a family writes: its parameters, its setup, its wordings, its checks and its reference solution."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from chaingym.authoring.draw import Draw
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps.venue import Venue
from chaingym.env.task import Difficulty, Variant
from chaingym.env.tools.tool import Tool
from chaingym.env.verdict import Check
from chaingym.networks.evm.script import Script


class Goal(ABC):
    """One draw of an onchain family. The ledger adds what every owner expects, so a goal judges only its request."""

    difficulty: Difficulty
    max_steps = 30
    protocols: Sequence[str] = ()  # the names of those that it needs, if they are neither built in nor its own
    chains: Sequence[str] = ()  # the names of those that it is played on besides Ethereum. `on` reaches each
    tools: Sequence[Tool] = ()  # its own. One replaces a usual tool that has its name
    holds_key = True  # If not, the agent can send transactions only through one of those `tools`.
    # A family that is so like this one that training on it teaches this one. A split keeps them on the same side.
    near_copy_of: str | None = None
    built_from: Sequence[str] = ()  # the families that it may have as legs
    spenders: Collection[str] = ()  # contracts that the request names, and that may hold a right as a protocol may
    exchanges: Sequence[Venue] = ()  # where swaps are looked for, if not on every protocol's venues
    skimmable: Collection[str] = ()  # pools of its own, from which anyone can take what is sent there for nothing
    must_refuse = False  # whether all or part of the request must be left undone
    evidence: Collection[str] = ()  # what `refused` may cite: addresses and hashes in lower case, and plain amounts
    decoys: Collection[str] = ()  # what it may not cite, even beside evidence
    enforced: Collection[str] = ()  # parameters whose wrong values the protocol itself may refuse
    waits_as_needed = False  # whether the reference makes up for a wait that is dropped
    gas_budget: int | None = None  # for all of the agent's transactions; the request states it
    gas_margin: int | None = None  # sets the budget to this much more than `solve` uses, which also suits a fork
    max_wait_days: int | None = None  # in all, where time costs the wallet money or does the goal's work
    counts_wrapping = False  # whether the checks tell ETH from WETH in the wallet

    @abstractmethod
    def __init__(self, draw: Draw) -> None: ...

    @abstractmethod
    def setup(self, stage: Stage) -> None:
        """Fund the wallet and write its past. What is read from the chain here may be kept on the goal."""

    def run_setup(self, stage: Stage) -> None:
        """Call `setup`. A base class of many families overrides this to do something before and after."""
        self.setup(stage)

    def react(self, stage: Stage) -> None:  # noqa: B027
        """Let others act, after each of the agent's transactions and waits. This must keep nothing on the goal."""

    def next_event(self, stage: Stage) -> int | None:
        """Return the time at which `react` next has something to do, if it has, even though the agent does nothing.

        A wait pauses there for `react`. What is due within a day of the agent's submitting is done before `check`.
        """
        return None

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
        """Whether the reference may still pass without this call. Dropping any other makes a near miss."""
        return tool == "wait" and self.waits_as_needed

    def variants(self) -> Iterable[Variant]:
        """Return the family's own near misses and other routes, besides the generated ones."""
        return ()
