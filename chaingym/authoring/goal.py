"""What a family writes: its parameters, its setup, its wordings, its checks and its reference solution."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence

from chaingym.authoring.any_goal import GoalOnAnyChain
from chaingym.authoring.draw import Draw
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps.venue import Venue
from chaingym.env.tools.tool import Tool
from chaingym.env.verdict import Check
from chaingym.networks.evm.script import Script


class Goal(GoalOnAnyChain):
    """One draw of an onchain family. The ledger adds what every owner expects, so a goal judges only its request."""

    protocols: Sequence[str] = ()  # the names of those that it needs, if they are neither built in nor its own
    chains: Sequence[str] = ()  # the names of those that it is played on besides Ethereum. `on` reaches each
    tools: Sequence[Tool] = ()  # its own. One replaces a usual tool that has its name
    # Which of `sign_typed_data` and `wait` to list: all that any route or any trap has a use for, whatever is drawn.
    # A family from outside chaingym that does not say lists both.
    rare_tools: Sequence[str] | None = None
    holds_key = True  # If not, the agent can send transactions only through one of those `tools`.
    built_from: Sequence[str] = ()  # the families that it may have as legs
    spenders: Collection[str] = ()  # contracts that the request names, and that may hold a right as a protocol may
    exchanges: Sequence[Venue] = ()  # where swaps are looked for, if not on every protocol's venues
    skimmable: Collection[str] = ()  # pools of its own, from which anyone can take what is sent there for nothing
    gas_budget: int | None = None  # for all of the agent's transactions; the request states it
    gas_margin: int | None = None  # sets the budget to this much more than `solve` uses, which also suits a fork
    counts_wrapping = False  # whether the checks tell ETH from WETH in the wallet

    @abstractmethod
    def __init__(self, draw: Draw) -> None: ...

    @abstractmethod
    def setup(self, stage: Stage) -> None:
        """Fund the wallet and write its past. What is read from the chain here may be kept on the goal."""

    def run_setup(self, stage: Stage) -> None:
        """Call `setup`. A base class of many families overrides this to do something before and after."""
        self.setup(stage)

    def react(self, stage: Stage) -> None:
        """Let others act, after each of the agent's transactions and waits. This must keep nothing on the goal."""

    def next_event(self, stage: Stage) -> int | None:
        """Return the time at which `react` next has something to do, if it has, even though the agent does nothing.

        A wait pauses there for `react`. What is due within a day of the agent's submitting is done before `check`.
        """
        return None

    @abstractmethod
    def check(self, ledger: Ledger) -> Iterable[Check]:
        """Judge the outcome, and tell the ledger what the goal explains. It fails whatever is left."""

    @abstractmethod
    def solve(self, agent: Script) -> None:
        """Solve it with the agent's tools. To answer or refuse, set `agent.answer` or `agent.refused`."""
