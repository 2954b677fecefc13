"""An episode's chain: a list of blocks and the accounts that they changed, over a world that all episodes share."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from solders.transaction import VersionedTransaction

from chaingym.errors import ToolError
from chaingym.networks.solana import clock, runtime, transactions
from chaingym.networks.solana.accounts import NO_ACCOUNT, Account, Content, Nonce, content
from chaingym.networks.solana.addresses import LOADERS, SYSTEM
from chaingym.networks.solana.transactions import Instruction, Meta

MAX_DATA_BYTES = 2**20  # that all of an episode's transactions may write
_ADVANCE_NONCE = (4).to_bytes(4, "little")


class Receipt(NamedTuple):
    """What came of a transaction, or would come of it."""

    raw: bytes
    signature: str
    slot: int
    accounts: tuple[Meta, ...]  # The first pays the fee.
    error: Any  # as JSON-RPC writes it, or None on success
    logs: tuple[str, ...]
    compute_units: int
    fee: int
    before: dict[str, Account]  # every account that it names
    changes: dict[str, Account]

    @property
    def ok(self) -> bool:
        """Whether it succeeded."""
        return self.error is None

    @property
    def can_land(self) -> bool:
        """Whether a validator would put it in a block. One that fails while it runs still lands, and pays its fee."""
        return self.ok or "InstructionError" in self.error or "InsufficientFundsForRent" in self.error

    @property
    def instructions(self) -> list[Instruction]:
        """Its top-level instructions."""
        return transactions.instructions_of(VersionedTransaction.from_bytes(self.raw), self.accounts)


class Block(NamedTuple):
    """One transaction, one change made by a task's setup, or a wait. Blocks never change, so branches share them."""

    slot: int
    changes: Mapping[str, Account]
    receipt: Receipt | None = None


