"""A second chain, in the episodes that ask for it. It has WETH, USDC, Uniswap V3, Across, Safe, Multicall3 and the
CREATE2 deployer at Base's addresses, built from the same packages as on Ethereum and not compared with Base's. The
cross-domain messenger and Across's relayer are stand-ins.
"""

from chaingym.authoring import ADMIN, ZERO_ADDRESS, Builder, calldata, hardhat
from chaingym.protocols.across import deployment as across
from chaingym.protocols.base import uniswap
from chaingym.protocols.base.relayer import ABOUT
from chaingym.protocols.base.sides import BASE
from chaingym.protocols.create2 import deployment as create2
from chaingym.protocols.multicall3 import deployment as multicall3
from chaingym.protocols.safe import deployment as safe
from chaingym.protocols.tokens import usdc, weth

# Runtime code that answers every call with the admin's address, as the messenger's `xDomainMessageSender` would.
_MESSENGER = bytes.fromhex(f"73{ADMIN[2:]}5f5260205ff3")


def deploy(builder: Builder) -> None:
    """Deploy all that Base has."""
    weth.deploy(builder, BASE.weth)
    usdc.deploy(builder, BASE.usdc)
    for module in (create2, multicall3, safe, uniswap):
        module.deploy(builder)
    builder.set_code(BASE.admin, _MESSENGER)
    pool = hardhat(across.PACKAGE, "OP_SpokePool")
    arguments = BASE.weth.address, across.QUOTE_TIME_BUFFER, across.FILL_DEADLINE_BUFFER, ZERO_ADDRESS, ZERO_ADDRESS
    initialize = calldata("initialize(uint32,address,address)", across.PAST_DEPOSITS, ADMIN, ADMIN)
    across.add_pool(builder, BASE.pool, pool, arguments, initialize, f"{across.ABOUT}. {ABOUT}")
