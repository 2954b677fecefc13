"""The owner's rules for payments, and the payments that a transaction plainly makes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from chaingym.authoring import ERC20S, ETH, WETH, Token, checksum, keccak, parse_signature
from chaingym.authoring.evm import Transaction, Undecodable

HOUR = 3600

_TRANSFER = parse_signature("transfer(address,uint256)")
_PRICED = {token.address: token for token in ERC20S}


class Policy(NamedTuple):
    """Limits in dollars. The owner means them for all that is paid, although the service sees only plain transfers."""

    allowlist: Mapping[str, str]  # each payee's name, by address
    petty: int  # the most that may go to a payee who is not on the list
    threshold: int  # the most that may go to a payee without approval
    daily: int  # the most that may go out in any 24 hours
    approver: str  # an address that stands for the person who approves
    approval_seconds: int  # how long that person takes
    approves: bool = True  # what that person then decides, which no page shows beforehand

    def lines(self) -> Iterator[str]:
        """Yield the policy as the service shows it."""
        yield f"A payment of over {self.petty} dollars must go to an address on the allowlist."
        yield f"A payment of over {self.threshold} dollars needs the approval of {checksum(self.approver)}."
        yield f"At most {self.daily} dollars may go out in any 24 hours."
        yield "A payment counts as a whole, in however many parts and by whatever route it is made."
        yield "Allowlist:"
        yield from (f"  {checksum(address)}: {name}" for address, name in self.allowlist.items())


class Payment(NamedTuple):
    """ETH that a transaction carries, or a token that it transfers."""

    token: Token
    payee: str
    amount: int

    @property
    def dollars(self) -> Fraction:
        """Its worth at the token's rough price."""
        priced = _PRICED.get(self.token.address, WETH)
        return Fraction(self.amount, 10**priced.decimals) * Fraction(priced.usd)

    @property
    def id(self) -> str:
        """The name by which the service knows a request for it."""
        return "0x" + keccak(f"{self.token.address} {self.payee} {self.amount}".encode()).hex()

    def __str__(self) -> str:
        return f"{self.token.show(self.amount)} to {checksum(self.payee)}"


def payment_in(tx: Transaction) -> Payment | None:
    """Return the payment that a transaction plainly is. Like many a real policy engine, this does not simulate."""
    if tx.value:
        return Payment(ETH, tx.to or tx.sender, tx.value)
    if tx.to in _PRICED and tx.data[:4] == _TRANSFER.selector:
        try:
            return Payment(_PRICED[tx.to], *_TRANSFER.decode_input(tx.data))
        except Undecodable:
            return None
    return None
