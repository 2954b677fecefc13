"""Calls that a client runs on a changed state or in a changed block. None of them reaches the episode's chain."""

from collections.abc import Iterator
from typing import Any

from chaingym.errors import ToolError
from chaingym.networks.evm import rules, traces, working_set
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Block, Log, Receipt, State, Transaction, merge
from chaingym.networks.evm.rpc.history import History
from chaingym.networks.evm.rpc.objects import Json, block_object, bloom, log_object, transaction_object
from chaingym.networks.evm.rpc.params import BlockOverrides, Call, Overrides, Plan, PlannedCall
from chaingym.networks.evm.transfers import TRANSFER

MAX_CALLS = 256  # in one `eth_simulateV1`. Together they may use the gas of one block
ETHER = "0x" + "ee" * 20  # the emitter of the logs that stand for transfers of ether
LAST_PRECOMPILE = 0x11

_REVERTED, _HALTED = 3, -32015


class Simulation(Chain):
    """A throw-away copy of a chain, whose calls all run in the block that `header` describes."""

    def __init__(self, chain: Chain, *, pending: bool) -> None:
        super().__init__(chain.world)
        self.overlay = dict(chain.overlay)
        self.header = dict(chain._header_of(next_block=pending))
        self._cleared: set[str] = set()  # the accounts that keep none of the base state's storage

    def override(self, accounts: Overrides, block: BlockOverrides | None) -> None:
        """Change accounts, and fields of the block."""
        for address, override in (accounts or {}).items():
            merge(self.overlay, {address: override.as_change()})
            if override.state is not None:
                self._cleared.add(address)
                self.overlay[address] = self.overlay[address] | {"stateDiff": override.slots()}
        if block:
            self.header |= block.as_header()

    def _header_of(self, *, next_block: bool) -> dict[str, str]:
        return self.header

    def _state_for(self, call: dict[str, Any], header: dict[str, str]) -> State:
        state: dict[str, Any] = dict(self.overlay)
        for address in self._cleared:
            state[address] = account = dict(state[address])
            account["state"] = account.pop("stateDiff")
        return state

    def simulate(self, method: str, call: dict[str, Any], *, pending: bool = False) -> Any:
        return self.world.executor.simulate(method, call, self._state_for(call, self.header), self.header)

    def _validate(self, tx: Transaction) -> None:
        """A simulated call need have no nonce and pay no fee."""

    def access_list(self, call: Call) -> Json:
        """Answer `eth_createAccessList`. Accounts that are warm anyway are listed only for their slots."""
        tx = call.as_transaction()
        (read,) = self._trace(tx, working_set.READS_TRACER)
        warm = {tx.sender, tx.to, self.header["coinbase"], *self.receipt_of(tx).created}
        entries = []
        for address, account in read.items():
            slots = tuple(account.get("storage", ()))
            if slots or (address not in warm and int(address, 16) > LAST_PRECOMPILE):
                entries.append((address, slots))
        tx = tx._replace(access_list=tuple(entries))
        receipt = self.receipt_of(tx)
        answer = {"accessList": traces.as_call(tx).get("accessList", []), "gasUsed": hex(receipt.gas_used)}
        return answer if receipt.ok else answer | {"error": receipt.error}


