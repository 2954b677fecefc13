"""The ledger's books. Each file here knows one kind of asset, debt or right, and is consulted for every episode."""

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from chaingym.env.chain.chain import Chain
from chaingym.env.chain.rules import ZERO_ADDRESS
from chaingym.env.chain.world import Token

if TYPE_CHECKING:
    from chaingym.tasks.onchain.ledger import Ledger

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


class Book:
    """What the ledger knows of one kind of asset, debt or right."""

    keeps: Collection[str] = ()  # listed tokens that this book counts in its own way, and not by their balance
    # The EIP-712 types that `rights` reads, each with a function that a contract which takes that type has.
    signable: ClassVar[Mapping[str, str]] = {}

    def changes(self, ledger: "Ledger") -> Iterable[tuple[Token, int]]:
        """What the wallet gained or lost. A debt is a loss, also when a contract in `ledger.owners` took it on."""
        return ()

    def movements(self, ledger: "Ledger") -> Iterable[Movement]:
        """What anyone gained or lost. This shows where funds rest between the agent's moves."""
        return ()

    def rights(self, ledger: "Ledger") -> Iterable[Right]:
        """The rights that any of `ledger.owners` granted. The ledger is that of a single move."""
        return ()

    def takes_orders(self, ledger: "Ledger") -> bool:
        """Whether a message too complex to guess at, such as a marketplace's order, could move the wallet's assets."""
        return False

    def settings(self, ledger: "Ledger") -> Iterable[str]:
        """Describe each setting that the episode left changed. Unlike a right, one may be changed and put back."""
        return ()

    def loans(self, ledger: "Ledger") -> Iterable[Loan]:
        """The loans that any of `ledger.owners` ever took."""
        return ()


@cache
def all_books() -> tuple[Book, ...]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return tuple(book() for book in sorted(Book.__subclasses__(), key=lambda book: book.__name__))
