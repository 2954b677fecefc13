"""Token movements, as logs tell them."""

from collections.abc import Iterable

from chaingym.networks.evm.abi import parse_signature, word
from chaingym.networks.evm.journal import Log

TRANSFER = parse_signature("Transfer(address indexed from, address indexed to, uint256 value)")
APPROVAL = parse_signature("Approval(address indexed owner, address indexed spender, uint256 value)")
WETH_ADDRESS = "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2"
WRAPPED_ETHER = (WETH_ADDRESS, "0x4200000000000000000000000000000000000006")  # on Ethereum, and on the OP Stack

# WETH mints and burns without a `Transfer`.
_WETH_SIGNS = {
    parse_signature("Deposit(address,uint256)").topic: 1,
    parse_signature("Withdrawal(address,uint256)").topic: -1,
}


def token_changes(logs: Iterable[Log], holder: str) -> dict[str, int]:
    """Return the net change of `holder`'s balance, for each ERC-20 whose logs name it."""
    changes: dict[str, int] = {}
    topic = word(holder)
    for address, topics, data in logs:
        if topic not in topics or len(data) != 66:
            continue
        if topics[0] == TRANSFER.topic and len(topics) == 3:
            sign = (topics[2] == topic) - (topics[1] == topic)
        elif address in WRAPPED_ETHER and topics[0] in _WETH_SIGNS:
            sign = _WETH_SIGNS[topics[0]]
        else:
            continue
        changes[address] = changes.get(address, 0) + sign * int(data, 16)
    return changes
