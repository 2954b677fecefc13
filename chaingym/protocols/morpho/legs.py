"""Supplying and repaying on Morpho as legs of a flow."""

from collections.abc import Iterator
from typing import Any

from chaingym.authoring import WETH, Token, wrapped
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.lending import Repay, Supply
from chaingym.protocols.morpho.deployment import MARKETS
from chaingym.protocols.morpho.positions import MorphoCollateral, MorphoDebt


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    for market in MARKETS:
        if market.collateral == wrapped(token):
            yield Supply("morpho", MorphoCollateral(market), token, [MorphoDebt(market)])
        if market.loan == token and token != WETH:
            yield Repay("morpho", MorphoDebt(market), MorphoCollateral(market))
