"""The one LiteSVM of a process. It keeps no episode's state: each run lends it the accounts that it needs."""

import ctypes
import json
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import solders
from solders.account import Account as RuntimeAccount
from solders.clock import Clock
from solders.epoch_schedule import EpochSchedule
from solders.litesvm import LiteSVM
from solders.transaction import VersionedTransaction
from solders.transaction_metadata import FailedTransactionMetadata

from chaingym.errors import Unsupported
from chaingym.networks.solana import clock
from chaingym.networks.solana.accounts import Account
from chaingym.networks.solana.addresses import LOADERS, LOOKUP_TABLE, SYSTEM, VOTE, pubkey

_OWNERS_OF_BUILT_INS = (
    *LOADERS,
    "NativeLoader1111111111111111111111111111111",
    "Sysvar1111111111111111111111111111111111111",
    "Config1111111111111111111111111111111111111",
)
_SLOT_HASHES = 512
_ABSENT = RuntimeAccount(0, b"", pubkey(SYSTEM))
_X87_REGISTERS = 8
_lock = threading.RLock()
# Any function will do. Told that it returns a long double, ctypes takes one off the x87 stack.
_pop_x87 = ctypes.CFUNCTYPE(ctypes.c_longdouble)(("getpid", ctypes.CDLL(None)))


class Outcome(NamedTuple):
    """What running a transaction gave."""

    error: Any  # as JSON-RPC writes it, or None on success
    logs: tuple[str, ...]
    compute_units: int
    fee: int
    accounts: dict[str, Account]  # the writable ones afterwards, if it succeeded


@cache
def _machine() -> LiteSVM:
    if not solders.__version__.startswith("0.29."):  # Another has another runtime, and could give another reward.
        raise Unsupported(f"A Solana task needs solders 0.29, and {solders.__version__} is installed.")
    # The chain checks signatures, blockhashes and repeats itself, since they depend on the episode.
    machine = LiteSVM().with_sigverify(False).with_blockhash_check(False).with_transaction_history(0)
    machine.set_epoch_schedule(EpochSchedule.custom(clock.SLOTS_PER_EPOCH, clock.SLOTS_PER_EPOCH, False))
    return machine


@cache
def built_ins() -> dict[str, Account]:
    """Return the programs and sysvars, which all episodes share and none can change."""
    with _lock:
        owned = [_machine().get_program_accounts(pubkey(owner)) for owner in _OWNERS_OF_BUILT_INS]
    return {str(address): _ours(account) for accounts in owned for address, account in accounts}


def sysvar(address: str, slot: int) -> Account:
    """Return a sysvar's account as it is at a slot."""
    with _lock:
        _set_clock(slot, with_slot_hashes=True)
        account = _machine().get_account(pubkey(address))
    assert account
    return _ours(account)


def run(tx: VersionedTransaction, accounts: Mapping[str, Account], slot: int) -> Outcome:
    """Run a transaction at a slot, and keep nothing of it. `accounts` has every account that it names."""
    shared = built_ins()
    lent = {pubkey(address): account for address, account in accounts.items() if address not in shared}
    uses_tables = any(account.program == LOOKUP_TABLE for account in lent.values())
    with _lock:
        machine = _machine()
        _set_clock(slot, with_slot_hashes=uses_tables or LOOKUP_TABLE in accounts or VOTE in accounts)
        try:
            for key, account in lent.items():
                machine.set_account(key, RuntimeAccount(account.lamports, account.data, pubkey(account.program)))
            result = machine.simulate_transaction(tx)
        finally:
            _free_x87_registers()
            for key in lent:
                machine.set_account(key, _ABSENT)
    meta = result.meta()
    if isinstance(result, FailedTransactionMetadata):
        error, after = json.loads(result.to_json())["err"], {}
    else:
        error, after = None, {str(key): _ours(account) for key, account in result.post_accounts()}
    return Outcome(error, tuple(meta.logs()), meta.compute_units_consumed(), meta.fee(), after)


def _free_x87_registers() -> None:
    """Undo a side effect of running a program on x86-64, which leaves all of the thread's x87 registers in use.

    The next code to need one, such as numpy's remainder or a norm in BLAS, would get NaN. Elsewhere this does nothing.
    """
    for _ in range(_X87_REGISTERS):
        _pop_x87()


def _set_clock(slot: int, with_slot_hashes: bool) -> None:
    epoch = clock.epoch_of(slot)
    epoch_start = clock.timestamp_of(epoch * clock.SLOTS_PER_EPOCH)
    _machine().set_clock(Clock(slot, epoch_start, epoch, epoch + 1, clock.timestamp_of(slot)))
    if with_slot_hashes:
        earlier = range(slot - 1, slot - 1 - _SLOT_HASHES, -1)
        _machine().set_slot_hashes([(each, clock.blockhash_of(each)) for each in earlier])


def _ours(account: RuntimeAccount) -> Account:
    return Account(account.lamports, str(account.owner), account.data) if account.lamports else Account()
