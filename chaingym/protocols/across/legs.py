"""Bridging as a leg of a flow."""

from collections.abc import Iterable, Iterator
from typing import Any

from chaingym.authoring import USDC, USDT, WETH, Draw, Script, Token, checksum, wrapped
from chaingym.authoring.flows.leg import Leg
from chaingym.protocols.across.families.across_pay import AcrossPay


class Bridge(Leg[AcrossPay]):
    """Bridges a token, to the wallet's `own` address or to someone else."""

    rank = 50

    def __init__(self, token: Token, own: bool) -> None:
        self.token, self.own, self.name = token, own, "bridge" if own else "bridge-pay"

    def build(self, draw: Draw) -> AcrossPay:
        goal = AcrossPay(draw)
        if self.own:
            goal.recipient = ""
            del draw.params["recipient"]
        return goal

    def request(self, what: str) -> str:
        who = "my own address" if self.own else checksum(self.goal.recipient)
        return f"Bridge {what} with Across, to {who} on {self.goal.chain.name}."

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        self.sized(amount).solve(agent, newer=True)

    def mistakes(self) -> Iterable[str]:
        return self.goal.wrong_deposits()

    def solve_wrongly(self, agent: Script, amount: int, mistake: str) -> None:
        goal = self.sized(amount)
        goal.solve(agent, **goal.wrong_deposits()[mistake])


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    if wrapped(token) in (WETH, USDC, USDT):
        yield Bridge(token, own=True)
        yield Bridge(token, own=False)
