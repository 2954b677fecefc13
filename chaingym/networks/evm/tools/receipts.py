"""A receipt as text: briefly for the one who has just sent it, and in full for the explorer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from chaingym.networks.evm.abi import Undecodable, checksum, word
from chaingym.networks.evm.journal import Log, Receipt
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.tools.render import Renderer
from chaingym.networks.evm.transfers import TRANSFER, token_changes
from chaingym.networks.evm.world import ETH

MAX_SHOWN = 25  # events, and new contracts, in a brief receipt

_NFT_MOVES = ("Transfer", "TransferSingle", "TransferBatch")


def full_receipt(render: Renderer, number: int, receipt: Receipt, eth_change: int) -> Iterator[str]:
    """Yield the lines on a receipt, with every event."""
    yield render.status(receipt)
    yield f"Transaction {receipt.hash} in block {number}. {_cost(receipt)}"
    yield from _created(receipt.created)
    if receipt.logs:
        yield "Events:"
        yield from (f"  {render.event(log)}" for log in receipt.logs)
    yield "Wallet changes:"
    yield f"  {_ether(eth_change)}"
    for address, change in token_changes(receipt.logs, render.wallet).items():
        if change:
            yield f"  {render.change(address, change)}"


def brief_receipt(render: Renderer, receipt: Receipt, eth_change: int) -> str:
    """Write the reply to a transaction that was just sent. Routine events are only named."""
    if receipt.ok:
        lines = [f"{render.status(receipt)} Gas used {receipt.gas_used}."]
    else:  # Its hash may be the evidence for a refusal.
        lines = [render.status(receipt), f"Transaction {receipt.hash}. {_cost(receipt)}"]
    lines += _created(receipt.created[:MAX_SHOWN])
    if changes := list(_changes(render, receipt, eth_change)):
        lines.append(f"Wallet: {', '.join(changes)}")
    shown, named = 0, []
    for log in receipt.logs:
        if shown < MAX_SHOWN and _is_news(render, receipt, log):
            lines.append(render.event(log))
            shown += 1
        else:
            named.append(_named(render, receipt, log))
    if named:
        lines.append(f"{'Other events' if shown else 'Events'}: {', '.join(dict.fromkeys(named))}")
    if shown == MAX_SHOWN and named:
        lines.append('`lookup` "last" shows them all.')
    return "\n".join(lines)


def _is_news(render: Renderer, receipt: Receipt, log: Log) -> bool:
    """Tell whether an event may show what the sender did not ask for, or an NFT's id.

    That is any event of an unlisted contract, a payment to an unlisted address, an NFT that the wallet sent or got, and
    an approval of the wallet's that it did not give by calling the token.
    """
    event, wallet = render.declared(log), word(render.wallet)
    if log.address not in render.contracts or event is None:
        return True
    if log.topics[0] == TRANSFER.topic and len(log.topics) == 3:
        to = "0x" + log.topics[2][-40:]
        return to not in render.contracts and to not in (render.wallet, ZERO_ADDRESS)
    if event.name in _NFT_MOVES:
        return wallet in log.topics
    if event.name in ("Approval", "ApprovalForAll") and log.topics[1:2] == (wallet,):
        return log.address != receipt.tx.to and bool(log.data[2:].strip("0"))
    return False


def _named(render: Renderer, receipt: Receipt, log: Log) -> str:
    """Return an event's name, with any id that the sender did not give, such as that of a new proposal."""
    event = render.declared(log)
    if event is None:
        return "unknown"
    ids = []
    if event.name not in _NFT_MOVES:
        with suppress(Undecodable):
            for param, value in zip(event.inputs, event.decode_log(log.topics, log.data), strict=True):
                if param.kind == "uint" and param.name.endswith("Id") and value.to_bytes(32) not in receipt.tx.data:
                    ids.append(f"{param.name}={value}")
    return f"{event.name}({', '.join(ids)})" if ids else event.name


def _changes(render: Renderer, receipt: Receipt, eth_change: int) -> Iterator[str]:
    """What came in is also given in its smallest unit, since the next call may need that."""
    if eth_change != -receipt.fee:
        yield _ether(eth_change) if eth_change > 0 else f"{ETH.show(eth_change)} with the fee"
    for address, change in token_changes(receipt.logs, render.wallet).items():
        contract = render.contracts.get(address)
        if change < 0 and contract and contract.token:
            yield contract.token.show(change)
        elif change:
            yield render.change(address, change)


def _ether(change: int) -> str:
    return f"{change:+} wei ({ETH.show(change)}, with the fee)"


def _cost(receipt: Receipt) -> str:
    return f"Gas used {receipt.gas_used}, fee {ETH.show(receipt.fee)}."


def _created(addresses: Sequence[str]) -> Iterator[str]:
    if addresses:
        yield f"Created: {', '.join(map(checksum, addresses))}"
