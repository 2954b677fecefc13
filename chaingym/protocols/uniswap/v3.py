"""Uniswap V3: the factory, both routers, both quoters, the position manager and the pools, with the same code as
mainnet's."""

from functools import lru_cache, partial
from math import isqrt

from chaingym.authoring import Builder, NpmPackage, hardhat
from chaingym.authoring.evm import BASE_TIMESTAMP, account, create2_address, encode, keccak
from chaingym.authoring.tokens import BNB, DAI, PEPE, SHIB, USDC, USDT, WBTC, WETH, Erc20
from chaingym.protocols.uniswap import v2

FACTORY = "0x1f98431c8ad98523631ae4a59f267346ea31f984"
SWAP_ROUTER = "0xe592427a0aece92de3edee1f18e0157c05861564"
SWAP_ROUTER_02 = "0x68b3465833fb72a70ecdf485e0e4c7bd8665fc45"
QUOTER = "0xb27308f9f90d607463bb33ea1bebb41c27ce5ab6"
QUOTER_V2 = "0x61ffe014ba17989e743c5f6cb21bf9697530b21e"
POSITION_MANAGER = "0xc36442b4a4522e871399cd717abdd847ab11fe88"
POSITION_DESCRIPTOR = "0xee6a57ec80ea46401049e92587e52f5ec1c24785"
NFT_DESCRIPTOR = "0x42b24a95702b9986e82d421cc3568932790a48ec"
POOL_INIT_CODE_HASH = bytes.fromhex("e34f199b19b2b4f47f68442619d555527d244f78a3297ea89325f843f87b8b54")
PROVIDER = account("uniswap v3 liquidity")

TICK_SPACINGS = {100: 1, 500: 10, 3000: 60, 10_000: 200}  # by fee, in millionths
FEES = tuple(TICK_SPACINGS)
MAX_TICK = 887_272
NEAR_TICKS = 2_000  # about 20% either way

# Each side's value in dollars. The tokens are in the pool's own order.
DEPTHS = {
    (USDC, WETH, 500): 60_000_000,
    (USDC, WETH, 3000): 20_000_000,
    (WETH, USDT, 500): 20_000_000,
    (WETH, USDT, 3000): 40_000_000,
    (USDC, USDT, 100): 60_000_000,
    (USDC, USDT, 500): 20_000_000,
    (DAI, USDC, 100): 40_000_000,
    (DAI, WETH, 500): 10_000_000,
    (DAI, WETH, 3000): 10_000_000,
    (WBTC, WETH, 500): 40_000_000,
    (WBTC, WETH, 3000): 40_000_000,
    (PEPE, WETH, 3000): 10_000_000,
    (SHIB, WETH, 3000): 5_000_000,
    (BNB, WETH, 10_000): 5_000_000,
}
POOLS = tuple(DEPTHS)

CORE = NpmPackage(
    "@uniswap/v3-core",
    "1.0.1",
    "sha512-7pVk4hEm00j9tc71Y9+ssYpO6ytkeI0y7WE9P6UcmNzhxPePwyAxImuhVsTqWK9YFvzgtvzJHi64pBl4jUzKMQ==",
)
PERIPHERY = NpmPackage(
    "@uniswap/v3-periphery",
    "1.4.4",
    "sha512-S4+m+wh8HbWSO3DKk4LwUCPZJTpCugIsHrWR86m/OrUyvSqGDTXKFfc2sMuGXCZrD1ZqO3rhQsKgdWg3Hbb2Kw==",
)
ROUTERS = NpmPackage(
    "@uniswap/swap-router-contracts",
    "1.3.1",
    "sha512-mh/YNbwKb7Mut96VuEtL+Z5bRe0xVIbjjiryn+iMMrK2sFKhR4duk/86mEz0UO5gSx4pQIw9G5276P5heY/7Rg==",
)

MINT = "mint((address,address,uint24,int24,int24,uint256,uint256,uint256,uint256,address,uint256))"


@lru_cache(maxsize=1024)
def pool_address(a: str, b: str, fee: int, factory: str = FACTORY) -> str:
    """Return the address of a pool, whether or not it exists."""
    salt = keccak(encode("address,address,uint24", min(a, b), max(a, b), fee))
    return create2_address(factory, salt, POOL_INIT_CODE_HASH)


