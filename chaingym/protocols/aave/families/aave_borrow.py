"""Borrow a token, or ETH, from Aave V3 against collateral that is already there."""

from collections.abc import Iterator

from chaingym.authoring import MAX_UINT256, STRANGER, WETH, Script, Variant, in_turn, wrapped
from chaingym.authoring.lending.goals import Borrow
from chaingym.authoring.lending.position import Debt
from chaingym.protocols.aave.deployment import GATEWAY
from chaingym.protocols.aave.goals import OnAave
from chaingym.protocols.aave.positions import DEBTS, delegate, through_gateway


class AaveBorrow(OnAave[Debt], Borrow):
    """The wallet's debt must rise by the amount."""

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
