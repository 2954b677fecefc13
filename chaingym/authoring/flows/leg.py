"""A goal as one step of a flow. The goal judges and solves it, and the leg says what goes in and what comes out."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import Any, Generic, TypeVar

from chaingym.authoring.draw import Draw
from chaingym.authoring.goal import Goal
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import Erc20
from chaingym.env.verdict import Check
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token

G = TypeVar("G", bound=Goal)


class Leg(ABC, Generic[G]):
    """One step that a flow can draw. A protocol offers its legs through `Protocol.legs`."""

    name: str  # in the parameter `flow`
    token: Token  # that its amount is in
    gives: Erc20 | None = None  # what the next leg can spend
    claims: Collection[object] = ()  # Checks total the whole episode, so no two legs may have one of these in common.
    spends = True  # whether its amount is a share of what the leg before it gave
    is_sized = False  # whether the request states an amount of its own, which `amount_N` pins
    exact = True  # whether a unit more or less fails it
    rank = 100  # its place among the kinds that a seed draws from, which must not depend on the protocols' names
    is_drawn = True  # If not, only a pinned flow can have it, and never as its first leg.
    # Set by the flow:
    goal: G
    percent = 100
    amount: int  # exactly if the request states it, and otherwise roughly

    def may_follow(self, previous: "Leg[Any]") -> bool:
        """Whether it can spend what that leg gives."""
        return True

    def followers(self) -> Iterable["Leg[Any]"]:
        """Yield the legs that can come only after this one, as a loan does after its collateral."""
        return ()

    def fixed(self) -> dict[str, object]:
        """Return the goal's parameters that the flow decides."""
        return {"token": self.token.symbol, "amount": self.token.whole(self.amount)}

    @abstractmethod
    def build(self, draw: Draw) -> G:
        """Return the goal that judges and solves this step."""

    def setup(self, stage: Stage) -> None:
        """Set the chain up for this step. The flow itself funds the wallet with what the step spends."""

    @abstractmethod
    def request(self, what: str) -> str:
        """Return the step in the owner's words. `what` names the amount."""

    def terms(self) -> Iterable[str]:
        """Return what the owner must add to the request for this step."""
        return self.goal.terms()

    def sized(self, amount: int) -> G:
        """Return its goal with another amount."""
        goal = copy.copy(self.goal)
        vars(goal).update(amount=amount)
        return goal

    def due(self, previous: int, proceeds: int) -> int:
        """Return its amount, given the last leg's amount and proceeds. To skimp on that leg does not shrink it."""
        share = proceeds * self.percent // 100
        return share if self.spends and share > self.amount // 2 else self.amount

    def check(self, ledger: Ledger, amount: int) -> Iterable[Check]:
        """Judge the step as one of this amount."""
        return self.sized(amount).check(ledger)

    def proceeds(self, ledger: Ledger) -> int:
        """Return how much of `gives` it produced."""
        return 0

    def solve(self, agent: Script, amount: int) -> None:
        """Carry the step out with this amount."""
        self.sized(amount).solve(agent)

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        """Carry the step out by a second route, if it has one."""
        self.solve(agent, amount)

    def mistakes(self) -> Iterable[str]:
        """Name the ways to get it wrong other than by its amount, which `solve_wrongly` takes."""
        return ()

    def solve_wrongly(self, agent: Script, amount: int, mistake: str) -> None:
        """Make one of the `mistakes`."""
        self.solve(agent, amount)

    def held(self, agent: Script) -> int:
        """Return how much the wallet has of the token that this leg gives."""
        return int(agent.read(self.gives.address, "balanceOf(address)(uint256)", agent.wallet)) if self.gives else 0

    def play(self, agent: Script, amount: int, otherwise: bool, mistake: str) -> int:
        """Solve it, and give its proceeds."""
        before = self.held(agent)
        if mistake:
            self.solve_wrongly(agent, amount, mistake)
        elif otherwise:
            self.solve_otherwise(agent, amount)
        else:
            self.solve(agent, amount)
        return self.held(agent) - before
