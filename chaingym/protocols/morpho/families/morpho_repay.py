"""Repay part of a debt on Morpho Blue, or all of it, which takes counting in shares."""

from chaingym.authoring.lending.goals import Repay
from chaingym.protocols.morpho.goals import OnMorphoDebt


class MorphoRepay(OnMorphoDebt, Repay):
    """The wallet's debt in the market must fall by the amount, or be gone."""

    near_copy_of = "aave-repay"
    difficulty = "medium"
