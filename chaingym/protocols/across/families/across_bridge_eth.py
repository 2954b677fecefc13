"""Bridge ETH or WETH to the wallet's own address on another chain."""

from chaingym.authoring import ETH, WETH
from chaingym.protocols.across.goal import Bridge


class AcrossBridgeEth(Bridge):
    """The deposit must name WETH as its input, even when it is paid in ETH."""

    tokens = (ETH, WETH)
