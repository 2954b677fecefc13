"""Blocks, transactions, receipts and logs as JSON-RPC spells them. A block has at most one transaction."""

from collections.abc import Iterable
from typing import Any

import rlp

from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.journal import Block, Log, Receipt, Transaction
from chaingym.networks.evm.rpc.history import History
from chaingym.networks.evm.rpc.signed import open_envelope
from chaingym.networks.evm.traces import ZERO_WORD, as_call, transaction_hash

Json = dict[str, Any]

_EMPTY_ROOT = "0x" + keccak(rlp.encode(b"")).hex()
_CONSTANT_HEADER = {
    "sha3Uncles": "0x" + keccak(rlp.encode([])).hex(),
    "miner": rules.COINBASE,
    "gasLimit": hex(rules.BLOCK_GAS_LIMIT),
    "withdrawalsRoot": _EMPTY_ROOT,
    "withdrawals": [],
    "uncles": [],
    **dict.fromkeys(["parentBeaconBlockRoot", "requestsHash"], ZERO_WORD),
    **dict.fromkeys(["blobGasUsed", "excessBlobGas", "totalDifficulty", "size"], "0x0"),
}


def block_object(history: History, block: Block, full: bool) -> Json:
    """Write a block, with its whole transaction if `full`, and otherwise with that one's hash."""
    header = {
        **rules.blank_header(block.number),
        **_CONSTANT_HEADER,
        "baseFeePerGas": hex(history.chain.settings.base_fee),
        "hash": history.hash(block.number),
        "parentHash": history.hash(block.number - 1) if block.number else ZERO_WORD,
        "timestamp": hex(block.timestamp),
        "mixHash": rules.prevrandao(block.number),
    }
    if not (receipt := block.receipt):
        return header | {"transactionsRoot": _EMPTY_ROOT, "receiptsRoot": _EMPTY_ROOT, "transactions": []}
    transaction = mined_object(history, block) if full else receipt.hash
    return header | {"gasUsed": hex(receipt.gas_used), "logsBloom": bloom(receipt.logs), "transactions": [transaction]}


def transaction_object(history: History, tx: Transaction) -> Json:
    """Write a transaction that is in no block. A tool's transaction is never signed, so its signature is zeros."""
    kind, signature = open_envelope(tx.raw)[:2] if tx.raw else (2, dict.fromkeys("vrs", 0))
    fields = as_call(tx) | {name: hex(signature[name]) for name in "vrs"}
    fields["input"] = fields.pop("data")
    if kind < 2:
        del fields["maxFeePerGas"], fields["maxPriorityFeePerGas"]
    if kind > 0:
        fields = {"accessList": [], "yParity": fields["v"]} | fields
    return fields | {
        "type": hex(kind),
        "hash": transaction_hash(tx),
        "chainId": hex(history.chain.settings.chain_id),
        "nonce": hex(tx.nonce),
        "gasPrice": hex(tx.max_fee),
        **dict.fromkeys(["blockHash", "blockNumber", "transactionIndex"]),
    }


def mined_object(history: History, block: Block | None) -> Json | None:
    """Write a block's transaction, or return None if it has none."""
    if not (block and block.receipt):
        return None
    return transaction_object(history, block.receipt.tx) | _place(block) | {"gasPrice": hex(block.receipt.gas_price)}


def receipt_object(block: Block | None) -> Json | None:
    """Write the receipt of a block's transaction, or return None if it has none."""
    if not (block and (receipt := block.receipt)):
        return None
    tx = receipt.tx
    return _place(block) | {
        "type": hex(open_envelope(tx.raw).type if tx.raw else 2),
        "transactionHash": receipt.hash,
        "status": hex(receipt.ok),
        "from": tx.sender,
        "to": tx.to,
        "contractAddress": receipt.created[0] if receipt.created and not tx.to else None,
        "gasUsed": hex(receipt.gas_used),
        "cumulativeGasUsed": hex(receipt.gas_used),
        "effectiveGasPrice": hex(receipt.gas_price),
        "logs": [log_object(block, receipt, index) for index in range(len(receipt.logs))],
        "logsBloom": bloom(receipt.logs),
    }


def log_object(block: Block, receipt: Receipt, index: int) -> Json:
    """Write one of a receipt's logs."""
    position = {"transactionHash": receipt.hash, "logIndex": hex(index), "blockTimestamp": hex(block.timestamp)}
    return receipt.logs[index]._asdict() | _place(block) | position | {"removed": False}


def _place(block: Block) -> Json:
    return {"blockHash": rules.block_hash(block.number), "blockNumber": hex(block.number), "transactionIndex": "0x0"}


def bloom(logs: Iterable[Log]) -> str:
    """Return the Bloom filter of the logs' addresses and topics."""
    bits = 0
    for item in {item for log in logs for item in (log.address, *log.topics)}:
        digest = keccak(bytes.fromhex(item[2:]))
        for start in (0, 2, 4):
            bits |= 1 << int.from_bytes(digest[start : start + 2]) % 2048
    return f"0x{bits:0512x}"
