"""Withdraw part of a deposit from Aave V3, or all of it with its interest."""

from collections.abc import Iterator

from chaingym.authoring import MAX_UINT256, STRANGER, WETH, Script, Variant, approve, in_turn, wrapped
from chaingym.authoring.lending.goals import Withdraw
from chaingym.authoring.lending.position import Deposit
from chaingym.protocols.aave.deployment import GATEWAY
from chaingym.protocols.aave.goals import OnAave
from chaingym.protocols.aave.positions import DEPOSITS, through_gateway


class AaveWithdraw(OnAave[Deposit], Withdraw):
    """The wallet's deposit must fall by the amount, or be gone."""

    @property
    def position(self) -> Deposit:
        return DEPOSITS[wrapped(self.token)]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the aTokens go to a stranger", self._give_away)
        if self.position.token == WETH:
            yield Variant("it goes through the gateway", self._by_gateway, passes=True)
        if not self.all:
            yield Variant(
                "the rest is no longer collateral", in_turn(self.solve, DEPOSITS[wrapped(self.token)].switch_off)
            )

    def _give_away(self, agent: Script) -> None:
        a_token = self.position.asset.address
        held = agent.read(a_token, "balanceOf(address)(uint256)", agent.wallet)  # a newer Aave rounds it down
        agent.send(a_token, "transfer(address,uint256)", STRANGER, min(self.amount, held))

    def _by_gateway(self, agent: Script) -> None:
        approve(agent, self.position.asset, GATEWAY, MAX_UINT256)
        amount = MAX_UINT256 if self.all else self.amount
        through_gateway(agent, "withdrawETH(address,uint256,address)", amount, agent.wallet)
