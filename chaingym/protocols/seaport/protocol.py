"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.seaport.deployment import SEAPORT, SEAPORT_JS, deploy
from chaingym.protocols.seaport.ledger import SeaportRule

PROTOCOL = Protocol(
    deploy=deploy,
    packages=[SEAPORT_JS],
    ledger_rules=[SeaportRule()],
    trusted=[SEAPORT],
    open_to_all=[SEAPORT],
)
