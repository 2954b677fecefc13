"""Withdraw collateral, or what was lent, from a Morpho Blue market."""

from chaingym.authoring.lending.goals import Withdraw
from chaingym.protocols.morpho.goals import OnMorphoDeposit


class MorphoWithdraw(OnMorphoDeposit, Withdraw):
    """The wallet's deposit in the market must fall by the amount, or be gone."""

    near_copy_of = "aave-withdraw"
    difficulty = "medium"
