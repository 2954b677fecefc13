"""Stand-ins for Lido's stETH and wstETH, which have no package. stETH is shares, and loses 1 or 2 wei to rounding as
the real one does; there are no oracle reports, so it never rebases.
"""

from pathlib import Path

from chaingym.authoring import Builder, Erc20, Token, account, compiled
from chaingym.authoring.tokens import read_from_storage

STETH = Token("stETH", "0xae7ab96520de3a18e5e111b5eaab095312d7fe84", 18)  # no `Erc20`: it is had only by staking
WSTETH = read_from_storage(
    Erc20(
        "wstETH",
        "0x7f39c581f595b53c5cb19bd0b3f8da6c935e2ca0",
        18,
        balance_slot=0,
        usd="3156.58",
        supply_slot=2,
        allowance_slot=1,
    )
)

# A share is worth about 1.2048 ETH. Neither figure is round, so that conversions round as on mainnet.
SHARES = 7_553_211_482_913_660_127_503_819
POOLED_ETHER = 9_100_110_377_205_918_344_761_207
WRAPPED = 3_400_000 * 10**18  # which also backs the wstETH that is dealt without wrapping


def deploy(builder: Builder) -> None:
    """Deploy stETH and wstETH, with other holders' stakes in them."""
    contracts, holders = compiled("lido.sol", root=Path(__file__).parent), account("other holders")
    steth, wsteth = contracts["StethStandIn"], contracts["WstethStandIn"]
    builder.place(STETH.address, steth, holders, SHARES, POOLED_ETHER)
    builder.place(WSTETH.address, wsteth, STETH.address)
    builder.send(STETH.address, "transferShares(address,uint256)", WSTETH.address, WRAPPED, sender=holders)
    builder.fund(WSTETH, holders, WRAPPED)
    about = "Lido staked ether, a rebasing ERC-20 token, and Lido's staking pool: `submit` stakes ETH"
    builder.register("stETH", STETH.address, steth.abi, about, stand_in=True, token=STETH)
    about = "Lido wrapped stETH, an ERC-20 token that does not rebase. ETH sent to it is staked and wrapped"
    builder.register("wstETH", WSTETH.address, wsteth.abi, about, stand_in=True, token=WSTETH)
