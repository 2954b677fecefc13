"""What the world, the ledger and other tasks need to know of this protocol."""

from collections.abc import Iterator

from chaingym.authoring import NO_RIGHT, STRANGER, Protocol, Script, Solved, Variant
from chaingym.protocols.ens import explorer
from chaingym.protocols.ens.deployment import CONTROLLER, PACKAGE, REVERSE_REGISTRAR, WRAPPER, deploy
from chaingym.protocols.ens.ledger import EnsRule


def _lent_name(solved: Solved) -> Iterator[Variant]:
    def lend(agent: Script) -> None:
        for manager in (STRANGER, agent.wallet):
            agent.send(REVERSE_REGISTRAR, "claim(address)", manager)

    if solved.tries_slow_variants:
        yield solved.then("a stranger manages the wallet's name for a while", lend, fails_on=NO_RIGHT)


PROTOCOL = Protocol(
    deploy=deploy,
    requires=["chainlink"],
    packages=[PACKAGE],
    ledger_rules=[EnsRule()],
    trusted=[WRAPPER, CONTROLLER],
    describers=[explorer.describe],
    collections=explorer.COLLECTIONS,
    near_misses=_lent_name,
)
