"""The allowlist. A method's annotations are what validates its parameters."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import ConfigDict, Field, validate_call

from chaingym.errors import ToolError
from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Block
from chaingym.networks.evm.rpc.logs import find_logs
from chaingym.networks.evm.rpc.objects import Json, block_object, mined_object, receipt_object, transaction_object
from chaingym.networks.evm.rpc.params import (
    U64,
    U256,
    Address,
    BlockId,
    BlockOverrides,
    Call,
    Data,
    Hash,
    LogFilter,
    Overrides,
    Plan,
)
from chaingym.networks.evm.rpc.session import Session
from chaingym.networks.evm.rpc.signed import read_transaction
from chaingym.networks.evm.rpc.simulation import Planner, Simulation
from chaingym.networks.evm.traces import as_call

MAX_FEE_HISTORY = 1_024
MAX_FILTERS = 100
MAX_NEW_BLOCKS = 256
SENDING = ("eth_sendRawTransaction", "eth_sendRawTransactionSync")  # the only methods that change the chain

_CONSTANTS = {
    "web3_clientVersion": "chaingym",
    "net_listening": True,
    "net_peerCount": "0x0",
    "eth_syncing": False,
    "eth_accounts": (),
    "eth_maxPriorityFeePerGas": "0x0",
    "eth_blobBaseFee": "0x1",
}
METHODS: dict[str, Callable[..., Any]] = {name: lambda *_, value=value: value for name, value in _CONSTANTS.items()}


def method(*names: str) -> Callable[[Callable[..., Any]], None]:
    """Put a function on the allowlist under these names."""

    def register(function: Callable[..., Any]) -> None:
        METHODS.update(dict.fromkeys(names, validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)))

    return register


@method("net_version")
def _network_id(session: Session) -> str:
    return str(session.chain.settings.chain_id)


@method("eth_chainId")
def _chain_id(session: Session) -> str:
    return hex(session.chain.settings.chain_id)


@method("eth_gasPrice")
def _gas_price(session: Session) -> str:
    return hex(session.chain.settings.base_fee)


# State


@method("eth_getBalance")
def _balance(session: Session, address: Address, block: BlockId = None) -> str:
    return hex(session.history.state(block).balance(address))


@method("eth_getTransactionCount")
def _nonce(session: Session, address: Address, block: BlockId = None) -> str:
    return hex(session.history.state(block).nonce(address))


@method("eth_getCode")
def _code(session: Session, address: Address, block: BlockId = None) -> str:
    return session.history.state(block).code(address)


@method("eth_getStorageAt")
def _storage(session: Session, address: Address, slot: U256, block: BlockId = None) -> str:
    return word(session.history.state(block).storage(address, slot))


# Simulations


@method("eth_call")
def _call(
    session: Session,
    call: Call,
    block: BlockId = None,
    accounts: Overrides = None,
    header: BlockOverrides | None = None,
) -> Any:
    pending = block == "pending"
    chain = _overridden(session.history.state(block), accounts, header, pending=pending)
    return chain.simulate("eth_call", as_call(call.as_transaction()), pending=pending)


@method("eth_estimateGas")
def _estimate(
    session: Session,
    call: Call,
    block: BlockId = None,
    accounts: Overrides = None,
    header: BlockOverrides | None = None,
) -> Any:
    chain = _overridden(session.history.state(block), accounts, header, pending=True)
    return chain.simulate("eth_estimateGas", as_call(call.as_transaction()), pending=True)


def _overridden(chain: Chain, accounts: Overrides, header: BlockOverrides | None, *, pending: bool) -> Chain:
    if not (accounts or header):
        return chain
    simulation = Simulation(chain, pending=pending)
    simulation.override(accounts, header)
    return simulation


@method("eth_createAccessList")
def _access_list(session: Session, call: Call, block: BlockId = None, accounts: Overrides = None) -> Json:
    simulation = Simulation(session.history.state(block), pending=True)
    simulation.override(accounts, None)
    return simulation.access_list(call)


@method("eth_simulateV1")
def _simulate(session: Session, plan: Plan, block: BlockId = None) -> list[Json]:
    return Planner(session.history, session.history.state(block), plan).blocks()


# Blocks


def _find(session: Session, block: BlockId) -> Block | None:
    number = session.history.find(block)
    return None if number is None else session.history.block(number)


@method("eth_blockNumber")
def _number(session: Session) -> str:
    return hex(session.chain.number)


@method("eth_getBlockByNumber", "eth_getBlockByHash")
def _block(session: Session, block: BlockId, full: bool | None = False) -> Json | None:
    found = _find(session, block)
    return block_object(session.history, found, bool(full)) if found else None


@method("eth_getBlockTransactionCountByNumber", "eth_getBlockTransactionCountByHash")
def _count(session: Session, block: BlockId) -> str | None:
    found = _find(session, block)
    return hex(found.receipt is not None) if found else None


@method("eth_getBlockReceipts")
def _receipts(session: Session, block: BlockId) -> list[Json | None] | None:
    found = _find(session, block)
    if not found:
        return None
    return [receipt_object(found)] if found.receipt else []


@method("eth_feeHistory")
def _fees(
    session: Session,
    count: U64,
    newest: BlockId,
    percentiles: Annotated[list[float], Field(max_length=100)] | None = None,
) -> Json:
    """No tip is ever needed, so it suggests none."""
    end = session.history.number(newest) + 1
    count = min(count, MAX_FEE_HISTORY, end)
    receipts = [session.history.block(number).receipt for number in range(end - count, end)]
    return {
        "oldestBlock": hex(end - count),
        "baseFeePerGas": [hex(session.chain.settings.base_fee)] * (count + 1),
        "gasUsedRatio": [receipt.gas_used / rules.BLOCK_GAS_LIMIT if receipt else 0.0 for receipt in receipts],
        "reward": [["0x0"] * len(percentiles or ())] * count,
    }


# Transactions


@method("eth_sendRawTransaction")
def _send(session: Session, raw: Data) -> str:
    return session.submit(read_transaction(bytes.fromhex(raw[2:]), session.chain.settings.chain_id), may_wait=True)


@method("eth_sendRawTransactionSync")
def _send_sync(session: Session, raw: Data, timeout: U64 | None = None) -> Json | None:
    hash = session.submit(read_transaction(bytes.fromhex(raw[2:]), session.chain.settings.chain_id), may_wait=False)
    return receipt_object(session.history.holding(hash))


@method("eth_getTransactionByHash")
def _transaction(session: Session, hash: Hash) -> Json | None:
    waiting = session.waiting(hash)
    if waiting:
        return transaction_object(session.history, waiting)
    return mined_object(session.history, session.history.holding(hash))


@method("eth_getTransactionByBlockNumberAndIndex", "eth_getTransactionByBlockHashAndIndex")
def _transaction_at(session: Session, block: BlockId, index: U64) -> Json | None:
    return None if index else mined_object(session.history, _find(session, block))


@method("eth_getRawTransactionByHash")
def _raw(session: Session, hash: Hash) -> str | None:
    block = session.history.holding(hash)
    raw = block.receipt.tx.raw if block and block.receipt else None
    return "0x" + raw.hex() if raw else None


@method("eth_getTransactionReceipt")
def _receipt(session: Session, hash: Hash) -> Json | None:
    return receipt_object(session.history.holding(hash))


# Logs and filters


@method("eth_getLogs")
def _logs(session: Session, query: LogFilter) -> list[Json]:
    return find_logs(session.history, query)


@method("eth_newFilter", "eth_newBlockFilter")
def _new_filter(session: Session, query: LogFilter | None = None) -> str:
    if len(session.filters) >= MAX_FILTERS:
        raise ToolError(f"There may be {MAX_FILTERS} filters at a time.")
    id = max(session.filters, default=0) + 1
    session.filters[id] = query, session.chain.number
    return hex(id)


def _filter(session: Session, id: int) -> tuple[LogFilter | None, int]:
    if id not in session.filters:
        raise ToolError("filter not found: in the shell, a filter lasts for one command")
    return session.filters[id]


@method("eth_getFilterLogs")
def _filter_logs(session: Session, id: U256) -> list[Json]:
    query, _ = _filter(session, id)
    return find_logs(session.history, query) if query else []


@method("eth_getFilterChanges")
def _filter_changes(session: Session, id: U256) -> list[Json] | list[str]:
    (query, seen), latest = _filter(session, id), session.chain.number
    session.filters[id] = query, latest
    if query:
        return find_logs(session.history, query, since=seen + 1)
    return [session.history.hash(number) for number in range(seen + 1, latest + 1)[-MAX_NEW_BLOCKS:]]


@method("eth_uninstallFilter")
def _uninstall_filter(session: Session, id: U256) -> bool:
    return session.filters.pop(id, None) is not None
