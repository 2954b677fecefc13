"""Buy an exact amount on Uniswap V3."""

from chaingym.authoring.swaps.purchase import Purchase
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV3ExactOutput(Purchase):
    """The wallet must get the amount from Uniswap V3, at a fair price."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    wrong_venue = V2
