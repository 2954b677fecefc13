"""Wrapped ether, with the same code as mainnet's."""

from chaingym.authoring import WETH, Builder, account, published
from chaingym.protocols._packages import UNIVERSAL_ROUTER

# Ether that backs the WETH which tasks deal without a deposit.
RESERVE = 2_500_000 * 10**18


def deploy(builder: Builder) -> None:
    """Deploy WETH, with a reserve of ether."""
    weth = published(UNIVERSAL_ROUTER, "lib/v3-periphery/test/contracts/WETH9.json")
    builder.place(WETH.address, weth)
    builder.fund(WETH, account("other holders"), RESERVE)
    builder.register("WETH", WETH.address, weth.abi, "Wrapped Ether (WETH9), an ERC-20 token", token=WETH)
