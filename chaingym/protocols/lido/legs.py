"""Staking as a leg of a flow."""

from collections.abc import Iterator
from typing import Any

from chaingym.authoring import ETH, WETH, Draw, Ledger, Script, Token, wrapped
from chaingym.authoring.flows.leg import Leg
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import WSTETH
from chaingym.protocols.lido.families.lido_stake_wsteth import LidoStakeWsteth


class Stake(Leg[LidoStakeWsteth]):
    """Stakes ether with Lido, and gives wstETH to the next leg."""

    name, gives, claims = "stake", WSTETH, ("Lido",)
    rank = 10

    def __init__(self, token: Token) -> None:
        self.token = token

    def fixed(self) -> dict[str, object]:
        return {"amount": ETH.whole(self.amount)}

    def build(self, draw: Draw) -> LidoStakeWsteth:
        return LidoStakeWsteth(draw)

    def request(self, what: str) -> str:
        return f"Stake {what} with Lido, and take it as wstETH."

    def proceeds(self, ledger: Ledger) -> int:
        return lido.minted(ledger)

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        lido.stake(agent, amount)
        lido.wrap(agent, amount)

    def play(self, agent: Script, amount: int, otherwise: bool, mistake: str) -> int:
        if self.token == WETH:
            agent.send(WETH.address, "withdraw(uint256)", amount)
        return super().play(agent, amount, otherwise, mistake)


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    if wrapped(token) == WETH:
        yield Stake(token)
