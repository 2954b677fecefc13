"""Uniswap V3 on Base: the same code as on Ethereum, at Base's addresses, with two pools of WETH and USDC."""

from chaingym.authoring import ZERO_ADDRESS, Builder
from chaingym.protocols.base.sides import BASE
from chaingym.protocols.uniswap import v3
from chaingym.protocols.uniswap.venues import UniswapV3

FACTORY = "0x33128a8fc17869897dce68ed026d694621f6fdfd"
ROUTER = "0x2626664c2603336e57b271c5c0b26f421741e481"
QUOTER = "0x3d4e44eb1374240ce5f1b871ab261cd16335b76a"
POSITION_MANAGER = "0x03a520b32c04bf3beef7beb72e919cf822ed34f1"
DEPTHS = {500: 20_000_000, 3000: 10_000_000}  # each side's value in dollars, by the pool's fee


class UniswapOnBase(UniswapV3):
    """Uniswap V3 on Base as an exchange. It has no second router."""

    factory, router, quoter = FACTORY, ROUTER, QUOTER
    plain_routers = (ROUTER,)
    tokens, weth = (BASE.weth, BASE.usdc), BASE.weth
    main_pools = tuple((BASE.weth, BASE.usdc, fee) for fee in DEPTHS)


VENUE = UniswapOnBase()


def deploy(builder: Builder) -> None:
    """Deploy the factory, the router, the quoter and the position manager, and fill each pool."""
    weth = BASE.weth.address
    v3.add_contract(builder, v3.CORE, "UniswapV3Factory", FACTORY, "factory: finds and creates pools")
    about = "position manager: liquidity positions as NFTs"
    v3.add_contract(
        builder, v3.PERIPHERY, "NonfungiblePositionManager", POSITION_MANAGER, about, FACTORY, weth, ZERO_ADDRESS
    )
    arguments = ZERO_ADDRESS, FACTORY, POSITION_MANAGER, weth
    v3.add_contract(builder, v3.ROUTERS, "SwapRouter02", ROUTER, "swap router", *arguments)
    v3.add_contract(builder, v3.ROUTERS, "lens/QuoterV2", QUOTER, "quoter: a swap's result, by a call", FACTORY, weth)
    for fee, usd in DEPTHS.items():
        v3.add_pool(builder, BASE.weth, BASE.usdc, fee, usd, FACTORY, POSITION_MANAGER)
