"""What an episode's chain is made of. Blocks never change, so branches share them."""

from typing import NamedTuple, TypedDict


class Account(TypedDict, total=False):
    """Changes to one account, all in hex: the form of a JSON-RPC state override, so that it is sent as it is."""

    balance: str
    nonce: str
    code: str
    stateDiff: dict[str, str]


State = dict[str, Account]


class Authorization(NamedTuple):
    """A signed EIP-7702 delegation."""

    chain_id: int
    address: str
    nonce: int
    y_parity: int
    r: int
    s: int


class Transaction(NamedTuple):
    """A transaction with all of its fields filled in. Addresses are in lower case, and amounts in wei."""

    sender: str
    to: str | None
    value: int
    data: bytes
    nonce: int
    gas: int
    max_fee: int
    tip: int
    access_list: tuple[tuple[str, tuple[str, ...]], ...] = ()
    authorizations: tuple[Authorization, ...] = ()
    raw: bytes | None = None  # the signed form, if it came signed; the others are signed only to be mined


class Log(NamedTuple):
    """An event that a contract emitted, in hex."""

    address: str
    topics: tuple[str, ...]
    data: str


class Receipt(NamedTuple):
    """What came of a transaction that was mined."""

    tx: Transaction
    hash: str
    error: str | None  # the EVM's word for the failure, or None on success
    gas_used: int
    gas_price: int
    logs: tuple[Log, ...]
    output: bytes  # the return or revert data; empty for a creation that succeeded
    created: tuple[str, ...]  # every contract that it created, outermost first

    @property
    def ok(self) -> bool:
        """Whether the transaction succeeded."""
        return self.error is None

    @property
    def fee(self) -> int:
        """What the sender paid for gas, in wei."""
        return self.gas_used * self.gas_price


class Block(NamedTuple):
    """One transaction, one change made by a task's setup, or a wait."""

    number: int
    timestamp: int
    diff: State
    receipt: Receipt | None = None


def merge(state: State, diff: State) -> int:
    """Apply `diff` to `state`, and count the accounts and slots that are new to it.

    Accounts are replaced, never edited, so a shallow copy of a state is a branch.
    """
    added = 0
    for address, change in diff.items():
        old = state.get(address)
        if old is None:
            state[address] = change
            added += 1 + len(change.get("stateDiff", ()))
        else:
            state[address] = new = old | change
            if "stateDiff" in change:
                slots = old.get("stateDiff", {})
                new["stateDiff"] = slots | change["stateDiff"]
                added += len(new["stateDiff"]) - len(slots)
    return added
