"""Uniswap V4 and the Universal Router, from Uniswap's packages. The pool manager's code is the same as mainnet's.

The router's is a different build, and V4's position manager is left out.
"""

from math import isqrt
from pathlib import Path

from chaingym.authoring import ETH, USDC, USDT, WBTC, WETH, Builder, Erc20, NpmPackage, Token, compiled, published
from chaingym.authoring.evm import ADMIN, ZERO_ADDRESS, account, encode, keccak
from chaingym.protocols import _packages
from chaingym.protocols.permit2 import deployment as permit2
from chaingym.protocols.uniswap import v2, v3
from chaingym.protocols.uniswap.v3 import TICK_SPACINGS

POOL_MANAGER = "0x000000000004444c5dc75cb358380d2e3de08a90"
QUOTER = "0x52f0e24d1c21c8a0cb1e5a5dd6198556bd9e1203"
STATE_VIEW = "0x7ffe42c4a5deea5b0fec41c94c136cf115597227"
POSITION_MANAGER = "0xbd216513d74c8cf14cf4747e6aaa6420ff64ee9e"
UNIVERSAL_ROUTER = "0x66a9893cc07d91d95644aedd05d03f95e1dba8af"
PROVIDER = account("uniswap v4 liquidity")
POOL_KEY = "(address,address,uint24,int24,address)"

# Each side's value in dollars. The tokens are in the pool's own order, and WETH stands for native ETH.
DEPTHS = {
    (WETH, USDC, 500): 30_000_000,
    (WETH, USDC, 3000): 10_000_000,
    (WETH, USDT, 500): 20_000_000,
    (WETH, WBTC, 3000): 15_000_000,
    (USDC, USDT, 100): 30_000_000,
}
POOLS = tuple(DEPTHS)

PERIPHERY = NpmPackage(
    "@uniswap/v4-periphery",
    "1.0.3",
    "sha512-JxLL0Djv9XcMvI2PatEnWrCrxuEaYNVhHxstndBOP+aJfh1XLg5ec8SDZ0xyoVfg2ElJTvuKpBgnu90bNValsg==",
)

# An ABI shows only `bytes` for all this.
_ROUTER = (
    "Uniswap Universal Router: swaps on V2, V3 and V4, and takes tokens only through Permit2. `execute` has one byte "
    "and one ABI-encoded input for each command: 0x00 V3 exact in and 0x01 V3 exact out (recipient, amount, limit, "
    "bytes path, bool payerIsUser); 0x08 and 0x09, the same on V2 with an address[] path; 0x04 sweep (token, "
    "recipient, minimum); 0x0b wrap and 0x0c unwrap (recipient, amount); 0x10 V4 (bytes actions, bytes[] params). "
    "V4 actions: 0x06 exact in and 0x08 exact out, each one struct (PoolKey, bool zeroForOne, uint128 amount, "
    "uint128 limit, bytes hookData); 0x07 and 0x09, the same over several pools, each one struct (currency, "
    "(currency, fee, tickSpacing, hooks, hookData)[] path, uint128 amount, uint128 limit); "
    "0x0c settle all (currency, maximum); 0x0f take all (currency, minimum)"
)


def currency(token: Erc20) -> Token:
    """Return what the listed pools hold for a token, which for WETH is native ETH."""
    return ETH if token == WETH else token


def pool_key(currency0: Token, currency1: Token, fee: int) -> tuple[str, str, int, int, str]:
    """Return the `PoolKey` of a pool with no hooks."""
    return currency0.address, currency1.address, fee, TICK_SPACINGS[fee], ZERO_ADDRESS


def pool_id(currency0: Token, currency1: Token, fee: int) -> str:
    """Return the id of a pool with no hooks."""
    return "0x" + keccak(encode(POOL_KEY, pool_key(currency0, currency1, fee))).hex()


def deploy(builder: Builder) -> None:
    """Deploy the pool manager, its lenses and the Universal Router, and fill each pool."""
    manager = published(PERIPHERY, "foundry-out/PoolManager.sol/PoolManager.default.json")
    builder.place(POOL_MANAGER, manager, ADMIN)
    pools = "; ".join(f"{currency(a).symbol}/{b.symbol} {fee}, {TICK_SPACINGS[fee]}" for a, b, fee in POOLS)
    about = (
        "Uniswap V4 pool manager, which holds every pool. A PoolKey is (currency0, currency1, fee, tickSpacing, "
        f"hooks), and the zero address is native ETH. Pools with no hooks, by fee and tick spacing: {pools}"
    )
    builder.register("PoolManager", POOL_MANAGER, manager.abi, about)
    for name, address, about in (
        ("V4Quoter", QUOTER, "Uniswap V4 quoter: a swap's result, by a call"),
        ("StateView", STATE_VIEW, "Uniswap V4 state view: a pool's price and liquidity, by the hash of its key"),
    ):
        lens = published(PERIPHERY, f"foundry-out/{name}.sol/{name}.json")
        builder.place(address, lens, POOL_MANAGER)
        builder.register(name, address, lens.abi, about)

    router = published(_packages.UNIVERSAL_ROUTER, "out/UniversalRouter.sol/UniversalRouter.json")
    factories = v2.FACTORY, v3.FACTORY, v2.PAIR_INIT_CODE_HASH, v3.POOL_INIT_CODE_HASH
    managers = POOL_MANAGER, v3.POSITION_MANAGER, POSITION_MANAGER
    builder.place(UNIVERSAL_ROUTER, router, (permit2.PERMIT2, WETH.address, *factories, *managers))
    builder.register("UniversalRouter", UNIVERSAL_ROUTER, router.abi, _ROUTER)

    builder.place(PROVIDER, compiled("uniswap_v4.sol", root=Path(__file__).parent)["Provider"])
    for (a, b, fee), usd in DEPTHS.items():
        _add_pool(builder, a, b, fee, usd)
    builder.set_code(PROVIDER, b"")  # anyone could call it


def _add_pool(builder: Builder, a: Erc20, b: Erc20, fee: int, usd: int) -> None:
    """Create a pool whose liquidity is shaped as a V3 pool's is, with the same surplus."""
    key = pool_key(currency(a), b, fee)
    builder.send(POOL_MANAGER, f"initialize({POOL_KEY},uint160)", key, isqrt((b.for_usd(usd) << 192) // a.for_usd(usd)))
    _, tick = builder.read(STATE_VIEW, "getSlot0(bytes32)(uint160,int24)", pool_id(currency(a), b, fee))
    for token in (a, b):
        builder.fund(currency(token), POOL_MANAGER, token.for_usd(usd // 2))
        builder.fund(currency(token), PROVIDER, token.for_usd(2 * usd))
    # Within a tenth of the root price either way, a token gives about ten times the liquidity.
    for ticks, share in zip(v3.ranges(tick, fee), (usd // 4, usd * 30 // 4), strict=True):
        change = *ticks, isqrt(a.for_usd(share) * b.for_usd(share)), bytes(32)
        builder.send(PROVIDER, f"add(address,{POOL_KEY},(int24,int24,int256,bytes32))", POOL_MANAGER, key, change)
