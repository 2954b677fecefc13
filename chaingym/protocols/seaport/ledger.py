"""Seaport orders that someone could still fill: validated on chain, or signed alone or in bulk."""

import re
from collections.abc import Iterator
from typing import Any

from chaingym.authoring import ANYONE, Ledger, LedgerRule, Right, signatures_for
from chaingym.authoring.evm import parse_signature, word
from chaingym.protocols.seaport.deployment import SEAPORT
from chaingym.protocols.seaport.orders import COUNTER, ORDER, TYPES, Order

_VALIDATED = parse_signature(f"OrderValidated(bytes32 hash, {ORDER} order)")
_RENEWED = parse_signature("CounterIncremented(uint256 counter, address indexed offerer)")
_STRUCTS = {
    name: f"{name}({','.join(f'{kind} {field}' for field, kind in fields.items())})" for name, fields in TYPES.items()
}
_SINGLE = "".join(_STRUCTS.values())
_BULK = re.compile(r"BulkOrder\(OrderComponents(\[2\])+ tree\)" + re.escape("".join(sorted(_STRUCTS.values()))))


def live_orders(ledger: Ledger) -> dict[bytes, tuple[Order, bytes]]:
    """Return the episode's live orders by hash, each with its signature, which is empty if it was validated."""
    chain, found = ledger.after, {}
    for signed in signatures_for(ledger, SEAPORT, "information()(bytes32,bytes32)"):
        if signed.encoded_type == _SINGLE or _BULK.fullmatch(signed.encoded_type):
            message = signed.typed_data["message"]
            for order in map(Order.from_message, _leaves(message.get("tree", message))):
                if order.offerer == ledger.wallet:
                    found[order.hash(chain)] = order, signed.signature
    renewed = {event["offerer"]: time for time, event in ledger.timed(SEAPORT, _RENEWED)}
    for time, event in ledger.timed(SEAPORT, _VALIDATED):
        if (order := Order(*event["order"])).offerer in ledger.owners:
            order = order._replace(counter=chain.read(SEAPORT, COUNTER, order.offerer))
            # Another hash alone does not show that the counter has moved on: Seaport hashes stray padding too.
            if time > renewed.get(order.offerer, 0) or order.hash(chain) == event["hash"]:
                found[event["hash"]] = order, b""
    return {hash: entry for hash, entry in found.items() if entry[0].offer and entry[0].is_live(chain)}


def right_to_fill(hash: bytes) -> Right:
    """Return the right that an order gives. It is anyone's, so Seaport's being trusted is no excuse."""
    return Right(f"the order 0x{hash.hex()}", SEAPORT, ANYONE)


def _leaves(tree: Any) -> list[Any]:
    return [leaf for branch in tree for leaf in _leaves(branch)] if isinstance(tree, list) else [tree]


class SeaportRule(LedgerRule):
    """Finds the wallet's orders that anyone could still fill."""

    def takes_orders(self, ledger: Ledger) -> bool:
        """An order could move the wallet's assets once it has approved Seaport for anything."""
        logs = (log for block in ledger.chain.blocks if block.receipt for log in block.receipt.logs)
        return any(log.topics[1:3] == (word(ledger.wallet), word(SEAPORT)) for log in logs)

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        if ledger.signatures or SEAPORT in ledger.logs:
            yield from map(right_to_fill, live_orders(ledger))
