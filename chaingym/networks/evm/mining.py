"""The second opinion: every block is also signed and mined on an Anvil of its own, and the two must agree."""

import gzip
from typing import Any

import orjson
from eth_account import Account

from chaingym.errors import InfrastructureError
from chaingym.networks.evm import rules, traces
from chaingym.networks.evm.abi import checksum, word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.executor.anvil import Anvil, RpcError, setters
from chaingym.networks.evm.executor.node import Node
from chaingym.networks.evm.journal import Block, Log, Receipt, Transaction
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.world import World

# Mining keeps parent hashes here (EIP-2935), and like BLOCKHASH they are not the overlay's.
HISTORY_CONTRACT = "0x0000f90827f1c53a10cb7a02335b175320002935"

_GETTERS = {
    "anvil_setBalance": "eth_getBalance",
    "anvil_setNonce": "eth_getTransactionCount",
    "anvil_setCode": "eth_getCode",
    "anvil_setStorageAt": "eth_getStorageAt",
}


class Diverged(InfrastructureError):
    """The mined chain is not what the overlay said it would be."""


class MinedChain(Chain):
    """A chain that also mines each block, and raises `Diverged` where the two differ."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        assert isinstance(world.executor, Node)
        self.anvil = Anvil([*world.executor.args(), "--auto-impersonate"], world.settings)

    def close(self) -> None:
        """Stop the mining Anvil."""
        self.anvil.close()

    def _commit(self, block: Block) -> None:
        try:
            if block.receipt:
                self._mine(block, block.receipt)
            else:
                for method, params in setters(block.diff):
                    self.anvil.request(method, *params)
        except RpcError as error:
            raise Diverged(f"Block {block.number} could not be mined: {error}") from error
        except OSError as error:
            raise InfrastructureError(f"The mining Anvil failed: {error}") from error
        self._append(block)

    def _mine(self, block: Block, receipt: Receipt) -> None:
        self.anvil.request("anvil_loadState", _blank_parent(block.number, self.settings.base_fee))
        self.anvil.request("anvil_setNextBlockBaseFeePerGas", hex(self.settings.base_fee))
        self.anvil.request("evm_setNextBlockTimestamp", block.timestamp)
        tx = receipt.tx
        if tx.raw or (self.signer and tx.sender == self.signer.address):
            raw = tx.raw or sign(tx, self.signer, self.settings.chain_id)
            mined = self.anvil.request("eth_sendRawTransactionSync", "0x" + raw.hex())
        else:  # one of a task's own actors, which have no keys
            mined = self.anvil.request("eth_sendTransactionSync", traces.as_call(tx))
        logs = tuple(Log(log["address"], tuple(log["topics"]), log["data"]) for log in mined["logs"])
        where = f"block {block.number}"
        _compare(f"The number of {where}", block.number, int(mined["blockNumber"], 16))
        _compare(f"The success of {where}", receipt.ok, mined["status"] == "0x1")
        _compare(f"The gas of {where}", receipt.gas_used, int(mined["gasUsed"], 16))
        _compare(f"The logs of {where}", receipt.logs, logs)
        written = setters(block.diff)
        found = self.anvil.batch([(_GETTERS[method], (*params[:-1], "latest")) for method, params in written])
        for (method, params), actual in zip(written, found, strict=True):
            _compare(f"{_GETTERS[method]}{params[:-1]} after {where}", params[-1], actual)

    def audit(self) -> None:
        """Compare every account of the mined chain with the overlay, which finds changes that a trace left out."""
        mined = _dump(self.anvil.request("anvil_dumpState"))
        base = self._base_of(mined) if self.world.forked else _dump(self.world.executor.read_base("anvil_dumpState"))
        for address in {*mined, *base, *self.overlay} - {HISTORY_CONTRACT}:
            before, after, change = base.get(address, {}), mined.get(address, {}), self.overlay.get(address, {})
            for field, empty in (("balance", "0x0"), ("nonce", "0x0"), ("code", "0x")):
                ours = change.get(field, before.get(field, empty))
                _compare(f"The {field} of {address}", ours, after.get(field, empty))
            slots = before.get("storage", {}) | change.get("stateDiff", {})
            for slot in {*slots, *after.get("storage", ())}:
                theirs = after.get("storage", {}).get(slot, traces.ZERO_WORD)
                _compare(f"Slot {slot} of {address}", slots.get(slot, traces.ZERO_WORD), theirs)

    def _base_of(self, mined: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """Return the base state's values for what `mined` has. A fork's dump has only what was touched."""
        base = self.world.base
        return {
            address: {
                "balance": base("eth_getBalance", address),
                "nonce": base("eth_getTransactionCount", address),
                "code": base("eth_getCode", address),
                "storage": {slot: base("eth_getStorageAt", address, slot) for slot in account["storage"]},
            }
            for address, account in mined.items()
        }


def sign(tx: Transaction, key: Key | None, chain_id: int = rules.ETHEREUM.chain_id) -> bytes:
    """Sign a transaction, and return the bytes that a node takes."""
    assert key
    fields: dict[str, Any] = traces.as_call(tx) | {
        "chainId": chain_id,
        "nonce": tx.nonce,
        "to": checksum(tx.to) if tx.to else b"",
    }
    del fields["from"]
    for entry in fields.get("authorizationList", ()):
        entry |= {name: int(value, 16) for name, value in entry.items() if name != "address"}
    return bytes(Account.sign_transaction(fields, key.secret).raw_transaction)


def _compare(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Diverged(f"{what}: {str(ours)[:300]} in the overlay, but {str(theirs)[:300]} when mined.")


def _blank_parent(number: int, base_fee: int) -> str:
    """Return a state whose last block is blank, which pins the next block's number, coinbase and PREVRANDAO."""
    environment = {
        "number": hex(number - 1),
        "beneficiary": rules.COINBASE,
        "timestamp": "0x0",
        "gas_limit": rules.BLOCK_GAS_LIMIT,
        "basefee": base_fee,
        "difficulty": "0x0",
        "prevrandao": traces.ZERO_WORD,
        "blob_excess_gas_and_price": {"excess_blob_gas": 0, "blob_gasprice": 1},
    }
    parent = {"header": rules.blank_header(number - 1), "transactions": [], "ommers": []}
    state = {"block": environment, "best_block_number": number - 1, "accounts": {}, "blocks": [parent]}
    return "0x" + orjson.dumps(state).hex()


def _dump(packed: str) -> dict[str, dict[str, Any]]:
    accounts: dict[str, dict[str, Any]] = orjson.loads(gzip.decompress(bytes.fromhex(packed[2:])))["accounts"]
    for account in accounts.values():
        account["nonce"] = hex(account["nonce"])
        account["storage"] = {word(slot): word(value) for slot, value in account["storage"].items()}
    return accounts
