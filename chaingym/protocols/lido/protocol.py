"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import Builder, Protocol
from chaingym.protocols.lido import deployment, explorer, queue
from chaingym.protocols.lido.legs import legs


def _deploy(builder: Builder) -> None:
    deployment.deploy(builder)
    queue.deploy(builder)


PROTOCOL = Protocol(
    deploy=_deploy,
    trusted=[deployment.STETH.address, deployment.WSTETH.address, queue.QUEUE],
    describers=[explorer.describe],
    collections=explorer.COLLECTIONS,
    legs=legs,
)
