"""Swap an exact amount on Uniswap V3."""

from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV3Swap(Swap):
    """The amount must be sold on Uniswap V3, at a fair price."""

    venue = V3
    wrong_venue = V2
