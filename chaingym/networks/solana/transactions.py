"""Transactions: how instructions become one, how it is signed, and how one is read."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from solders.hash import Hash
from solders.instruction import AccountMeta
from solders.instruction import Instruction as RuntimeInstruction
from solders.keypair import Keypair
from solders.message import Message, MessageV0, to_bytes_versioned
from solders.signature import Signature
from solders.transaction import SanitizeError, VersionedTransaction

from chaingym.errors import ToolError
from chaingym.networks.solana.accounts import Account, LookupTable, content
from chaingym.networks.solana.addresses import pubkey

MAX_BYTES = 1232
UNSIGNED = Signature.default()


class Meta(NamedTuple):
    """An account as an instruction names it."""

    address: str
    signer: bool = False
    writable: bool = False


class Instruction(NamedTuple):
    """One call of a program."""

    program: str
    accounts: tuple[Meta, ...]
    data: bytes


def unsigned(instructions: Sequence[Instruction], payer: str, blockhash: Hash) -> VersionedTransaction:
    """Put instructions in a legacy transaction. Raises `ToolError` if they are far too large for one."""
    named = {meta.address for each in instructions for meta in each.accounts} | {each.program for each in instructions}
    least = 32 * len(named) + sum(len(each.data) + len(each.accounts) for each in instructions)
    if least > 4 * MAX_BYTES:  # The library panics on what its indexes cannot count.
        raise too_large(least)
    compiled = []
    for program, accounts, data in instructions:
        metas = [AccountMeta(pubkey(meta.address), meta.signer, meta.writable) for meta in accounts]
        compiled.append(RuntimeInstruction(pubkey(program), data, metas))
    message = Message.new_with_blockhash(compiled, pubkey(payer), blockhash)
    return VersionedTransaction.populate(message, [UNSIGNED] * message.header.num_required_signatures)


def too_large(size: int) -> ToolError:
    """Return the error for a transaction of this many bytes."""
    return ToolError(f"The transaction takes at least {size} bytes, and one may have {MAX_BYTES}. Split it up.")


def signed(tx: VersionedTransaction, keys: Iterable[Keypair]) -> VersionedTransaction:
    """Add the signature of each of these keys that the transaction asks for."""
    message, signatures = tx.message, tx.signatures
    signers = message.account_keys[: len(signatures)]
    for key in keys:
        if key.pubkey() in signers:
            signatures[signers.index(key.pubkey())] = key.sign_message(to_bytes_versioned(message))
    return VersionedTransaction.populate(message, signatures)


def from_bytes(raw: bytes) -> VersionedTransaction:
    """Read a legacy or version 0 transaction. Raises `ToolError`."""
    if len(raw) > MAX_BYTES:
        raise too_large(len(raw))
    try:
        tx = VersionedTransaction.from_bytes(raw)
        tx.sanitize()
    except (ValueError, SanitizeError) as error:
        raise ToolError(f"These bytes are not a whole transaction: {error}.") from error
    if not isinstance(tx.message, Message | MessageV0):
        raise ToolError("Only legacy and version 0 transactions are taken.")
    return tx


def from_base64(text: str) -> VersionedTransaction:
    """Read a transaction as wallets and apps pass it around. Raises `ToolError`."""
    try:
        raw = base64.b64decode("".join(text.split()).rstrip("=") + "==")
    except ValueError as error:
        raise ToolError("The transaction is not in base64, or a part of it is missing.") from error
    return from_bytes(raw)


def to_base64(tx: VersionedTransaction) -> str:
    """Write a transaction as wallets and apps pass it around."""
    return base64.b64encode(bytes(tx)).decode()


def tables_of(tx: VersionedTransaction) -> list[str]:
    """Return the lookup tables that a transaction uses."""
    message = tx.message
    return [str(each.account_key) for each in message.address_table_lookups] if isinstance(message, MessageV0) else []


def accounts_of(tx: VersionedTransaction, account: Callable[[str], Account]) -> tuple[Meta, ...]:
    """Return every account that a transaction names, in the order of its indexes. Raises `ToolError`."""
    message = tx.message
    header, keys = message.header, message.account_keys
    signers = header.num_required_signatures
    metas = []
    for index, key in enumerate(keys):
        if index < signers:
            metas.append(Meta(str(key), True, index < signers - header.num_readonly_signed_accounts))
        else:
            metas.append(Meta(str(key), False, index < len(keys) - header.num_readonly_unsigned_accounts))
    read_only = []
    for lookup in message.address_table_lookups if isinstance(message, MessageV0) else ():
        table = content(account(str(lookup.account_key)))
        highest = max(lookup.writable_indexes + lookup.readonly_indexes, default=0)
        if not isinstance(table, LookupTable) or highest >= len(table.addresses):
            raise ToolError(f"{lookup.account_key} is not a lookup table with an entry {highest}.")
        metas += [Meta(table.addresses[index], False, True) for index in lookup.writable_indexes]
        read_only += [Meta(table.addresses[index]) for index in lookup.readonly_indexes]
    return (*metas, *read_only)


def instructions_of(tx: VersionedTransaction, accounts: Sequence[Meta]) -> list[Instruction]:
    """Return a transaction's instructions, given what `accounts_of` returned."""
    return [
        Instruction(accounts[each.program_id_index].address, tuple(accounts[at] for at in each.accounts), each.data)
        for each in tx.message.instructions
    ]
