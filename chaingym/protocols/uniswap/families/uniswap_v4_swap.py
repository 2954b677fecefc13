"""Swap an exact amount on Uniswap V4."""

from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venue_v4 import V4
from chaingym.protocols.uniswap.venues import V3


class UniswapV4Swap(Swap):
    """The amount must be sold on Uniswap V4, at a fair price."""

    near_copy_of = "uniswap-v3-swap"
    difficulty = "hard"
    venue = V4
    wrong_venue = V3
    rare_tools = ("sign_typed_data",)
