"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Protocol
from chaingym.protocols.governor.ledger import VotesRule

PROTOCOL = Protocol(ledger_rules=[VotesRule()])
