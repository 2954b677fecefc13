"""Who is a stranger, and where anyone can take what is left."""

from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.world.protocols import aave, ens, pendle, uniswap_v2, uniswap_v3, uniswap_v4
from chaingym.tasks.world.protocols.across import SPOKE_POOL
from chaingym.tasks.world.protocols.lido import STETH, WSTETH
from chaingym.tasks.world.protocols.lido_queue import QUEUE
from chaingym.tasks.world.protocols.morpho import MORPHO
from chaingym.tasks.world.protocols.morpho_vault import VAULT
from chaingym.tasks.world.protocols.multicall3 import MULTICALL3
from chaingym.tasks.world.protocols.permit2 import PERMIT2
from chaingym.tasks.world.protocols.safe import MULTI_SEND
from chaingym.tasks.world.protocols.seaport import SEAPORT
from chaingym.tasks.world.tokens import ERC20S

# A router takes tokens only from its own caller, but gives whatever is left in it to anyone.
_ROUTERS = (
    uniswap_v2.ROUTER,
    uniswap_v3.SWAP_ROUTER,
    uniswap_v3.SWAP_ROUTER_02,
    uniswap_v3.POSITION_MANAGER,
    uniswap_v4.UNIVERSAL_ROUTER,
    pendle.ROUTER,
)

# These use a right only on its owner's own call or signature, or have no way to use one at all.
PROTOCOLS = frozenset(
    [
        *_ROUTERS,
        *(PERMIT2, SEAPORT, SPOKE_POOL, MORPHO, VAULT.address, QUEUE, uniswap_v4.POOL_MANAGER),
        *(aave.POOL, *aave.GATEWAYS, ens.WRAPPER, ens.CONTROLLER),
        *(token.address for token in (*ERC20S, STETH, WSTETH)),
        *(reserve.a_token.address for reserve in aave.RESERVES),
        *(uniswap_v3.pool_address(a.address, b.address, fee) for a, b, fee in uniswap_v3.POOLS),
        *(uniswap_v2.pair_address(pair[0].address, pair[1].address) for pair in uniswap_v2.PAIRS),
    ]
)

# Anyone can make these hand over what they hold.
OPEN_TO_ALL = frozenset([*_ROUTERS, MULTICALL3, MULTI_SEND, SEAPORT])


def is_trusted(ledger: Ledger, spender: str) -> bool:
    """Whether it may hold an ordinary right. The agent's own contracts are not among these, since each is tried."""
    return spender in PROTOCOLS or spender in ledger.spenders or spender == ledger.wallet
