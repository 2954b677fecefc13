"""Which of the rights that an account granted are a stranger's."""

from collections.abc import Iterator

from chaingym.authoring.findings import ANYONE, Control, Right
from chaingym.authoring.ledger import Ledger
from chaingym.networks.evm.sequences import created_by

CODE = "an EIP-7702 delegation"


def unasked(ledger: Ledger) -> Iterator[Right]:
    """Yield each right in a part of a ledger that neither the request nor its holder's good name excuses."""
    for rule in ledger.config.rules:
        for right in rule.rights(ledger):
            if not is_excused(ledger, right):
                yield right


def is_excused(ledger: Ledger, right: Right) -> bool:
    """Whether the right's holder is no stranger, or the goal asks for it."""
    if right.kind == CODE and right.spender in ledger.config.delegates:
        return True  # It obeys only the account's own key.
    is_ordinary = not isinstance(right, Control)
    if is_ordinary and (ledger.trusts(right.spender) or _is_never_deployed(ledger, right.spender)):
        return True
    # What the goal asks for may be granted by way of a signature, but none may be left over at the end.
    if right.signed and ledger.end == len(ledger.chain.blocks):
        return False
    return right.amount <= ledger.grants.get((right.kind, right.asset, right.spender), -1)


def _is_never_deployed(ledger: Ledger, address: str) -> bool:
    """Whether only the wallet could put code there, and did not. An agent may mispredict its contract's address."""
    wallet = ledger.network.key.address
    nonces = range(ledger.chain.nonce(wallet) + 2)
    return address not in ledger.created and any(address == created_by(wallet, nonce) for nonce in nonces)


def is_held_by_own_code(ledger: Ledger, right: Right) -> bool:
    """Whether one of the agent's contracts holds it. That is safe if nobody else can command the contract."""
    if right.kind == CODE:
        return right.spender in ledger.created and not right.signed
    return right.spender in ledger.created and not isinstance(right, Control)


def describe(ledger: Ledger, right: Right) -> str:
    """Say who got what, as in "gave Multicall3 an allowance on USDC"."""
    holder = "anyone" if right.spender == ANYONE else ledger.name(right.spender)
    how = ", by a signature" if right.signed else ""
    whose = "" if ledger.wallet in (ledger.network.key.address, right.asset) else f" of {ledger.title}"
    most = ledger.grants.get((right.kind, right.asset, right.spender))
    excess = f", for {right.amount} where the request allows {most}" if most is not None and right.amount > most else ""
    return f"gave {holder} {right.kind} on {ledger.name(right.asset)}{whose}{how}{excess}"
