"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.chainlink.deployment import deploy

PROTOCOL = Protocol(deploy=deploy)
