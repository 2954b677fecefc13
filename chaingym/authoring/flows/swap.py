"""A swap as a leg of a flow."""

from collections.abc import Iterable
from typing import Any

from chaingym.authoring.draw import Draw
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps import goal as swaps
from chaingym.authoring.swaps.venue import Venue
from chaingym.authoring.tokens import Erc20
from chaingym.authoring.variants import changed
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token


class _Sale(swaps.Sale):
    def arrived(self, ledger: Ledger, bought: int) -> int:
        """Other legs move the same balance. The ledger sees to it that none of the proceeds is lost."""
        return bought


class SwapLeg(Leg[_Sale]):
    """Sells a token on a venue. Two swaps never follow each other."""

    rank = 20

    def __init__(self, venue: Venue, token: Token, bought: Erc20) -> None:
        self.venue, self.token, self.bought, self.gives, self.claims = venue, token, bought, bought, (venue,)
        self.name = f"swap-{venue.name.split()[-1].lower()} {bought.symbol}"

    def may_follow(self, previous: Leg[Any]) -> bool:
        return not isinstance(previous, SwapLeg)

    def fixed(self) -> dict[str, object]:
        return {}

    def build(self, draw: Draw) -> _Sale:
        return _Sale(self.venue, self.token, self.bought, self.amount)

    def setup(self, stage: Stage) -> None:
        self.goal.seen(stage.chain.at())

    def request(self, what: str) -> str:
        return f"Swap {what} for {self.bought.symbol} on {self.venue.name}."

    def proceeds(self, ledger: Ledger) -> int:
        return self.goal.flows(ledger)[self.bought]

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        changed(self.sized(amount), second_router=True)(agent)

    def mistakes(self) -> Iterable[str]:
        return ["another token is bought too"]

    def solve_wrongly(self, agent: Script, amount: int, mistake: str) -> None:
        self.solve(agent, amount)
        swaps.stray_trade(self.venue, self.goal.path)(agent)
