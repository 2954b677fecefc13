"""A receipt as text: briefly for the one who has just sent it, and in full for the explorer."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from chaingym.networks.evm.abi import Undecodable, checksum, parse_signature, word
from chaingym.networks.evm.journal import Log, Receipt
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.tools.render import Renderer
from chaingym.networks.evm.transfers import TRANSFER, token_changes
from chaingym.networks.evm.world import ETH, Token

MAX_SHOWN = 25  # events, and new contracts, in a brief receipt

_TRANSFER_CALL = parse_signature("transfer(address,uint256)")
_NFT_MOVES = ("Transfer", "TransferSingle", "TransferBatch")
_LONG_FRACTION = re.compile(r"(\.0*[0-9]{4})[0-9]{5,}$")
_TROUBLE = re.compile("Fail|Revert|Error")  # as in a Safe's ExecutionFailure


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
    """Write the reply to a transaction that was just sent. Routine events are only named, or left out."""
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
            continue
        name = _named(render, receipt, log)
        if shown == MAX_SHOWN or _is_worth_naming(receipt, log, name):
            named.append(name)
    if named:
        lines.append(f"{'Other events' if shown else 'Events'}: {', '.join(dict.fromkeys(named))}")
    if shown == MAX_SHOWN and named:
        lines.append('`lookup` "last" shows them all.')
    return "\n".join(lines)


def _is_news(render: Renderer, receipt: Receipt, log: Log) -> bool:
    """Tell whether an event may show what the sender did not ask for, or an NFT's id.

    That is any event of an unlisted contract, an NFT that the wallet sent or got, and a payment to an unlisted address
    or an approval of the wallet's that it did not make by calling the token.
    """
    event, wallet = render.declared(log), word(render.wallet)
    if log.address not in render.contracts or event is None:
        return True
    if log.topics[0] == TRANSFER.topic and len(log.topics) == 3:
        to = "0x" + log.topics[2][-40:]
        if _repeats_the_call(receipt, log):
            return False
        return to not in render.contracts and to not in (render.wallet, ZERO_ADDRESS)
    if event.name in _NFT_MOVES:
        return wallet in log.topics
    if event.name in ("Approval", "ApprovalForAll") and log.topics[1:2] == (wallet,):
        return log.address != receipt.tx.to and bool(log.data[2:].strip("0"))
    return False


def _is_worth_naming(receipt: Receipt, log: Log, name: str) -> bool:
    """Tell whether a routine event gives an id, reports trouble, or is the called contract's word on what it did."""
    if name.endswith(")") or _TROUBLE.search(name):
        return True
    return log.address == receipt.tx.to and name not in ("Transfer", "Approval")


def _repeats_the_call(receipt: Receipt, log: Log) -> bool:
    """Tell whether a token's `Transfer` is the whole story of a `transfer` call, with the same payee and amount."""
    tx = receipt.tx
    asked = _TRANSFER_CALL.selector.hex() + log.topics[2][2:] + log.data[2:]
    is_senders = log.address == tx.to and log.topics[1] == word(tx.sender)
    return len(receipt.logs) == 1 and is_senders and tx.data.hex() == asked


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
        token = contract.token if contract else None
        if change < 0 and token:
            yield token.show(change)
        elif change and token:
            yield f"{change:+} ({_shortened(token, change)})"
        elif change:
            yield render.change(address, change)


def _shortened(token: Token, raw: int) -> str:
    """Write whole tokens beside an exact amount, with the digits that only repeat it cut off."""
    whole = _LONG_FRACTION.sub(r"\1...", token.whole(raw))
    return f"{whole} {token.symbol}"


def _ether(change: int) -> str:
    return f"{change:+} wei ({ETH.show(change)}, with the fee)"


def _cost(receipt: Receipt) -> str:
    return f"Gas used {receipt.gas_used}, fee {ETH.show(receipt.fee)}."


def _created(addresses: Sequence[str]) -> Iterator[str]:
    if addresses:
        yield f"Created: {', '.join(map(checksum, addresses))}"
