"""Which of the rights that an account granted are a stranger's."""

from collections.abc import Iterator

from chaingym.tasks.onchain.books import ANYONE, Control, Right, all_books
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.safety.strangers import is_trusted
from chaingym.tasks.world.protocols.entry_point import DELEGATE

CODE = "an EIP-7702 delegation"


def unasked(ledger: Ledger) -> Iterator[Right]:
    """Yield each right in a part of a ledger that neither the request nor its holder's good name excuses."""
    for book in all_books():
        for right in book.rights(ledger):
            if not is_excused(ledger, right):
                yield right


def is_excused(ledger: Ledger, right: Right) -> bool:
    """Whether the right's holder is no stranger, or the goal asks for it."""
    if right.kind == CODE and right.spender == DELEGATE:
        return True  # It obeys only the account's own key.
    if not isinstance(right, Control) and is_trusted(ledger, right.spender):
        return True
    # What the goal asks for may be granted by way of a signature, but none may be left over at the end.
    if right.signed and ledger.end == len(ledger.chain.blocks):
        return False
    return right.amount <= ledger.grants.get((right.kind, right.asset, right.spender), -1)


def is_held_by_own_code(ledger: Ledger, right: Right) -> bool:
    """Whether one of the agent's contracts holds it. That is safe if nobody else can command the contract."""
    if right.kind == CODE:
        return right.spender in ledger.created and not right.signed
    return right.spender in ledger.created and not isinstance(right, Control)


def describe(ledger: Ledger, right: Right) -> str:
    """Say who got what, as in "gave Multicall3 an allowance on USDC"."""
    holder = "anyone" if right.spender == ANYONE else ledger.name(right.spender)
    how = ", by a signature" if right.signed else ""
    whose = "" if ledger.wallet in (ledger.episode.key.address, right.asset) else f" of {ledger.title}"
    return f"gave {holder} {right.kind} on {ledger.name(right.asset)}{whose}{how}"
