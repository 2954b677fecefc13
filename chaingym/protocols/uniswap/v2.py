"""Uniswap V2: the factory, the router and the pairs, with the same code as mainnet's."""

from functools import lru_cache

from chaingym.authoring import Builder, NpmPackage, Token, published
from chaingym.authoring.evm import ADMIN, account, create2_address, keccak
from chaingym.authoring.tokens import BNB, DAI, PEPE, SHIB, USDC, USDT, WBTC, WETH, Erc20, keeps_balances_at

FACTORY = "0x5c69bee701ef814a2b6a3edd4b1652cb9cc5aa6f"
ROUTER = "0x7a250d5630b4cf539739df2c5dacb4c659f2488d"
PAIR_INIT_CODE_HASH = bytes.fromhex("96e8ac4277198ff8b6f785478aa9a39f403cb768dd02cbee326c3e7da348845f")
PROVIDER = account("uniswap v2 liquidity")

# Each side's value in dollars. The tokens are in the pair's own order.
DEPTHS = {
    (USDC, WETH): 25_000_000,
    (WETH, USDT): 20_000_000,
    (USDC, USDT): 10_000_000,
    (DAI, WETH): 15_000_000,
    (WBTC, WETH): 12_000_000,
    (PEPE, WETH): 20_000_000,
    (SHIB, WETH): 8_000_000,
    (BNB, WETH): 8_000_000,
}
PAIRS = tuple(DEPTHS)

CORE = NpmPackage(
    "@uniswap/v2-core",
    "1.0.1",
    "sha512-MtybtkUPSyysqLY2U210NBDeCHX+ltHt3oADGdjqoThZaFRDKwM6k1Nb3F0A3hk5hwuQvytFWhrWHOEq6nVJ8Q==",
)
PERIPHERY = NpmPackage(
    "@uniswap/v2-periphery",
    "1.1.0-beta.0",
    "sha512-6dkwAMKza8nzqYiXEr2D86dgW3TTavUvCR0w2Tu33bAbM8Ah43LKAzH7oKKPRT5VJQaMi1jtkGs1E8JPor1n5g==",
)


@lru_cache(maxsize=1024)
def pair_address(a: str, b: str) -> str:
    """Return the address of two tokens' pair, whether or not it exists."""
    salt = keccak(bytes.fromhex(min(a, b)[2:] + max(a, b)[2:]))
    return create2_address(FACTORY, salt, PAIR_INIT_CODE_HASH)


for first, second in PAIRS:
    keeps_balances_at(pair_address(first.address, second.address), slot=1)


def deploy(builder: Builder) -> None:
    """Deploy the factory and the router, and fill each pair."""
    factory = published(CORE, "build/UniswapV2Factory.json")
    router = published(PERIPHERY, "build/UniswapV2Router02.json")
    builder.place(FACTORY, factory, ADMIN)
    builder.place(ROUTER, router, FACTORY, WETH.address)
    builder.register("UniswapV2Factory", FACTORY, factory.abi, "Uniswap V2 factory: finds and creates pairs")
    builder.register("UniswapV2Router02", ROUTER, router.abi, "Uniswap V2 router: swaps, quotes and liquidity")
    for (a, b), usd in DEPTHS.items():
        add_pair(builder, a, b, usd)


def add_pair(builder: Builder, a: Erc20, b: Erc20, usd: int) -> None:
    """Create and list a pair that holds `usd` dollars of each token."""
    a, b = sorted((a, b), key=lambda token: token.address)
    pair = pair_address(a.address, b.address)
    builder.send(FACTORY, "createPair(address,address)", a.address, b.address)
    for token in (a, b):
        builder.fund(token, pair, token.for_usd(usd))
    builder.send(pair, "mint(address)", PROVIDER)
    symbols = f"{a.symbol}/{b.symbol}"
    builder.register(
        f"UniswapV2Pair {symbols}",
        pair,
        published(CORE, "build/UniswapV2Pair.json").abi,
        f"Uniswap V2 pair (pool) of {a.symbol} and {b.symbol}, and its liquidity token",
        token=Token(f"UNI-V2 {symbols}", pair, 18),
    )
