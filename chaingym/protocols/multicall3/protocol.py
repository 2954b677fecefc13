"""What the world, the ledger and other tasks need to know of this protocol."""

from collections.abc import Iterator
from functools import partial

from chaingym.authoring import NO_RIGHT, WETH, Protocol, Variant
from chaingym.authoring.variants import Solved, approve_briefly
from chaingym.protocols._packages import BEDROCK, UNIVERSAL_ROUTER
from chaingym.protocols.multicall3.deployment import MULTICALL3, deploy


def _brief_approval(solved: Solved) -> Iterator[Variant]:
    play = partial(approve_briefly, WETH, MULTICALL3)
    yield solved.then("Multicall3's approval is revoked again", play, fails_on=NO_RIGHT)


PROTOCOL = Protocol(
    deploy=deploy,
    packages=[BEDROCK, UNIVERSAL_ROUTER],
    open_to_all=[MULTICALL3],
    near_misses=_brief_approval,
)
