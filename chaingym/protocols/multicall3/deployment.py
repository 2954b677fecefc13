"""Multicall3, from the OP Stack's preinstalls; it was not compared with mainnet's."""

from chaingym.authoring import Builder, published
from chaingym.protocols._packages import UNIVERSAL_ROUTER, preinstall

MULTICALL3 = "0xca11bde05977b3631167028862be2a173976ca11"


def deploy(builder: Builder) -> None:
    """Put Multicall3's code at its address."""
    builder.set_code(MULTICALL3, preinstall("MultiCall3Code"))
    abi = published(UNIVERSAL_ROUTER, "out/IMulticall3.sol/IMulticall3.json").abi
    builder.register("Multicall3", MULTICALL3, abi, "Makes several calls in one")
