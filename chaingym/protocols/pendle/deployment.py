"""Pendle V2's router and factories, from a release later than mainnet's at this block, and not compared with it. A task
creates its own market with them, over stand-ins for the SY of wstETH, and for USDe, sUSDe and their SYs. There are no
rewards, limit orders or swap aggregator.
"""

from functools import cache
from pathlib import Path

from chaingym.authoring import DAY, Builder, NpmPackage, compiled, hardhat
from chaingym.authoring.evm import ADMIN, Abi, Artifact, Signature, account

ROUTER = "0x888888888889758f76e7103c6cbf23abbf58f946"
# Mainnet's fifth factories, the newest at this block. Anyone may create a market with them, there as here.
YIELD_FACTORY = "0x35a338522a435d46f77be32c70e215b813d0e3ac"
MARKET_FACTORY = "0x6fcf753f2c67b83f7b09746bbc4fa0047b35d050"
TREASURY = "0x8270400d528c34e1596ef367eedec99080a1b592"

PACKAGE = NpmPackage(
    "@pendle/core-v2",
    "6.11.0",
    "sha512-Q7h2KaYzYl8kZKNPe5qWKHYtdToVEL9FqCH0/5ab9/H34JBdutQoqo8hcggfaPYlziOOQ79dgbWfvyzMDJNQCw==",
)
PT = "core/YieldContracts/PendlePrincipalToken"
YT = "core/YieldContracts/PendleYieldToken"
MARKET = "core/Market/PendleMarketV7"

_FACETS = ("AddRemoveLiqV3", "SwapPTV3", "SwapYTV3", "MiscV3", "Simple", "CallbackV3")
# The router has them all, but their signatures would not fit one observation of `lookup`.
_LISTED = {
    *("swapExactTokenForPt", "swapExactTokenForYt", "addLiquiditySingleToken", "swapExactPtForSy", "swapExactYtForSy"),
    *("swapExactSyForPtSimple", "swapExactSyForYtSimple", "addLiquiditySingleSySimple", "addLiquidityDualSyAndPt"),
    *("removeLiquidityDualSyAndPt", "mintSyFromToken", "mintPyFromSy", "redeemPyToSy"),
}
_INITIALIZED_SLOT = 1


@cache
def artifact(source: str) -> Artifact:
    """Return one of the contracts in Pendle's package."""
    return hardhat(PACKAGE, source, "build/artifacts/contracts")


@cache
def stand_ins() -> dict[str, Artifact]:
    """Return our own contracts for Pendle, by name."""
    return compiled("pendle.sol", root=Path(__file__).parent)


def deploy(builder: Builder) -> None:
    """Deploy the router with its facets, and the two factories."""

    def place(contract: Artifact, label: str) -> str:
        builder.place(account(f"pendle {label}"), contract)
        return account(f"pendle {label}")

    def halves(contract: Artifact, label: str) -> list[object]:
        """A factory keeps the code that it deploys in two accounts."""
        code = bytes.fromhex(contract.bytecode)
        arguments: list[object] = []
        for index, half in enumerate((code[: len(code) // 2], code[len(code) // 2 :])):
            builder.set_code(address := account(f"pendle {label} {index}"), half)
            arguments += address, len(half)
        return arguments

    builder.place(
        ROUTER, artifact("router/PendleRouterV4"), ADMIN, place(artifact("router/ActionStorageV4"), "storage")
    )
    abi: Abi = []
    for name in _FACETS:
        facet = artifact(f"router/Action{name}")
        selectors = [Signature.from_abi(entry).selector for entry in facet.abi if entry["type"] == "function"]
        builder.send(ROUTER, "setSelectorToFacets((address,bytes4[])[])", [(place(facet, name), selectors)])
        abi += [e for e in facet.abi if e not in abi and (e["type"] != "function" or e["name"] in _LISTED)]
    about = (
        "Pendle V2 router: trades PT and YT, and adds liquidity. Its main functions are listed. The zero address is "
        "ETH; swapData and limit may be empty; guesses of (0, the largest uint256, 0, 256, 1e14) search on chain"
    )
    builder.register("PendleRouter", ROUTER, abi, about)

    factory = artifact("core/YieldContracts/PendleYieldContractFactoryUpg")
    builder.place(YIELD_FACTORY, factory, *halves(artifact(YT), "yt"))
    market = artifact(MARKET).link(OracleLib=place(artifact("core/Market/OracleLib"), "oracle"))
    arguments = YIELD_FACTORY, *halves(market, "market"), place(stand_ins()["NoRewards"], "gauge")
    builder.place(MARKET_FACTORY, artifact("core/Market/PendleMarketFactoryV7Upg"), *arguments)
    for address in (YIELD_FACTORY, MARKET_FACTORY):  # they expect a proxy, and lock their own storage
        builder.set_storage(address, _INITIALIZED_SLOT, 0)
    fees = 3 * 10**16, 3 * 10**16
    builder.send(YIELD_FACTORY, "initialize(uint96,uint128,uint128,address,address)", DAY, *fees, TREASURY, ADMIN)
    builder.send(MARKET_FACTORY, "initialize(address,address,uint8)", ADMIN, TREASURY, 80)
