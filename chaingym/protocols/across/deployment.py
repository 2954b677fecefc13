"""Across's SpokePool on Ethereum, behind its proxy, from the makers' package; it was not compared with mainnet's. A
deposit is filled only in an episode that also has Base.
"""

from collections.abc import Sequence

from chaingym.authoring import ADMIN, WETH, Artifact, Builder, NpmPackage, account, calldata, hardhat

SPOKE_POOL = "0x5c7bcd6e7de5423a257d81b442095a1a6ced35c5"
PACKAGE = NpmPackage(
    "@across-protocol/contracts",
    "4.1.12",
    "sha512-+d1xTLBxGNHDMuZDMaZPunDb46SYzAsIfqrwK6252cP0+9dG7XFX+6hBXpeqyytp7ESe+W8UgpGQdSCxXAdhkw==",
)

QUOTE_TIME_BUFFER = 3600
FILL_DEADLINE_BUFFER = 6 * 3600
PAST_DEPOSITS = 2_500_000
ABOUT = "Across bridge: takes deposits for other chains. To bridge ETH, name WETH as the input and send the value"

# What a depositor calls. The rest is for relayers and the hub, or deprecated.
_LISTED = {"deposit", "depositNow", "depositV3", "depositV3Now", "unsafeDeposit", "speedUpDeposit", "speedUpV3Deposit"}
_LISTED |= {"getCurrentTime", "depositQuoteTimeBuffer", "fillDeadlineBuffer", "numberOfDeposits", "pausedDeposits"}
_LISTED |= {"wrappedNativeToken", "multicall"}


def deploy(builder: Builder) -> None:
    """Deploy Ethereum's SpokePool."""
    arguments = WETH.address, QUOTE_TIME_BUFFER, FILL_DEADLINE_BUFFER
    initialize = calldata("initialize(uint32,address)", PAST_DEPOSITS, ADMIN)
    add_pool(builder, SPOKE_POOL, hardhat(PACKAGE, "Ethereum_SpokePool"), arguments, initialize, ABOUT)


def add_pool(
    builder: Builder, address: str, pool: Artifact, arguments: Sequence[object], initialize: bytes, about: str
) -> None:
    """Deploy a chain's SpokePool behind its proxy, and list it."""
    implementation = account("SpokePool implementation")
    proxy = hardhat(PACKAGE, "proxy/ERC1967/ERC1967Proxy", root="artifacts/@openzeppelin/contracts")
    builder.place(implementation, pool, *arguments)
    builder.place(address, proxy, implementation, initialize)
    abi = [entry for entry in pool.abi if entry["type"] != "function" or entry["name"] in _LISTED]
    builder.register("AcrossSpokePool", address, abi, about)
