"""Swap an exact amount on Uniswap V2."""

from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV2Swap(Swap):
    """The amount must be sold on Uniswap V2, at a fair price."""

    near_copy_of = "uniswap-v3-swap"
    venue = V2
    wrong_venue = V3
