"""Reads signed transactions: legacy, EIP-2930, EIP-1559 and EIP-7702.

eth-account's reader is not used, because it takes what no node does: a high `s`, a parity of 27, a nonce over 64 bits.
"""

from typing import Any, NamedTuple

import rlp
from rlp.sedes import Binary, CountableList, List, big_endian_int, binary

from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.errors import Rejected
from chaingym.networks.evm.journal import Authorization, Transaction
from chaingym.networks.evm.traces import signer

MAX_RAW_BYTES = rules.MAX_DATA_BYTES + 16_384

_ADDRESS = Binary.fixed_length(20)
_SEDES = {
    "to": Binary.fixed_length(20, allow_empty=True),
    "data": binary,
    "access": CountableList(List([_ADDRESS, CountableList(Binary.fixed_length(32))])),
    "delegations": CountableList(List([big_endian_int, _ADDRESS, *[big_endian_int] * 4])),
}
_CALL = ("gas", "to", "value", "data")
_FIELDS = {  # by type, before the signature
    0: ("nonce", "max_fee", *_CALL),
    1: ("chain_id", "nonce", "max_fee", *_CALL, "access"),
    2: ("chain_id", "nonce", "tip", "max_fee", *_CALL, "access"),
    4: ("chain_id", "nonce", "tip", "max_fee", *_CALL, "access", "delegations"),
}
_BITS = {"chain_id": 64, "nonce": 64, "gas": 64, "tip": 128, "max_fee": 128, "value": 256, "v": 64}
_DELEGATION_BITS = {"chain_id": 256, "nonce": 64, "y_parity": 8, "r": 256, "s": 256}


class Envelope(NamedTuple):
    """A signed transaction's fields, before their values are checked."""

    type: int
    fields: dict[str, Any]  # with v, r and s
    digest: bytes  # what was signed


def open_envelope(raw: bytes, chain_id: int = 0) -> Envelope:
    """Decode a signed transaction. `chain_id` goes into the digest of a legacy one. Raises `Rejected`."""
    if not 0 < len(raw) <= MAX_RAW_BYTES:
        raise Rejected(f"a signed transaction must have from 1 to {MAX_RAW_BYTES} bytes")
    prefix = raw[:1] if 0 < raw[0] < 0x80 else b""
    kind = int.from_bytes(prefix)
    if kind not in _FIELDS:
        raise Rejected("blob transactions are not supported" if kind == 3 else f"there is no transaction type {kind}")
    names = (*_FIELDS[kind], "v", "r", "s")
    try:
        items = rlp.decode(raw[len(prefix) :])
        values = List([_SEDES.get(name, big_endian_int) for name in names]).deserialize(items)
        fields = dict(zip(names, values, strict=True))
    except (rlp.RLPException, RecursionError, TypeError, ValueError):
        raise Rejected(f"these bytes are not a signed transaction of type {kind}") from None
    return Envelope(kind, fields, keccak(prefix + rlp.encode(items[:-3] + ([] if kind else [chain_id, 0, 0]))))


def read_transaction(raw: bytes, chain_id: int = rules.ETHEREUM.chain_id) -> Transaction:
    """Decode a transaction and recover its sender. Raises `Rejected` if a node would refuse it in any state."""
    kind, fields, digest = open_envelope(raw, chain_id)
    _check_sizes(fields, _BITS)
    if not kind and fields["v"] < 35:
        raise Rejected("only replay-protected (EIP-155) transactions are allowed")
    signed_for, y_parity = (fields["chain_id"], fields["v"]) if kind else divmod(fields["v"] - 35, 2)
    if signed_for != chain_id:
        raise Rejected(f"invalid chain id: it is signed for {signed_for}, and this chain is {chain_id}")
    sender = signer(digest, y_parity, fields["r"], fields["s"])
    if sender is None:
        raise Rejected("invalid signature")
    delegations = tuple(Authorization(id, _hex(to), *rest) for id, to, *rest in fields.get("delegations", ()))
    for delegation in delegations:
        _check_sizes(delegation._asdict(), _DELEGATION_BITS)
    if kind == 4 and not (delegations and fields["to"]):
        raise Rejected("an EIP-7702 transaction needs a recipient and at least one authorisation")
    return Transaction(
        sender=sender,
        to=_hex(fields["to"]) if fields["to"] else None,
        **{name: fields[name] for name in ("value", "data", "nonce", "gas", "max_fee")},
        tip=fields.get("tip", fields["max_fee"]),
        access_list=tuple((_hex(address), tuple(map(_hex, keys))) for address, keys in fields.get("access", ())),
        authorizations=delegations,
        raw=raw,
    )


def _check_sizes(fields: dict[str, Any], bits: dict[str, int]) -> None:
    for name, size in bits.items():
        if fields.get(name, 0) >> size:
            raise Rejected(f"its {name.replace('_', ' ')} does not fit {size} bits")


def _hex(data: bytes) -> str:
    return "0x" + data.hex()
