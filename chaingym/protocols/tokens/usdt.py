"""A stand-in for Tether's USDT, which has no package."""

from pathlib import Path

from chaingym.authoring import USDT, Builder, account, compiled


def deploy(builder: Builder) -> None:
    """Deploy USDT, with a supply in other holders' hands."""
    token = compiled("usdt.sol", root=Path(__file__).parent)["TetherStandIn"]
    builder.place(USDT.address, token)
    builder.fund(USDT, account("other holders"), USDT.for_usd(70 * 10**9))
    about = "Tether USD, a stablecoin, an ERC-20 token"
    builder.register("USDT", USDT.address, token.abi, about, stand_in=True, token=USDT)
