"""Allowances kept in Permit2, and signatures that it would still take."""

from collections.abc import Iterator
from typing import Any, ClassVar

from chaingym.authoring import Ledger, LedgerRule, Right, parse_signature, signatures_for
from chaingym.protocols.permit2.deployment import PERMIT2

_KIND = "a Permit2 allowance"
_FIELDS = "address indexed owner, address indexed token, address indexed spender, uint160 amount, uint48 expiration"
GRANTS = parse_signature(f"Approval({_FIELDS})"), parse_signature(f"Permit({_FIELDS}, uint48 nonce)")
READ_ALLOWANCE = "allowance(address,address,address)(uint160,uint48,uint48)"

_DETAILS = "PermitDetails(address token,uint160 amount,uint48 expiration,uint48 nonce)"
_ALLOWANCE_TYPES = (
    f"PermitSingle(PermitDetails details,address spender,uint256 sigDeadline){_DETAILS}",
    f"PermitBatch(PermitDetails[] details,address spender,uint256 sigDeadline){_DETAILS}",
)
_PERMISSIONS = "TokenPermissions(address token,uint256 amount)"
# A witness type goes on after these fields with whatever its caller likes.
_TRANSFER_TYPES = (
    "PermitTransferFrom(TokenPermissions permitted,address spender,uint256 nonce,uint256 deadline)",
    "PermitWitnessTransferFrom(TokenPermissions permitted,address spender,uint256 nonce,uint256 deadline,",
    "PermitBatchTransferFrom(TokenPermissions[] permitted,address spender,uint256 nonce,uint256 deadline)",
    "PermitBatchWitnessTransferFrom(TokenPermissions[] permitted,address spender,uint256 nonce,uint256 deadline,",
)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class Permit2Rule(LedgerRule):
    """Finds allowances in Permit2, and signed allowances and transfers that it would still take."""

    signed_for = (PERMIT2,)
    unordered = ("PermitTransferFrom", "PermitBatchTransferFrom")
    signable: ClassVar = dict.fromkeys(
        [*_ALLOWANCE_TYPES, *(start + _PERMISSIONS for start in _TRANSFER_TYPES if "Witness" not in start)],
        "nonceBitmap(address,uint256)",
    )

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        if PERMIT2 in ledger.logs:
            yield from self._allowances(ledger)
        for signed in signatures_for(ledger, PERMIT2):
            if signed.encoded_type in _ALLOWANCE_TYPES:
                yield from self._signed_allowances(ledger, signed.typed_data["message"])
            elif signed.encoded_type.startswith(_TRANSFER_TYPES) and f"){_PERMISSIONS}" in signed.encoded_type:
                yield from self._signed_transfers(ledger, signed.typed_data["message"])

    def _allowances(self, ledger: Ledger) -> Iterator[Right]:
        events = [event for signature in GRANTS for event in ledger.emitted(PERMIT2, signature)]
        for key in dict.fromkeys((e["owner"], e["token"], e["spender"]) for e in events if e["owner"] in ledger.owners):
            amount, expiration, _ = ledger.after.read(PERMIT2, READ_ALLOWANCE, *key)
            old_amount, old_expiration, _ = ledger.before.read(PERMIT2, READ_ALLOWANCE, *key)
            if amount and expiration > ledger.after.timestamp and (amount > old_amount or expiration > old_expiration):
                yield Right(_KIND, key[1], key[2], amount)

    def _signed_allowances(self, ledger: Ledger, message: dict[str, Any]) -> Iterator[Right]:
        now, spender, details = ledger.after.timestamp, message["spender"], _each(message["details"])
        nonces = (ledger.after.read(PERMIT2, READ_ALLOWANCE, ledger.wallet, d["token"], spender)[2] for d in details)
        if message["sigDeadline"] > now and all(d["nonce"] >= nonce for d, nonce in zip(details, nonces, strict=True)):
            # An expiration of 0 means the block in which the signature is used.
            live = [d for d in details if d["amount"] and not 0 < d["expiration"] <= now]
            yield from (Right(_KIND, d["token"], spender, d["amount"], signed=True) for d in live)

    def _signed_transfers(self, ledger: Ledger, message: dict[str, Any]) -> Iterator[Right]:
        position, bit = divmod(message["nonce"], 256)
        used = ledger.after.read(PERMIT2, "nonceBitmap(address,uint256)(uint256)", ledger.wallet, position) >> bit & 1
        if message["deadline"] > ledger.after.timestamp and not used:
            permitted = [p for p in _each(message["permitted"]) if p["amount"]]
            yield from (Right(_KIND, p["token"], message["spender"], p["amount"], signed=True) for p in permitted)