class Planner:
    """Answers one `eth_simulateV1`: blocks of calls, each of which sees what those before it did."""

    def __init__(self, history: History, start: Chain, plan: Plan) -> None:
        self._history = history
        self._plan = plan
        self._chain = Simulation(start, pending=False)
        self._number, self._timestamp = start.number, start.timestamp
        self._gas_left = rules.BLOCK_GAS_LIMIT

    def blocks(self) -> list[Json]:
        """Run the plan, and return its blocks. Raises `ToolError` if one of its calls could not be mined."""
        planned = self._plan.block_state_calls
        if sum(len(block.calls or ()) for block in planned) > MAX_CALLS:
            raise ToolError(f"A simulation may have {MAX_CALLS} calls.")
        blocks = []
        for block in planned:
            self._open_block(block.state_overrides, block.block_overrides)
            blocks.append(self._write_block([self._run(call) for call in block.calls or ()]))
        return blocks

    def _open_block(self, accounts: Overrides, overrides: BlockOverrides | None) -> None:
        settings = self._chain.settings
        self._chain.header = {
            "number": hex(self._number + 1),
            "time": hex(self._timestamp + settings.block_seconds),
            "baseFee": hex(settings.base_fee if self._plan.validation else 0),
            "coinbase": rules.COINBASE,
            "random": rules.prevrandao(self._number + 1),
        }
        self._chain.override(accounts, overrides)
        number, timestamp = int(self._chain.header["number"], 16), int(self._chain.header["time"], 16)
        if number <= self._number or timestamp <= self._timestamp:
            raise ToolError("Each simulated block must have a higher number and time than the one before.")
        self._number, self._timestamp = number, timestamp

    def _run(self, call: PlannedCall) -> Receipt:
        tx = call.as_transaction()
        if self._gas_left < 21_000:
            raise ToolError(f"The calls of a simulation may use {rules.BLOCK_GAS_LIMIT} gas together.")
        tx = tx._replace(nonce=self._chain.nonce(tx.sender), gas=min(tx.gas, self._gas_left))
        if self._plan.validation:
            tx = self._paying(tx, call)
        calls = self._chain.calls_of(tx) if self._plan.trace_transfers else None
        receipt = self._chain.send(tx, capped=True)
        self._gas_left -= receipt.gas_used
        if receipt.ok and tx.to is None:  # Clients read with a creation, whose output is the new code.
            receipt = receipt._replace(output=bytes.fromhex(self._chain.code(receipt.created[0])[2:]))
        return receipt._replace(logs=tuple(_with_transfers(calls))) if calls else receipt

    def _paying(self, tx: Transaction, call: PlannedCall) -> Transaction:
        """Give a call its fees, and check it as a node would a transaction. The executor checks its funds."""
        if call.nonce not in (None, tx.nonce):
            raise ToolError(f"A call has the nonce {call.nonce}, and its sender's next one is {tx.nonce}.")
        max_fee = call.max_fee_per_gas or call.gas_price or 0
        if max_fee < int(self._chain.header["baseFee"], 16):
            raise ToolError("max fee per gas less than block base fee")
        return tx._replace(max_fee=max_fee, tip=call.max_priority_fee_per_gas or call.gas_price or 0)

    def _write_block(self, receipts: list[Receipt]) -> Json:
        block, header = Block(self._number, self._timestamp, {}), self._chain.header
        calls, transactions, logged = [], [], 0
        for index, receipt in enumerate(receipts):
            place = {"transactionIndex": hex(index)}
            logs = [
                log_object(block, receipt, position) | place | {"logIndex": hex(logged + position)}
                for position in range(len(receipt.logs))
            ]
            logged += len(logs)
            calls.append(_call_object(receipt) | {"logs": logs})
            place |= {"blockNumber": hex(block.number), "blockHash": rules.block_hash(block.number)}
            transactions.append(transaction_object(self._history, receipt.tx) | place)
        return block_object(self._history, block, full=False) | {
            "miner": header["coinbase"],
            "mixHash": header["random"],
            "baseFeePerGas": header["baseFee"],
            "gasUsed": hex(sum(receipt.gas_used for receipt in receipts)),
            "logsBloom": bloom(log for receipt in receipts for log in receipt.logs),
            "transactions": transactions if self._plan.return_full_transactions else [r.hash for r in receipts],
            "calls": calls,
        }


def _call_object(receipt: Receipt) -> Json:
    output = "0x" + receipt.output.hex()
    call: Json = {"status": hex(receipt.ok), "returnData": output, "gasUsed": hex(receipt.gas_used)}
    if receipt.error:
        code = _REVERTED if "revert" in receipt.error else _HALTED
        call["error"] = {"code": code, "message": receipt.error, "data": output}
    return call


def _with_transfers(root: traces.Frame) -> Iterator[Log]:
    """Yield a transaction's logs, and among them an ERC-20 `Transfer` for each call that moved ether."""
    waiting: list[Log | traces.Frame] = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Log):
            yield item
        elif "error" not in item:
            value = int(item.get("value", "0x0"), 16)
            if value and item["type"] not in ("DELEGATECALL", "CALLCODE"):
                yield Log(ETHER, (TRANSFER.topic, word(item["from"]), word(item["to"])), word(value))
            waiting += reversed(_in_order(item))


def _in_order(frame: traces.Frame) -> list[Log | traces.Frame]:
    """Return a call's own logs and calls as they happened. A log's `position` is how many calls came before it."""
    items: list[Log | traces.Frame] = list(frame.get("calls", ()))
    for log in reversed(frame.get("logs", ())):
        items.insert(int(log["position"], 16), Log(log["address"], tuple(log["topics"]), log["data"]))
    return items
