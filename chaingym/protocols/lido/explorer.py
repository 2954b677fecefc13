"""Requests in Lido's withdrawal queue that have not been claimed."""

from collections.abc import Iterator

from chaingym.authoring import Explorer, section
from chaingym.protocols.lido.deployment import STETH
from chaingym.protocols.lido.queue import QUEUE

COLLECTIONS = (QUEUE,)

_STATUS = "getWithdrawalStatus(uint256[])((uint256,uint256,address,uint256,bool,bool)[])"


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show a holder's withdrawal requests."""
    return section(f"Withdrawal requests ({explorer.name(QUEUE)})", _requests(explorer, holder))


def _requests(explorer: Explorer, holder: str) -> Iterator[str]:
    for id in sorted(explorer.entry(holder, QUEUE, "getWithdrawalRequests(address)(uint256[])", holder) or ()):
        ((steth, _, _, requested, finalized, _),) = explorer.chain.read(QUEUE, _STATUS, [id])
        status = "finalized" if finalized else "pending"
        yield f"#{id}: {explorer.amount(STETH.address, steth)}, requested {explorer.time(requested)}, {status}"
