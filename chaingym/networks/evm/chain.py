"""The overlay engine: a chain is a list of blocks, and the changes that they add up to."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from chaingym.networks.evm import rules, traces, working_set
from chaingym.networks.evm.abi import parse_signature, word
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.networks.evm.errors import OwnTransactionFailed, Rejected
from chaingym.networks.evm.journal import Block, Receipt, State, Transaction, merge
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.world import World

DELEGATION_PREFIX = "0xef0100"

_KEPT_READS, _KEPT_READ_BYTES = 64, 1024


class Chain:
    """The state of one episode's chain, which can be read, changed, and copied at any height."""

    signer: Key | None = None  # the wallet's, for an engine that needs its transactions signed

    def __init__(self, world: World, blocks: Iterable[Block] = ()) -> None:
        self.world = world
        self.settings = world.settings
        self.blocks: list[Block] = []
        self.overlay: State = {}
        self.number = world.number
        self.timestamp = world.timestamp
        self.lock = threading.RLock()
        # Another chain's first blocks. While this one has gone the same way, it need not run their transactions again.
        self.precedent: Sequence[Block] = ()
        self._bytes = 0  # of the journal
        self._entries = 0  # the overlay's accounts and slots
        self._guess: set[working_set.Key] = set()
        self._reads: dict[tuple[str, bytes, str, int], bytes] = {}  # of this state, and shared with its branches
        for block in blocks:
            self._append(block)

    def at(self, height: int | None = None) -> "Chain":
        """Return an independent chain that has this one's first `height` blocks, or all of them."""
        with self.lock:
            if height is not None and height < len(self.blocks):
                return Chain(self.world, self.blocks[:height])
            twin = Chain(self.world)
            twin.blocks, twin.overlay, twin._reads = list(self.blocks), dict(self.overlay), self._reads
            twin.number, twin.timestamp = self.number, self.timestamp
            twin._bytes, twin._entries = self._bytes, self._entries
            return twin

    def altered(self, diff: State) -> "Chain":
        """Return an independent chain with `diff` applied and the clock where it was."""
        twin = self.at()
        twin._append(Block(twin.number, twin.timestamp, diff))
        return twin

    def _append(self, block: Block) -> None:
        if self.precedent and block != self._expected():
            self.precedent = ()
        self.blocks.append(block)
        self._entries += merge(self.overlay, block.diff)
        self._bytes += _size(block.receipt) if block.receipt else 0
        self.number, self.timestamp, self._reads = block.number, block.timestamp, {}

    def _expected(self) -> Block | None:
        """Return the block that came next on the other chain, which had the same state as this one has."""
        height = len(self.blocks)
        return self.precedent[height] if height < len(self.precedent) else None

    # Reading

    def balance(self, address: str) -> int:
        """Return an account's ether, in wei."""
        return int(self.overlay.get(address, {}).get("balance") or self.world.base("eth_getBalance", address), 16)

    def nonce(self, address: str) -> int:
        """Return the nonce of an account's next transaction."""
        known = self.overlay.get(address, {}).get("nonce")
        return int(known or self.world.base("eth_getTransactionCount", address), 16)

    def code(self, address: str) -> str:
        """Return an account's code in hex, which is "0x" if it has none."""
        return self.overlay.get(address, {}).get("code") or self.world.base("eth_getCode", address)

    def storage(self, address: str, slot: int | str) -> int:
        """Return what a contract's slot holds."""
        known = self.overlay.get(address, {}).get("stateDiff", {}).get(word(slot))
        return int(known or self.world.base("eth_getStorageAt", address, word(slot)), 16)

    def simulate(self, method: str, call: dict[str, Any], *, pending: bool = False) -> Any:
        """Answer `eth_call` or `eth_estimateGas` in the last block, or the next if `pending`. Raises `Reverted`."""
        with self.lock:
            header = self._header_of(next_block=pending)
            # An estimate runs the call with several gas limits, and each run may read something else.
            state = self._state_for(call, header) if method == "eth_call" else self.overlay
            return self.world.executor.simulate(method, call, state, header)

    def _header_of(self, *, next_block: bool) -> dict[str, str]:
        if next_block:
            return _header(self.number + 1, self.timestamp + self.settings.block_seconds, self.settings.base_fee)
        return _header(self.number, self.timestamp, self.settings.base_fee)

    def _state_for(self, call: dict[str, Any], header: dict[str, str]) -> State:
        if self._entries < working_set.WORTH_IT or self.world.forked:
            return self.overlay
        return working_set.find(self.world.executor, self.overlay, self._guess, call, header)

    def call(self, to: str | None, data: bytes, sender: str = rules.ZERO_ADDRESS, value: int = 0) -> bytes:
        """Run a call without changing state, and return its output. Raises `Reverted`."""
        call = {"from": sender, "to": to, "data": "0x" + data.hex(), "value": hex(value), "gasPrice": "0x0"}
        return bytes.fromhex(self.simulate("eth_call", call)[2:])

    def read(self, to: str, function: str, *args: object, sender: str = rules.ZERO_ADDRESS) -> Any:
        """Call a function such as "balanceOf(address)(uint256)". Several results come as a tuple."""
        signature = parse_signature(function)
        data = signature.encode(args)
        with self.lock:
            key = (to, data, sender, self.number)
            output = self._reads.get(key)
            if output is None:
                output = self.call(to, data, sender)
                if len(output) <= _KEPT_READ_BYTES and len(self._reads) < _KEPT_READS:
                    self._reads[key] = output
        values = signature.decode_output(output)
        return values[0] if len(values) == 1 else values

    # Writing

    def patch(self, diff: State) -> None:
        """Change the state directly, in a block of its own. Only a task's setup may do this."""
        with self.lock:
            self._commit(Block(self.number + 1, self.timestamp + self.settings.block_seconds, diff))

    def wait(self, seconds: int) -> None:
        """Move the clock, and the block number with it."""
        with self.lock:
            blocks = max(1, seconds // self.settings.block_seconds)
            self._commit(Block(self.number + blocks, self.timestamp + seconds, {}))

    def prepare(
        self,
        sender: str,
        to: str | None,
        data: bytes = b"",
        value: int = 0,
        *,
        gas: int | None = None,
        max_fee: int | None = None,
        tip: int | None = None,
    ) -> Transaction:
        """Fill in what a wallet would. The gas limit is a generous one that the sender can afford."""
        tip = tip or 0
        max_fee = self.settings.base_fee + tip if max_fee is None else max_fee
        if gas is None:
            gas = max(21_000, min(rules.DEFAULT_GAS_LIMIT, (self.balance(sender) - value) // max(max_fee, 1)))
        return Transaction(sender, to, value, data, self.nonce(sender), gas, max_fee, tip)

    def send(self, tx: Transaction, *, capped: bool = False) -> Receipt:
        """Run a transaction in a new block. An agent's are `capped` to the limits in `rules`. Raises `ToolError`."""
        with self.lock:
            known = self._expected()
            if known and known.receipt and known.receipt.tx == tx and not capped:
                self._commit(known)
                return known.receipt
            calls, changes = self._trace(tx, traces.CALL_TRACER, traces.DIFF_TRACER)
            receipt, diff = traces.read_traces(tx, calls, changes, self.settings.base_fee)
            if tx.authorizations:
                self._delegate(tx, diff)
            if capped:
                self._check_caps(receipt, diff)
            self._commit(Block(self.number + 1, self.timestamp + self.settings.block_seconds, diff, receipt))
            return receipt

    def receipt_of(self, tx: Transaction) -> Receipt:
        """Return the receipt that `send` would give, at half its cost. Nothing changes."""
        return traces.read_receipt(tx, self.calls_of(tx), self.settings.base_fee)

    def calls_of(self, tx: Transaction) -> traces.Frame:
        """Return the tree of calls that `send` would make. Nothing changes."""
        (calls,) = self._trace(tx, traces.CALL_TRACER)
        return dict(calls)

    def diff_of(self, tx: Transaction) -> State:
        """Return what `send` would do to balances, nonces and storage, at half its cost. Nothing changes."""
        return traces.read_diff(*self._trace(tx, traces.DIFF_TRACER))

    def transact(self, sender: str, to: str | None, function: str | bytes, *args: object, value: int = 0) -> Receipt:
        """Send one of our own transactions, as any account that can pay for gas. It must succeed."""
        data = function if isinstance(function, bytes) else parse_signature(function).encode(args)
        receipt = self.send(self.prepare(sender, to, data, value))
        if not receipt.ok:
            raise OwnTransactionFailed(f"{function[:80]!r} on {to} failed: {receipt.error} {receipt.output!r}")
        return receipt

    def _commit(self, block: Block) -> None:
        self._append(block)

    def _validate(self, tx: Transaction) -> None:
        """Check what a node's pool does and a traced call does not. Raises `Rejected`."""
        if tx.nonce != (nonce := self.nonce(tx.sender)):
            raise Rejected(f"nonce too {'low' if tx.nonce < nonce else 'high'}: the next one is {nonce}")
        base_fee = self.settings.base_fee
        if tx.max_fee < base_fee:
            raise Rejected(f"the max fee per gas, {tx.max_fee} wei, is under the base fee of {base_fee} wei")
        if tx.tip > tx.max_fee:
            raise Rejected("the priority fee per gas is over the max fee per gas")
        if tx.gas > rules.BLOCK_GAS_LIMIT:
            raise Rejected(f"the gas limit is over the block's, {rules.BLOCK_GAS_LIMIT}")
        if len(tx.data) > rules.MAX_DATA_BYTES:
            raise Rejected(f"the data is over the limit of {rules.MAX_DATA_BYTES} bytes")
        if (cost := tx.value + tx.gas * tx.max_fee) > (balance := self.balance(tx.sender)):
            has, needs = whole_tokens(balance, 18), whole_tokens(cost, 18)
            raise Rejected(f"insufficient funds: value and gas need {needs} ETH, and the wallet has {has} ETH")

    def _trace(self, tx: Transaction, *tracers: Mapping[str, Any]) -> list[Any]:
        """Run `tx` as if in the next block, without changing state, and return one trace for each tracer."""
        with self.lock:
            self._validate(tx)
            header = self._header_of(next_block=True)
            call = traces.as_call(tx)

            def trace(state: State) -> list[Any]:
                return self.world.executor.trace(call, state, header, tracers)

            state = self._state_for(call, header)
            may_trim = state is self.overlay and tracers[0] is traces.CALL_TRACER and not self.world.forked
            entered = self.world.entered(tx) if may_trim else None
            if entered is None:
                return trace(state)
            return working_set.on_entered(state, entered, trace)

    def _delegate(self, tx: Transaction, diff: State) -> None:
        """The trace leaves out a delegation that was cleared, so apply the authorisation list as EIP-7702 does."""
        nonces = {tx.sender: tx.nonce + 1}
        for entry in tx.authorizations:
            account = traces.authority(entry, self.settings.chain_id)
            if account is None or self.code(account)[:8] not in ("0x", DELEGATION_PREFIX):
                continue
            if nonces.setdefault(account, self.nonce(account)) == entry.nonce:
                nonces[account] += 1
                code = "0x" if entry.address == rules.ZERO_ADDRESS else DELEGATION_PREFIX + entry.address[2:]
                diff.setdefault(account, {})["code"] = code

    def _check_caps(self, receipt: Receipt, diff: State) -> None:
        logs = receipt.logs
        if len(logs) > rules.MAX_LOGS or sum(len(log.data) for log in logs) > 2 * rules.MAX_LOG_BYTES:
            raise Rejected(f"a transaction may emit {rules.MAX_LOGS} logs, of {rules.MAX_LOG_BYTES} bytes in all")
        if len(receipt.output) > rules.MAX_DATA_BYTES:
            raise Rejected(f"a transaction may return {rules.MAX_DATA_BYTES} bytes")
        if self._bytes + _size(receipt) > rules.MAX_JOURNAL_BYTES:
            raise Rejected(f"an episode's transactions may carry {rules.MAX_JOURNAL_BYTES} bytes of data and logs")
        state = dict(self.overlay)
        slots = self._entries + merge(state, diff)
        deploys = receipt.created or receipt.tx.authorizations
        digits = sum(len(account.get("code", "")) for account in state.values()) if deploys else 0
        if slots > rules.MAX_OVERLAY_SLOTS or digits > 2 * rules.MAX_OVERLAY_CODE_BYTES:
            raise Rejected(
                f"an episode may write {rules.MAX_OVERLAY_SLOTS} slots and accounts, "
                f"and deploy {rules.MAX_OVERLAY_CODE_BYTES} bytes of code"
            )


class Past:
    """A chain's earlier states. Each is built on the nearest one below it, so going through them all is quick."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._states = {0: Chain(chain.world)}

    def at(self, height: int) -> Chain:
        """Return what the chain's own `at` does."""
        if height >= len(self._chain.blocks):
            return self._chain.at()
        if height not in self._states:
            below = next(known for known in reversed(range(height)) if known in self._states)
            state = self._states[below].at()
            for block in self._chain.blocks[below:height]:
                state._append(block)
            self._states[height] = state
        return self._states[height].at()


def _size(receipt: Receipt) -> int:
    return len(receipt.tx.data) + len(receipt.output) + sum([150 + len(log.data) // 2 for log in receipt.logs])


@lru_cache(maxsize=256)
def _header(number: int, timestamp: int, base_fee: int) -> dict[str, str]:
    return {
        "number": hex(number),
        "time": hex(timestamp),
        "baseFee": hex(base_fee),
        "coinbase": rules.COINBASE,
        "random": rules.prevrandao(number),
    }
