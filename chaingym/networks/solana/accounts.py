"""An account, and what its data means to the program that owns it."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from solders.pubkey import Pubkey

from chaingym.networks.solana.addresses import LOOKUP_TABLE, STAKE, SYSTEM, TOKEN, TOKEN_2022, VOTE

MAX_U64 = 2**64 - 1
MINT_SIZE, TOKEN_ACCOUNT_SIZE, MULTISIG_SIZE, STAKE_SIZE, NONCE_SIZE = 82, 165, 355, 200, 80
_TABLE_HEADER = 56

# Token-2022's extensions, in the order of their numbers.
_EXTENSIONS = """uninitialized transfer_fee_config transfer_fee_amount mint_close_authority confidential_transfer_mint
confidential_transfer_account default_account_state immutable_owner memo_transfer non_transferable interest_bearing
cpi_guard permanent_delegate non_transferable_account transfer_hook transfer_hook_account confidential_transfer_fee
confidential_transfer_fee_amount metadata_pointer token_metadata group_pointer token_group group_member_pointer
token_group_member confidential_mint_burn scaled_ui_amount pausable pausable_account permissioned_burn"""
EXTENSIONS = tuple(_EXTENSIONS.split())
# The roles whose addresses open an extension's data. They have the names that `set_authority` takes.
_ROLES = {
    "transfer_fee_config": ("transfer_fee_config", "withheld_withdraw"),
    "mint_close_authority": ("close_mint",),
    "confidential_transfer_mint": ("confidential_transfer_mint",),
    "interest_bearing": ("interest_rate",),
    "permanent_delegate": ("permanent_delegate",),
    "transfer_hook": ("transfer_hook_program_id", "transfer_hook_program"),
    "confidential_transfer_fee": ("confidential_transfer_fee_config",),
    "metadata_pointer": ("metadata_pointer",),
    "token_metadata": ("metadata_update",),
    "group_pointer": ("group_pointer",),
    "token_group": ("group_update",),
    "group_member_pointer": ("group_member_pointer",),
    "scaled_ui_amount": ("scaled_ui_amount",),
    "pausable": ("pause",),
    "permissioned_burn": ("permissioned_burn",),
}


class Account(NamedTuple):
    """What the chain holds at an address. One with no lamports does not exist."""

    lamports: int = 0
    program: str = SYSTEM  # the program that owns it
    data: bytes = b""


NO_ACCOUNT = Account()


def rent(size: int) -> int:
    """Return the lamports that an account with this much data must hold to be exempt from rent."""
    return (128 + size) * 6960


@dataclass(frozen=True)
class TokenAccount:
    """Someone's balance of one token."""

    mint: str
    owner: str
    amount: int
    delegate: str | None
    delegated_amount: int
    frozen: bool
    is_native: bool  # whether it holds wrapped SOL
    close_authority: str | None
    extensions: dict[str, bytes]

    @property
    def withheld(self) -> int:
        """The transfer fees that wait here for the mint's authority. They are no part of `amount`."""
        return int.from_bytes(self.extensions.get("transfer_fee_amount", b""), "little")

    @property
    def needs_memo(self) -> bool:
        """Whether a transfer to it must come right after a memo."""
        return self.extensions.get("memo_transfer") == b"\1"


