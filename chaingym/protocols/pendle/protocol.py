"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.pendle.deployment import PACKAGE, ROUTER, deploy

PROTOCOL = Protocol(
    deploy=deploy,
    packages=[PACKAGE],
    trusted=[ROUTER],
    open_to_all=[ROUTER],
)
