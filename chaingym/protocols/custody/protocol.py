"""Custody adds nothing to the world or to the ledger. Its families bring their own tools."""

from chaingym.authoring import Protocol

PROTOCOL = Protocol()
