"""What an account means to an owner: who holds its value, who has a say in it, and how it is set up."""

from typing import Any

from chaingym.networks.solana.accounts import (
    Account,
    Delegation,
    LookupTable,
    Mint,
    Multisig,
    Nonce,
    Stake,
    TokenAccount,
    content,
)
from chaingym.networks.solana.addresses import SYSTEM
from chaingym.networks.solana.clock import FIRST_SLOT, epoch_of, timestamp_of

COMMITTED = ("activating", "active")  # the statuses of stake that will earn in the next epoch
EARNING = ("active", "deactivating")  # and of stake that earns in this one


def holder_of(address: str, account: Account) -> str | None:
    """Return who can take an account's lamports and tokens. For one that is not initialised, that may be anyone."""
    match content(account):
        case TokenAccount() as held:
            return held.owner
        case Stake() as stake:
            return stake.withdrawer
        case Nonce(authority) | LookupTable(authority):
            return authority
    return address if account.program == SYSTEM and not account.data else None


def assets_in(account: Account) -> dict[str, int]:
    """Return an account's amounts by mint, with the system program's address for SOL. Wrapped SOL counts as SOL."""
    assets = {SYSTEM: account.lamports}
    held = content(account)
    if isinstance(held, TokenAccount) and not held.is_native:
        assets[held.mint] = held.amount
    return assets


def wrapped_in(account: Account) -> int:
    """Return the wrapped SOL that an account holds."""
    held = content(account)
    return held.amount if isinstance(held, TokenAccount) and held.is_native else 0


def delegation_in(account: Account, epoch: int, statuses: tuple[str, ...]) -> Delegation | None:
    """Return an account's delegation, if it has one with one of these statuses."""
    stake = content(account)
    if isinstance(stake, Stake) and stake.delegation and stake.delegation.status(epoch) in statuses:
        return stake.delegation
    return None


def authorities_of(account: Account) -> dict[str, str | None]:
    """Return who has each role in an account. A token account's owner needs no further role, so is not given one."""
    match content(account):
        case TokenAccount() as held:
            delegate = held.delegate if held.delegated_amount and held.delegate != held.owner else None
            closer = held.close_authority if held.close_authority != held.owner else None
            return {"owner": held.owner, "delegate": delegate, "close authority": closer}
        case Mint() as mint:
            return dict(mint.authorities)
        case Stake(staker, withdrawer, lockup):
            is_locked = lockup.timestamp > timestamp_of(FIRST_SLOT) or lockup.epoch > epoch_of(FIRST_SLOT)
            custodian = lockup.custodian if is_locked else None
            return {"staker": staker, "withdrawer": withdrawer, "custodian": custodian}
        case Nonce(authority) | LookupTable(authority):
            return {"authority": authority}
    return {}


def settings_of(account: Account) -> dict[str, Any]:
    """Return all that an owner would mind a change of in an account, apart from its roles and its token balance."""
    match content(account):
        case TokenAccount() as held:
            extensions = {name: data for name, data in held.extensions.items() if name != "transfer_fee_amount"}
            allowance = held.delegated_amount if held.delegate != held.owner else 0
            return {"mint": held.mint, "allowance": allowance, "frozen": held.frozen, "extensions": extensions}
        case Mint() as mint:
            extensions = {name: data for name, data in mint.extensions.items() if name != "transfer_fee_config"}
            return {"supply": mint.supply, "transfer fee": mint.fees, "extensions": extensions}
        case Stake() as stake:
            return {"lockup": stake.lockup, "delegation": stake.delegation, "lamports": account.lamports}
        case Nonce() as nonce:
            return {"nonce": nonce.value, "lamports": account.lamports}
        case Multisig() | LookupTable():
            return {"data": account.data}
    return {}
