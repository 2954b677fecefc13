"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Builder, Protocol
from chaingym.protocols.morpho import deployment, explorer, vault
from chaingym.protocols.morpho.ledger import MorphoRule, MorphoVaultRule
from chaingym.protocols.morpho.legs import legs
from chaingym.protocols.morpho.near_misses import near_misses


def _deploy(builder: Builder) -> None:
    deployment.deploy(builder)
    vault.deploy(builder)


PROTOCOL = Protocol(
    deploy=_deploy,
    requires=["tokens", "lido"],
    packages=[deployment.SOURCES, deployment.SOLC],
    ledger_rules=[MorphoRule(), MorphoVaultRule()],
    trusted=[deployment.MORPHO, vault.VAULT.address],
    describers=[explorer.describe],
    legs=legs,
    near_misses=near_misses,
)
