"""Supply to a Morpho Blue market, as collateral or as a lender."""

from chaingym.authoring.lending.goals import Supply
from chaingym.protocols.morpho.goals import OnMorphoDeposit


class MorphoSupply(OnMorphoDeposit, Supply):
    near_copy_of = "aave-supply"
    difficulty = "medium"
