"""Across's SpokePool on Ethereum, behind its proxy, from the makers' package; it was not compared with mainnet's. Only
the deposit side is here: there is no other chain and no relayer.
"""

from chaingym.authoring import ADMIN, WETH, Builder, NpmPackage, account, calldata, hardhat

SPOKE_POOL = "0x5c7bcd6e7de5423a257d81b442095a1a6ced35c5"
PACKAGE = NpmPackage(
    "@across-protocol/contracts",
    "4.1.12",
    "sha512-+d1xTLBxGNHDMuZDMaZPunDb46SYzAsIfqrwK6252cP0+9dG7XFX+6hBXpeqyytp7ESe+W8UgpGQdSCxXAdhkw==",
)

QUOTE_TIME_BUFFER = 3600
FILL_DEADLINE_BUFFER = 6 * 3600
PAST_DEPOSITS = 2_500_000

# What a depositor calls. The rest is for relayers and the hub, or deprecated.
_LISTED = {"deposit", "depositNow", "depositV3", "depositV3Now", "unsafeDeposit", "speedUpDeposit", "speedUpV3Deposit"}
_LISTED |= {"getCurrentTime", "depositQuoteTimeBuffer", "fillDeadlineBuffer", "numberOfDeposits", "pausedDeposits"}
_LISTED |= {"wrappedNativeToken", "multicall"}


def deploy(builder: Builder) -> None:
    """Deploy the SpokePool behind its proxy."""
    pool, implementation = hardhat(PACKAGE, "Ethereum_SpokePool"), account("SpokePool implementation")
    proxy = hardhat(PACKAGE, "proxy/ERC1967/ERC1967Proxy", root="artifacts/@openzeppelin/contracts")
    builder.place(implementation, pool, WETH.address, QUOTE_TIME_BUFFER, FILL_DEADLINE_BUFFER)
    builder.place(SPOKE_POOL, proxy, implementation, calldata("initialize(uint32,address)", PAST_DEPOSITS, ADMIN))
    abi = [entry for entry in pool.abi if entry["type"] != "function" or entry["name"] in _LISTED]
    about = "Across bridge: takes deposits for other chains. To bridge ETH, name WETH as the input and send the value"
    builder.register("AcrossSpokePool", SPOKE_POOL, abi, about)
