"""Swap an exact amount on Uniswap V3."""

from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV3Swap(Swap):
    venue = V3
    wrong_venue = V2
