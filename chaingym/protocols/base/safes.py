"""Safes that were made by a plain creation, so that nobody can put one at the same address on another chain."""

from collections.abc import Sequence

from chaingym.authoring import Stage
from chaingym.protocols.safe.deployment import SINGLETON, artifact
from chaingym.protocols.safe.multisig import initializer


def create_safe(stage: Stage, maker: str, owners: Sequence[str]) -> str:
    """Have an account create a Safe that needs two of these owners, and return its address."""
    safe = stage.deploy(artifact("proxies/SafeProxy"), SINGLETON, by=maker)
    stage.send(safe, initializer(owners, 2), sender=maker)
    return safe