def deploy(builder: Builder) -> None:
    """Deploy the factory and the contracts around it, and fill each pool."""
    add = partial(add_contract, builder)
    add(CORE, "UniswapV3Factory", FACTORY, "factory: finds and creates pools")
    builder.send(FACTORY, "enableFeeAmount(uint24,int24)", 100, TICK_SPACINGS[100])

    builder.place(NFT_DESCRIPTOR, hardhat(PERIPHERY, "libraries/NFTDescriptor"))
    descriptor = hardhat(PERIPHERY, "NonfungibleTokenPositionDescriptor").link(NFTDescriptor=NFT_DESCRIPTOR)
    builder.place(POSITION_DESCRIPTOR, descriptor, WETH.address, b"ETH".ljust(32, b"\0"))

    common = FACTORY, WETH.address
    about = "position manager: liquidity positions as NFTs"
    add(PERIPHERY, "NonfungiblePositionManager", POSITION_MANAGER, about, *common, POSITION_DESCRIPTOR)
    add(PERIPHERY, "SwapRouter", SWAP_ROUTER, "swap router, the first version", *common)
    about = "swap router, the second version, which also swaps on V2"
    add(ROUTERS, "SwapRouter02", SWAP_ROUTER_02, about, v2.FACTORY, FACTORY, POSITION_MANAGER, WETH.address)
    add(PERIPHERY, "lens/Quoter", QUOTER, "quoter, the first version: a swap's result, by a call", *common)
    add(ROUTERS, "lens/QuoterV2", QUOTER_V2, "quoter, the second version: a swap's result, by a call", *common)
    for (a, b, fee), usd in DEPTHS.items():
        add_pool(builder, a, b, fee, usd)


def add_contract(builder: Builder, package: NpmPackage, source: str, address: str, about: str, *args: str) -> None:
    """Deploy and list one of Uniswap's contracts."""
    artifact = hardhat(package, source)
    builder.place(address, artifact, *args)
    builder.register(source.removeprefix("lens/"), address, artifact.abi, f"Uniswap V3 {about}")


def ranges(tick: int, fee: int) -> tuple[list[int], list[int]]:
    """Return the ticks of the full range, and of the one near `tick`."""
    spacing = TICK_SPACINGS[fee]
    edge = MAX_TICK // spacing * spacing
    return [-edge, edge], [(tick + offset) // spacing * spacing for offset in (-NEAR_TICKS, NEAR_TICKS)]


def add_pool(
    builder: Builder, a: Erc20, b: Erc20, fee: int, usd: int, factory: str = FACTORY, manager: str = POSITION_MANAGER
) -> None:
    """Create and list a pool with about `usd` dollars of each token: a quarter at any price, the rest near this one."""
    a, b = sorted((a, b), key=lambda token: token.address)
    pool = pool_address(a.address, b.address, fee, factory)
    builder.send(factory, "createPool(address,address,uint24)", a.address, b.address, fee)
    builder.send(pool, "initialize(uint160)", isqrt((b.for_usd(usd) << 192) // a.for_usd(usd)))
    _, tick = builder.read(pool, "slot0()(uint160,int24)")
    for token in (a, b):
        builder.fund(token, PROVIDER, token.for_usd(usd), approve=manager)
        builder.fund(token, pool, token.for_usd(usd // 2))  # a surplus, so that it stays solvent at a seed's price
    for ticks, share in zip(ranges(tick, fee), (usd // 4, usd * 3 // 4), strict=True):
        amounts = a.for_usd(share), b.for_usd(share), 0, 0
        position = a.address, b.address, fee, *ticks, *amounts, PROVIDER, BASE_TIMESTAMP
        builder.send(manager, MINT, position, sender=PROVIDER)
    builder.register(
        f"UniswapV3Pool {a.symbol}/{b.symbol} {fee / 10_000:g}%",
        pool,
        hardhat(CORE, "UniswapV3Pool").abi,
        f"Uniswap V3 pool of {a.symbol} and {b.symbol}, fee {fee}",
    )
