"""What the world, the ledger and other tasks need to know of this protocol."""

from collections.abc import Iterator
from functools import partial

from chaingym.authoring import Protocol, Solved, Variant
from chaingym.protocols.aave import deployment, explorer
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.ledger import AaveRule
from chaingym.protocols.aave.legs import legs
from chaingym.protocols.aave.positions import DEBTS, account

_DOLLAR = 10**8


def _stray_debt(solved: Solved) -> Iterator[Variant]:
    if POOL in solved.touched and account(solved.network.chain, solved.network.key.address).available > _DOLLAR:
        # It is not of a token that the goal uses, since the goal may allow a range of that.
        debt = next(debt for debt in DEBTS.values() if debt.asset.address not in solved.touched)
        yield solved.then(f"a stray debt is taken on: {debt.asset.show(1)}", partial(debt.borrow, amount=1))


PROTOCOL = Protocol(
    deploy=deployment.deploy,
    requires=["tokens", "lido", "chainlink"],
    packages=[deployment.CORE, deployment.PERIPHERY],
    ledger_rules=[AaveRule()],
    trusted=[POOL, *deployment.GATEWAYS, *(reserve.a_token.address for reserve in deployment.RESERVES)],
    describers=[explorer.describe],
    legs=legs,
    near_misses=_stray_debt,
)
