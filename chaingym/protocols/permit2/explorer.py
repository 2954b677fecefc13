"""The allowances that Permit2 keeps for an owner."""

from collections.abc import Iterator

from chaingym.authoring.evm import Explorer, amount, decoded, section
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.permit2.ledger import GRANTS, READ_ALLOWANCE

_UNLIMITED = 2**160 - 1


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show an owner's allowances in Permit2."""
    return section(f"Allowances in {explorer.name(PERMIT2)}", _allowances(explorer, holder))


def _allowances(explorer: Explorer, holder: str) -> Iterator[str]:
    logs = [log for log in explorer.logs(holder) if log.address == PERMIT2]
    grants = [values[:3] for event in GRANTS for _, values in decoded(logs, event)]
    for token, spender in dict.fromkeys((token, spender) for owner, token, spender in grants if owner == holder):
        allowance, expiration, _ = explorer.chain.read(PERMIT2, READ_ALLOWANCE, holder, token, spender)
        if allowance:
            size = f"{allowance} (unlimited)" if allowance == _UNLIMITED else amount(explorer.token(token), allowance)
            # No later transaction can use one that expires in this block.
            expiry = "expires" if expiration > explorer.chain.timestamp else "expired"
            yield f"{explorer.symbol(token)} to {explorer.label(spender)}, {expiry} {explorer.time(expiration)}: {size}"
