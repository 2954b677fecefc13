"""Calls that an account makes for someone: a Safe, a timelock or a smart account."""

from typing import NamedTuple

from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.world import ETH, Token


class Call(NamedTuple):
    """A call as a batch lists it: the target, the wei to send, and the calldata."""

    to: str
    value: int
    data: bytes


def payment(token: Token, recipient: str, amount: int) -> Call:
    """Return the call that pays ETH or a token."""
    if token == ETH:
        return Call(recipient, amount, b"")
    return Call(token.address, 0, calldata("transfer(address,uint256)", recipient, amount))
