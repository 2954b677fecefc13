"""Bridge a stablecoin to the wallet's own address on another chain, where its decimals may differ."""

from chaingym.authoring import USDC, USDT
from chaingym.protocols.across.goal import Bridge


class AcrossBridgeToken(Bridge):
    """The deposit must state its output in the other chain's decimals."""

    near_copy_of = "across-bridge-eth"
    tokens = (USDC, USDT)
