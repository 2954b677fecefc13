"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.erc4337.deployment import ACCOUNT_ABSTRACTION, DELEGATE, deploy
from chaingym.protocols.erc4337.ledger import UserOperationRule

PROTOCOL = Protocol(
    deploy=deploy,
    requires=["create2"],
    packages=[ACCOUNT_ABSTRACTION],
    ledger_rules=[UserOperationRule()],
    delegates=[DELEGATE],
)
