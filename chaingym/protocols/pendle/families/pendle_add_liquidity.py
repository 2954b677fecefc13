"""Provide liquidity to a Pendle market from one token."""

from collections.abc import Sequence

from chaingym.authoring import Token
from chaingym.protocols.pendle.goal import PendleBuy


class PendleAddLiquidity(PendleBuy):
    """The amount must be spent, and enough of the market's LP token must come out."""

    near_copy_of = "pendle-buy-pt"
    function = "addLiquiditySingleToken"
    from_sy = "addLiquiditySingleSySimple"

    @property
    def wanted(self) -> Token:
        return self.market.lp

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [f"Add {amount} as liquidity to {self.where}.", f"Zap {amount} into the pool of {self.where}."]
