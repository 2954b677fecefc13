"""Wrapped ether, with the same code as mainnet's."""

from chaingym.authoring import WETH, Builder, Erc20, account, published
from chaingym.protocols._packages import UNIVERSAL_ROUTER

# Ether that backs the WETH which tasks deal without a deposit.
RESERVE = 2_500_000 * 10**18


def deploy(builder: Builder, token: Erc20 = WETH) -> None:
    """Deploy WETH, with a reserve of ether."""
    weth = published(UNIVERSAL_ROUTER, "lib/v3-periphery/test/contracts/WETH9.json")
    builder.place(token.address, weth)
    builder.fund(token, account("other holders"), RESERVE)
    builder.register("WETH", token.address, weth.abi, "Wrapped Ether (WETH9), an ERC-20 token", token=token)
