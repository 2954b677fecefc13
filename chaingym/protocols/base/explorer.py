"""An address's deposits between the two chains, as Across's own explorer would show them."""

from collections.abc import Iterator

from chaingym.authoring import Explorer, checksum, section
from chaingym.protocols.base.relayer import ABOUT
from chaingym.protocols.base.sides import SIDES
from chaingym.protocols.base.transfers import Transfer, transfers


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the deposits that are from or for a holder, in an episode that has both chains."""
    if any(side.name not in explorer.chains for side in SIDES):
        return
    own = [each for each in transfers(explorer.chains) if holder in (each.order.depositor, each.order.recipient)]
    yield from section(f"Across deposits ({ABOUT})", (_line(explorer, transfer) for transfer in own))


def _line(explorer: Explorer, transfer: Transfer) -> str:
    order, token = transfer.order, transfer.token
    if token:
        what = f"{token.show(order.amount)} for {token.show(order.output)} on {transfer.origin.other}"
    else:
        what = f"{order.amount} of {order.token} for {order.output} of {order.output_token} on chain {order.chain}"
    if transfer.filled_at:
        fate = f"filled {explorer.time(transfer.filled_at)}"
        if token and transfer.delivered != order.output:
            fate += f", with {token.show(transfer.delivered)}"
    elif transfer.refunded_at:
        fate = f"refunded {explorer.time(transfer.refunded_at)}"
    elif transfer.is_open_at(explorer.chain.timestamp):
        fate = f"open until {explorer.time(transfer.deadline)}"
    else:
        fate = f"expired {explorer.time(transfer.deadline)}"
    recipient = checksum(order.recipient) if len(order.recipient) == 42 else order.recipient
    return f"#{transfer.event['id']} on {transfer.origin}: {what}, to {recipient}; {fate}"
