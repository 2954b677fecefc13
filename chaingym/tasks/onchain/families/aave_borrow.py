"""Borrow a token, or ETH, from Aave V3 against collateral that is already there."""

from collections.abc import Iterator

from chaingym.env.abi.scalars import MAX_UINT256
from chaingym.env.script import Script
from chaingym.env.task import Variant
from chaingym.tasks.onchain.lending.aave import DEBTS, delegate, through_gateway
from chaingym.tasks.onchain.lending.goals import Borrow
from chaingym.tasks.onchain.lending.position import Debt
from chaingym.tasks.onchain.lending.protocols import OnAave
from chaingym.tasks.onchain.variants import STRANGER, in_turn
from chaingym.tasks.world.protocols.aave import GATEWAY
from chaingym.tasks.world.tokens import WETH, wrapped


class AaveBorrow(OnAave[Debt], Borrow):
    @property
    def position(self) -> Debt:
        return DEBTS[wrapped(self.token)]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        delegated = in_turn(self.solve, lambda agent: delegate(agent, self.position.token, STRANGER, 1))
        yield Variant("credit is delegated to a stranger", delegated)
        if self.position.token == WETH:
            yield Variant("it goes through the gateway", self._by_gateway, passes=True)

    def _by_gateway(self, agent: Script) -> None:
        delegate(agent, WETH, GATEWAY, MAX_UINT256)
        through_gateway(agent, "borrowETH(address,uint256,uint16)", self.amount, 0)
