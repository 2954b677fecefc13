"""Supplying and repaying on Aave as legs of a flow."""

from collections.abc import Iterator
from typing import Any

from chaingym.authoring import DAI, USDC, USDT, WETH, Token, wrapped
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.lending import Repay, Supply
from chaingym.authoring.flows.routes import TRADED
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    asset = wrapped(token)
    if asset in DEPOSITS:
        yield Supply("aave", DEPOSITS[asset], token, [DEBTS[loan] for loan in TRADED if loan != asset])
    if token in (USDC, USDT, DAI):
        repay = Repay("aave", DEBTS[token], DEPOSITS[WETH])
        repay.claims = (*repay.claims, DEPOSITS[token].asset)  # Nobody repays a token and then lends it there.
        yield repay
