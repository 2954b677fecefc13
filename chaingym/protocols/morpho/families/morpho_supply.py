"""Supply to a Morpho Blue market, as collateral or as a lender."""

from chaingym.authoring.lending.goals import Supply
from chaingym.protocols.morpho.goals import OnMorphoDeposit


class MorphoSupply(OnMorphoDeposit, Supply):
    """The wallet's deposit must rise by the amount, on the side that was asked for."""

    near_copy_of = "aave-supply"
    difficulty = "medium"
