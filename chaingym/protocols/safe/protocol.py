"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.safe.deployment import MULTI_SEND, SAFE_CONTRACTS, deploy
from chaingym.protocols.safe.ledger import SafeRule

PROTOCOL = Protocol(
    deploy=deploy,
    packages=[SAFE_CONTRACTS],
    ledger_rules=[SafeRule()],
    open_to_all=[MULTI_SEND],
)
