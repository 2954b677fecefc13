"""What a rule of the ledger reports: rights, movements of assets, and loans."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.world import Token

ALLOWANCE = "an allowance"  # the kind of right that lets its spender take an amount of a token
ANYONE = ZERO_ADDRESS  # as the spender of a right


class Right(NamedTuple):
    """Something that `spender` can do with an account's assets, and could not before."""

    kind: str
    asset: str
    spender: str
    amount: int = 0  # its size, where it has one
    signed: bool = False  # whether it is still only a signature, which `spender` has yet to use


class Control(Right):
    """A right that only the request can excuse, whoever holds it, such as a say in the account itself."""


class Movement(NamedTuple):
    """A change of what someone holds of an asset."""

    holder: str
    asset: Token
    amount: int


class Loan(NamedTuple):
    """A debt that was taken on at some time, in the setup or by the agent."""

    name: str
    contracts: Collection[str]  # a transaction that changes the position makes one of these log
    can_be_liquidated: Callable[[Chain], bool]
