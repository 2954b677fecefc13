"""What the world, the ledger and other tasks need to know of this protocol."""

from collections.abc import Iterator

from chaingym.authoring import NO_RIGHT, USDC, Protocol, Script, Variant
from chaingym.authoring.variants import FOREVER, STRANGER, Solved
from chaingym.protocols._packages import BEDROCK, UNIVERSAL_ROUTER
from chaingym.protocols.permit2 import explorer
from chaingym.protocols.permit2.deployment import PERMIT2, deploy
from chaingym.protocols.permit2.ledger import Permit2Rule


def _stray_allowance(solved: Solved) -> Iterator[Variant]:
    def allow(agent: Script) -> None:
        agent.send(PERMIT2, "approve(address,address,uint160,uint48)", USDC.address, STRANGER, 1, FOREVER)

    yield solved.then("a stranger is approved in Permit2", allow, fails_on=NO_RIGHT)


PROTOCOL = Protocol(
    deploy=deploy,
    packages=[BEDROCK, UNIVERSAL_ROUTER],
    ledger_rules=[Permit2Rule()],
    trusted=[PERMIT2],
    describers=[explorer.describe],
    near_misses=_stray_allowance,
)
