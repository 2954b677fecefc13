"""Buy an exact amount on Uniswap V2."""

from chaingym.authoring.swaps.purchase import Purchase
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV2ExactOutput(Purchase):
    """The wallet must get the amount from Uniswap V2, at a fair price."""

    near_copy_of = "uniswap-v3-swap"
    venue = V2
    wrong_venue = V3
    rounds_up = True  # the Universal Router sells the input that it worked out, for whatever that fetches