class TransferFee(NamedTuple):
    """What a Token-2022 mint withholds from each transfer, from some epoch on."""

    epoch: int
    maximum: int
    basis_points: int

    def on(self, amount: int) -> int:
        """Return the fee on a transfer of this amount, which is rounded up."""
        return min(-(-amount * self.basis_points // 10_000), self.maximum)


@dataclass(frozen=True)
class Mint:
    """A token's supply and its authorities, by role."""

    supply: int
    decimals: int
    authorities: dict[str, str | None]
    extensions: dict[str, bytes]  # each one's data after its authorities

    @property
    def withheld(self) -> int:
        """The transfer fees that have been gathered here from token accounts."""
        return int.from_bytes(self.extensions.get("transfer_fee_config", b"")[:8], "little")

    @property
    def fees(self) -> list[TransferFee]:
        """The older and the newer transfer fee, or nothing if the mint has none."""
        data = self.extensions.get("transfer_fee_config", b"")[8:]
        return [TransferFee(*fields) for fields in struct.iter_unpack("<QQH", data)]


@dataclass(frozen=True)
class Multisig:
    """A token authority for which `threshold` of the `signers` must sign."""

    threshold: int
    signers: tuple[str, ...]


class Lockup(NamedTuple):
    """Until both the time and the epoch have come, only the custodian can let a stake be withdrawn."""

    timestamp: int
    epoch: int
    custodian: str


class Delegation(NamedTuple):
    """Lamports that are staked with a validator."""

    vote: str
    lamports: int
    activation_epoch: int
    deactivation_epoch: int  # MAX_U64 until it is deactivated

    def status(self, epoch: int) -> str:
        """Return "activating", "active", "deactivating" or "inactive". Each change takes until the next epoch."""
        if self.activation_epoch == self.deactivation_epoch or epoch > self.deactivation_epoch:
            return "inactive"
        if epoch == self.deactivation_epoch:
            return "deactivating"
        return "activating" if epoch == self.activation_epoch else "active"


@dataclass(frozen=True)
class Stake:
    """A stake account that has been initialised."""

    staker: str
    withdrawer: str
    lockup: Lockup
    delegation: Delegation | None


@dataclass(frozen=True)
class Nonce:
    """A durable nonce. A transaction that uses `value` as its blockhash stays valid until the nonce is advanced."""

    authority: str
    value: str


@dataclass(frozen=True)
class LookupTable:
    """Addresses that a transaction can name by their positions."""

    authority: str | None
    addresses: tuple[str, ...]


@dataclass(frozen=True)
class Vote:
    """A validator's vote account, to which stake is delegated."""

    identity: str


Content = TokenAccount | Mint | Multisig | Stake | Nonce | LookupTable | Vote | None


def content(account: Account) -> Content:
    """Decode an account. Return None for a plain wallet, and for data that is uninitialised or unknown."""
    return _content(account.program, account.data) if account.data else None


@lru_cache(maxsize=1024)
def _content(program: str, data: bytes) -> Content:
    if program in (TOKEN, TOKEN_2022):
        return _of_token_program(data)
    tag = int.from_bytes(data[:4], "little")
    if program == STAKE and tag in (1, 2):
        lockup = Lockup(*struct.unpack_from("<qQ", data, 76), _address(data, 92))  # type: ignore[call-arg]
        delegation = Delegation(_address(data, 124), *struct.unpack_from("<QQQ", data, 156)) if tag == 2 else None
        return Stake(_address(data, 12), _address(data, 44), lockup, delegation)
    if program == SYSTEM and len(data) >= NONCE_SIZE and data[4] == 1:
        return Nonce(_address(data, 8), _address(data, 40))
    if program == LOOKUP_TABLE and tag == 1:
        addresses = tuple(_address(data, at) for at in range(_TABLE_HEADER, len(data), 32))
        return LookupTable(_address(data, 22) if data[21] else None, addresses)
    if program == VOTE and tag:
        return Vote(_address(data, 4))
    return None


def _of_token_program(data: bytes) -> Content:
    if len(data) == MULTISIG_SIZE:
        signers = tuple(_address(data, 3 + 32 * index) for index in range(data[1]))
        return Multisig(data[0], signers) if data[2] else None
    account_type = data[TOKEN_ACCOUNT_SIZE] if len(data) > TOKEN_ACCOUNT_SIZE else 0
    if (len(data) == MINT_SIZE or account_type == 1) and data[45]:
        return _mint(data)
    if (len(data) == TOKEN_ACCOUNT_SIZE or account_type == 2) and data[108]:
        return TokenAccount(
            mint=_address(data, 0),
            owner=_address(data, 32),
            amount=int.from_bytes(data[64:72], "little"),
            delegate=_optional_address(data, 72),
            delegated_amount=int.from_bytes(data[121:129], "little"),
            frozen=data[108] == 2,
            is_native=bool(data[109]),
            close_authority=_optional_address(data, 129),
            extensions=_extensions(data),
        )
    return None


def _mint(data: bytes) -> Mint:
    authorities = {"mint_tokens": _optional_address(data, 0), "freeze_account": _optional_address(data, 46)}
    extensions = {}
    for name, value in _extensions(data).items():
        roles = _ROLES.get(name, ())
        for index, role in enumerate(roles):
            address = _address(value, 32 * index)
            authorities[role] = None if address == SYSTEM else address  # All zeros stand for nobody.
        extensions[name] = value[32 * len(roles) :]
    return Mint(int.from_bytes(data[36:44], "little"), data[44], authorities, extensions)


def _extensions(data: bytes) -> dict[str, bytes]:
    found = {}
    at = TOKEN_ACCOUNT_SIZE + 1
    while at + 4 <= len(data):
        number, length = struct.unpack_from("<HH", data, at)
        if not number:
            break
        name = EXTENSIONS[number] if number < len(EXTENSIONS) else f"extension_{number}"
        found[name] = data[at + 4 : at + 4 + length]
        at += 4 + length
    return found


def _address(data: bytes, at: int) -> str:
    return str(Pubkey(data[at : at + 32]))


def _optional_address(data: bytes, at: int) -> str | None:
    return _address(data, at + 4) if data[at] else None
