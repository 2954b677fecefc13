"""How a plain lending goal draws its position, on Morpho."""

from chaingym.authoring import Draw
from chaingym.authoring.lending.goals import Lending
from chaingym.authoring.lending.position import Debt, Deposit
from chaingym.protocols.morpho.deployment import MARKETS, Market
from chaingym.protocols.morpho.positions import SIDES, STEAKHOUSE, MorphoDebt


class OnMorphoDeposit(Lending[Deposit]):
    """A lending goal that draws a market, and whether the wallet lends there or has collateral."""

    def __init__(self, draw: Draw) -> None:
        self.market = _draw_market(draw)
        self.side = draw.choice("side", list(SIDES))
        draw.wrong["side"] = [other for other in SIDES if other != self.side]
        super().__init__(draw)

    @property
    def position(self) -> Deposit:
        return SIDES[self.side](self.market)


class OnMorphoDebt(Lending[Debt]):
    """A lending goal about the wallet's debt in a market that it draws."""

    def __init__(self, draw: Draw) -> None:
        self.market = _draw_market(draw)
        super().__init__(draw)

    @property
    def position(self) -> Debt:
        return MorphoDebt(self.market)


class OnMorphoVault(Lending[Deposit]):
    """A lending goal about the wallet's deposit in the Steakhouse vault."""

    difficulty = "easy"

    @property
    def position(self) -> Deposit:
        return STEAKHOUSE


def _draw_market(draw: Draw) -> Market:
    market = draw.choice("market", MARKETS, lambda option: option.name)
    draw.wrong["market"] = [other for other in MARKETS if other != market]
    return market
