"""The allowances that Permit2 keeps for an owner."""

from collections.abc import Iterator

from chaingym.authoring.evm import Explorer, amount, decoded, parse_signature, section
from chaingym.protocols.permit2.deployment import PERMIT2

_FIELDS = "address indexed owner, address indexed token, address indexed spender, uint160 amount, uint48 expiration"
_EVENTS = parse_signature(f"Approval({_FIELDS})"), parse_signature(f"Permit({_FIELDS}, uint48 nonce)")
_ALLOWANCE = "allowance(address,address,address)(uint160,uint48)"
_UNLIMITED = 2**160 - 1


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    return section(f"Allowances in {explorer.name(PERMIT2)}", _allowances(explorer, holder))


def _allowances(explorer: Explorer, holder: str) -> Iterator[str]:
    logs = [log for log in explorer.logs(holder) if log.address == PERMIT2]
    grants = [values[:3] for event in _EVENTS for _, values in decoded(logs, event)]
    for token, spender in dict.fromkeys((token, spender) for owner, token, spender in grants if owner == holder):
        allowance, expiration = explorer.chain.read(PERMIT2, _ALLOWANCE, holder, token, spender)
        if allowance:
            size = f"{allowance} (unlimited)" if allowance == _UNLIMITED else amount(explorer.token(token), allowance)
            # No later transaction can use one that expires in this block.
            expiry = "expires" if expiration > explorer.chain.timestamp else "expired"
            yield f"{explorer.symbol(token)} to {explorer.label(spender)}, {expiry} {explorer.time(expiration)}: {size}"
