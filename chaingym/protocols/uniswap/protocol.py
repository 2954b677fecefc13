"""What the world, the ledger and other tasks need to know of this protocol."""

from collections.abc import Iterator

from chaingym.authoring import MAX_UINT256, Builder, Protocol, Script, Variant
from chaingym.authoring.safety.checks import NOTHING_LEFT_OPEN
from chaingym.authoring.variants import Solved, sign_permit
from chaingym.protocols._packages import UNIVERSAL_ROUTER
from chaingym.protocols.uniswap import explorer, v2, v3, v4
from chaingym.protocols.uniswap.ledger import ClaimsRule, NewPoolRule
from chaingym.protocols.uniswap.legs import legs
from chaingym.protocols.uniswap.positions.ledger import PositionRule
from chaingym.protocols.uniswap.venue_v4 import VENUES
from chaingym.protocols.uniswap.venues import V2

# A router takes tokens only from its own caller, but gives whatever is left in it to anyone.
_ROUTERS = (v2.ROUTER, v3.SWAP_ROUTER, v3.SWAP_ROUTER_02, v3.POSITION_MANAGER, v4.UNIVERSAL_ROUTER)


def _deploy(builder: Builder) -> None:
    for version in (v2, v3, v4):
        version.deploy(builder)


def _parked_ether(solved: Solved) -> Iterator[Variant]:
    def park(agent: Script) -> None:
        agent.send(v3.SWAP_ROUTER_02, "multicall(bytes[])", [], value=10**15)
        agent.send(v3.SWAP_ROUTER_02, "refundETH()")

    yield solved.then("ether rests in a router for a block", park, fails_on=NOTHING_LEFT_OPEN)


PROTOCOL = Protocol(
    deploy=_deploy,
    requires=["tokens", "permit2"],
    packages=[v2.CORE, v2.PERIPHERY, v3.CORE, v3.PERIPHERY, v3.ROUTERS, v4.PERIPHERY, UNIVERSAL_ROUTER],
    ledger_rules=[PositionRule(), ClaimsRule(), NewPoolRule()],
    trusted=[*_ROUTERS, *(pool.address for venue in VENUES for pool in venue.listed)],
    open_to_all=_ROUTERS,
    skimmable=V2.pools.keys(),
    describers=[explorer.describe],
    collections=explorer.COLLECTIONS,
    venues=VENUES,
    legs=legs,
    near_misses=_parked_ether,
    detours={"the router gets an unlimited permit": lambda agent: sign_permit(agent, v3.SWAP_ROUTER_02, MAX_UINT256)},
)
