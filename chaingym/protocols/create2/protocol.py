"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols._packages import BEDROCK
from chaingym.protocols.create2.deployment import deploy

PROTOCOL = Protocol(deploy=deploy, packages=[BEDROCK])
