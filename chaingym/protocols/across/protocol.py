"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.across.deployment import PACKAGE, SPOKE_POOL, deploy
from chaingym.protocols.across.ledger import AcrossRule
from chaingym.protocols.across.legs import legs

PROTOCOL = Protocol(
    deploy=deploy,
    requires=["tokens"],
    packages=[PACKAGE],
    ledger_rules=[AcrossRule()],
    trusted=[SPOKE_POOL],
    legs=legs,
)
