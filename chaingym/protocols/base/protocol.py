"""Base adds nothing to Ethereum's world. It declares a chain, with what the world and the ledger need to know there."""

from chaingym.authoring import OtherChain, Protocol
from chaingym.protocols._packages import BEDROCK, UNIVERSAL_ROUTER
from chaingym.protocols.across import deployment as across
from chaingym.protocols.across.ledger import AcrossRule
from chaingym.protocols.base import explorer, uniswap
from chaingym.protocols.base.deployment import deploy
from chaingym.protocols.base.sides import BASE
from chaingym.protocols.multicall3.deployment import MULTICALL3
from chaingym.protocols.safe.deployment import MULTI_SEND, SAFE_CONTRACTS
from chaingym.protocols.safe.ledger import SafeRule
from chaingym.protocols.tokens.usdc import STABLECOIN
from chaingym.protocols.uniswap import v3

_ROUTERS = (uniswap.ROUTER, uniswap.POSITION_MANAGER)
_ON_BASE = Protocol(
    deploy=deploy,
    packages=[BEDROCK, UNIVERSAL_ROUTER, STABLECOIN, SAFE_CONTRACTS, across.PACKAGE, v3.CORE, v3.PERIPHERY, v3.ROUTERS],
    ledger_rules=[AcrossRule(BASE.pool), SafeRule()],
    trusted=[BASE.pool, BASE.weth.address, BASE.usdc.address, *_ROUTERS, *(p.address for p in uniswap.VENUE.listed)],
    open_to_all=[MULTICALL3, MULTI_SEND, *_ROUTERS],
    describers=[explorer.describe],
    venues=[uniswap.VENUE],
)

PROTOCOL = Protocol(
    chains=[OtherChain(name=BASE.name, settings=BASE.settings, usdc=BASE.usdc, protocol=_ON_BASE)],
    describers=[explorer.describe],
)
