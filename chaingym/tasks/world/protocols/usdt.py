"""A stand-in for Tether's USDT, which has no package."""

from chaingym.tasks.world.artifacts import compiled
from chaingym.tasks.world.builder import Builder, account
from chaingym.tasks.world.tokens import USDT


def deploy(builder: Builder) -> None:
    token = compiled("usdt.sol")["TetherStandIn"]
    builder.place(USDT.address, token)
    builder.fund(USDT, account("other holders"), USDT.for_usd(70 * 10**9))
    about = "Tether USD, a stablecoin, an ERC-20 token"
    builder.register("USDT", USDT.address, token.abi, about, stand_in=True, token=USDT)