class Chain:
    """The state after some `blocks`, which start from the accounts of `base`."""

    def __init__(self, base: Mapping[str, Account], blocks: Iterable[Block] = ()) -> None:
        self.base = base
        self.blocks: list[Block] = []
        self.slot = clock.FIRST_SLOT
        self._changed: dict[str, Account] = {}
        for block in blocks:
            self.add(block)

    def at(self, height: int | None = None) -> "Chain":
        """Return an independent chain with the first `height` blocks, or with all of them."""
        return Chain(self.base, self.blocks[:height])

    def add(self, block: Block) -> None:
        """Append a block as it is."""
        self.blocks.append(block)
        self.slot = block.slot
        self._changed.update(block.changes)

    def patch(self, changes: Mapping[str, Account]) -> None:
        """Set accounts with no transaction, as only a task's setup may."""
        self.add(Block(self.slot, changes))

    def wait(self, seconds: int) -> None:
        """Move the clock."""
        self.add(Block(self.slot + clock.slots_in(seconds), {}))

    def land(self, receipt: Receipt) -> None:
        """Put a transaction that was just simulated in the next slot."""
        self.add(Block(receipt.slot, receipt.changes, receipt))

    @property
    def epoch(self) -> int:
        """The current epoch."""
        return clock.epoch_of(self.slot)

    @property
    def receipts(self) -> list[Receipt]:
        """Every transaction that has landed, oldest first."""
        return [block.receipt for block in self.blocks if block.receipt]

    def account(self, address: str) -> Account:
        """Return the account at an address, which is empty if there is none."""
        return self._changed.get(address) or self.base.get(address) or runtime.built_ins().get(address, NO_ACCOUNT)

    def content(self, address: str) -> Content:
        """Decode the account at an address."""
        return content(self.account(address))

    def accounts(self) -> Iterator[tuple[str, Account]]:
        """Yield every account that exists, apart from programs and sysvars."""
        for address, account in {**self.base, **self._changed}.items():
            if account.lamports:
                yield address, account

    def require_valid(self, tx: VersionedTransaction) -> None:
        """Raise `ToolError` if a transaction has expired or has landed before."""
        if any(receipt.signature == str(tx.signatures[0]) for receipt in self.receipts):
            raise ToolError("This transaction has already been processed.")
        if not self.has_blockhash_of(tx):
            raise ToolError("Blockhash not found: it has expired, or its durable nonce has been advanced.")

    def has_blockhash_of(self, tx: VersionedTransaction) -> bool:
        """Tell whether a transaction has a recent blockhash, or a durable nonce that is still current."""
        return clock.is_recent(tx.message.recent_blockhash, self.slot) or bool(self._nonce_of(tx))

    def simulate(self, tx: VersionedTransaction) -> Receipt:
        """Run a transaction as if in the next slot, whatever its signatures and blockhash. Raises `ToolError`."""
        raw = bytes(tx)
        if len(raw) > transactions.MAX_BYTES:
            raise transactions.too_large(len(raw))
        metas = transactions.accounts_of(tx, self.account)
        named = [*(meta.address for meta in metas), *transactions.tables_of(tx)]
        before = {address: self.account(address) for address in named}
        for address in before.keys() & runtime.built_ins().keys():  # A program's code would make a pickle large.
            before[address] = before[address]._replace(data=b"")
        if any(metas[each.program_id_index].address in LOADERS for each in tx.message.instructions):
            raise ToolError("No program can be deployed on this chain.")
        outcome = runtime.run(tx, before, self.slot + 1)
        changes = {address: account for address, account in outcome.accounts.items() if account != before[address]}
        self._require_storable(changes)
        result = (outcome.error, outcome.logs, outcome.compute_units, outcome.fee)
        receipt = Receipt(raw, str(tx.signatures[0]), self.slot + 1, metas, *result, before, changes)
        if receipt.can_land and not receipt.ok:
            return receipt._replace(changes=self._cost_of_failure(tx, metas[0].address, outcome.fee))
        return receipt

    def _require_storable(self, changes: Mapping[str, Account]) -> None:
        for address, account in changes.items():
            if address in runtime.built_ins() or address.startswith("Sysvar") or account.program in LOADERS:
                raise ToolError(f"{address} is or would be a program's or the runtime's own. Those cannot change here.")
        written = (changes, *(receipt.changes for receipt in self.receipts))
        if sum(len(account.data) for each in written for account in each.values()) > MAX_DATA_BYTES:
            raise ToolError(f"An episode's transactions may write {MAX_DATA_BYTES} bytes of account data in all.")

    def _nonce_of(self, tx: VersionedTransaction) -> str | None:
        """Return the account of the durable nonce that a transaction rightly uses, if it does."""
        instructions = transactions.instructions_of(tx, transactions.accounts_of(tx, self.account))
        for program, accounts, data in instructions[:1]:
            if program == SYSTEM and data[:4] == _ADVANCE_NONCE and accounts and accounts[0].writable:
                nonce = self.content(accounts[0].address)
                signers = [meta.address for meta in accounts if meta.signer]
                is_current = isinstance(nonce, Nonce) and nonce.value == str(tx.message.recent_blockhash)
                if is_current and isinstance(nonce, Nonce) and nonce.authority in signers:
                    return accounts[0].address
        return None

    def _cost_of_failure(self, tx: VersionedTransaction, payer: str, fee: int) -> dict[str, Account]:
        """A transaction that lands and fails still pays its fee, and still uses up its durable nonce."""
        changes = {}
        nonce = self._nonce_of(tx)
        if nonce:
            data = self.account(nonce).data
            advanced = hashlib.sha256(b"DURABLE_NONCE" + bytes(tx.message.recent_blockhash)).digest()
            changes[nonce] = self.account(nonce)._replace(data=data[:40] + advanced + data[72:])
        paying = changes.get(payer) or self.account(payer)
        changes[payer] = paying._replace(lamports=paying.lamports - fee)
        return changes
