"""Calls that an account makes for someone: a Safe, a timelock or a smart account."""

from typing import NamedTuple

from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.world import ETH, Token


class Call(NamedTuple):
    to: str
    value: int
    data: bytes


def payment(token: Token, recipient: str, amount: int) -> Call:
    if token == ETH:
        return Call(recipient, amount, b"")
    return Call(token.address, 0, calldata("transfer(address,uint256)", recipient, amount))
