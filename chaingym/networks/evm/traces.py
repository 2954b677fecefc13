"""From Anvil's two traces of a transaction to its receipt and its changes."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import rlp

from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.journal import Account, Authorization, Log, Receipt, State, Transaction
from chaingym.networks.evm.keys import recover

CALL_TRACER = {"tracer": "callTracer", "tracerConfig": {"withLog": True}}
# Code would be most of a diff's bytes, and the calls already tell what a creation deployed.
DIFF_TRACER = {"tracer": "prestateTracer", "tracerConfig": {"diffMode": True, "disableCode": True}}
ZERO_WORD = "0x" + "00" * 32

_CREATIONS = ("CREATE", "CREATE2")

Frame = Mapping[str, Any]
HALF_ORDER = 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF5D576E7357A4501DDFE92F46681B20A0


@lru_cache(maxsize=4096)
def _shared(text: str) -> str:
    """Live episodes keep one copy of each common address, topic and slot. `sys.intern` may never free its own."""
    return text


def as_call(tx: Transaction) -> dict[str, Any]:
    """Write a transaction as the call object of JSON-RPC."""
    call: dict[str, Any] = {
        "from": tx.sender,
        "to": tx.to,
        "value": hex(tx.value),
        "data": "0x" + tx.data.hex(),
        "gas": hex(tx.gas),
        "maxFeePerGas": hex(tx.max_fee),
        "maxPriorityFeePerGas": hex(tx.tip),
    }
    if tx.access_list:
        call["accessList"] = [{"address": address, "storageKeys": keys} for address, keys in tx.access_list]
    if tx.authorizations:
        fields = ("chainId", "address", "nonce", "yParity", "r", "s")
        call["authorizationList"] = [
            {key: hex(value) if isinstance(value, int) else value for key, value in zip(fields, entry, strict=True)}
            for entry in tx.authorizations
        ]
    return call


def transaction_hash(tx: Transaction) -> str:
    """Return a signed transaction's hash. An unsigned one gets a hash of its fields, since signing is slow."""
    fields = tx.raw or f"{tx.sender} {tx.nonce} {tx.to} {tx.value} {tx.gas} {tx.max_fee} {tx.tip} ".encode() + tx.data
    return "0x" + keccak(fields).hex()


def kept_frames(root: Frame) -> Iterator[Frame]:
    """Yield the calls whose effects lasted, outermost first."""
    stack = [root]
    while stack:
        frame = stack.pop()
        if "error" not in frame:
            yield frame
            stack.extend(reversed(frame.get("calls", ())))


def all_frames(root: Frame) -> list[Frame]:
    """Return every call, even those that failed."""
    frames = [root]
    for frame in frames:
        frames += frame.get("calls", ())
    return frames


def called(root: Frame) -> set[str]:
    """Return every account that was called, even by a call that failed."""
    return {frame.get("to", "") for frame in all_frames(root)}


def read_receipt(tx: Transaction, calls: Frame, base_fee: int) -> Receipt:
    """Make a transaction's receipt from the trace of its calls."""
    frames = list(kept_frames(calls))
    logs = sorted([(int(log["index"], 16), log) for frame in frames for log in frame.get("logs", ())])
    error = calls.get("error")
    return Receipt(
        tx=tx,
        hash=transaction_hash(tx),
        error=error,
        gas_used=int(calls["gasUsed"], 16),
        gas_price=min(tx.max_fee, base_fee + tx.tip),
        logs=tuple([Log(_shared(log["address"]), tuple(map(_shared, log["topics"])), log["data"]) for _, log in logs]),
        output=bytes.fromhex(calls.get("output", "0x")[2:]) if tx.to or error else b"",
        created=tuple([frame["to"] for frame in frames if frame["type"] in _CREATIONS]),
    )


def read_traces(tx: Transaction, calls: Frame, changes: Frame, base_fee: int) -> tuple[Receipt, State]:
    """Make a transaction's receipt, and all of its changes to the state, from its two traces."""
    receipt, diff = read_receipt(tx, calls, base_fee), read_diff(changes)
    for frame in kept_frames(calls) if receipt.created else ():
        if frame["type"] in _CREATIONS and frame.get("output", "0x") != "0x":
            diff.setdefault(frame["to"], {})["code"] = frame["output"]
        # Destroyed in the transaction that created it. The trace omits that ether sent there beforehand is gone.
        elif frame["type"] == "SELFDESTRUCT" and frame["from"] in receipt.created:
            diff[frame["from"]] = {"balance": "0x0", "nonce": "0x0", "code": "0x"}
    return receipt, diff


def read_diff(changes: Frame) -> State:
    """Return the changes to balances, nonces and storage that the diff tracer reports."""
    before, after = changes["pre"], changes["post"]
    diff: State = {}
    for address in {**before, **after}:
        new = after.get(address, {})
        change: Account = {}
        if "balance" in new:
            change["balance"] = new["balance"]
        if "nonce" in new:
            change["nonce"] = hex(new["nonce"])
        # A slot that was set to zero is only in `before`.
        if slots := dict.fromkeys(before.get(address, {}).get("storage", ()), ZERO_WORD) | new.get("storage", {}):
            change["stateDiff"] = dict(zip(map(_shared, slots), slots.values(), strict=True))
        if change:
            diff[_shared(address)] = change
    return diff


def authority(entry: Authorization, chain_id: int) -> str | None:
    """Return the account that signed a delegation, or None if it is not validly signed for this chain."""
    if entry.chain_id not in (0, chain_id):
        return None
    digest = keccak(b"\x05" + rlp.encode([entry.chain_id, bytes.fromhex(entry.address[2:]), entry.nonce]))
    return signer(digest, entry.y_parity, entry.r, entry.s)


def signer(digest: bytes, y_parity: int, r: int, s: int) -> str | None:
    """Return who signed a transaction or a delegation. Unlike `ecrecover`, a node refuses a high `s` (EIP-2)."""
    return recover(digest, y_parity, r, s) if y_parity < 2 and s <= HALF_ORDER else None
