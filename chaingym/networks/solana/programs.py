"""The named instructions of the programs that the chain holds. One table serves to encode and to decode them."""

from typing import NamedTuple

from chaingym.networks.solana import addresses as known


class Field(NamedTuple):
    """An account or a piece of data that a named instruction takes."""

    name: str
    type: str  # For an account it has "s" if that signs and "w" if it is written. For data it is the encoding.
    default: str | None


class Named(NamedTuple):
    """An instruction whose data is `tag` and then its `data` fields."""

    tag: bytes
    accounts: tuple[Field, ...]
    data: tuple[Field, ...]


def _named(tag: bytes, accounts: str, data: str = "") -> Named:
    """Each field is written `name:type=default`. A default may use other fields, and `_` marks one that is fixed."""
    return Named(tag, tuple(map(_field, accounts.split())), tuple(map(_field, data.split())))


def _field(text: str) -> Field:
    declared, _, default = text.partition("=")
    name, _, type = declared.partition(":")
    return Field(name, type, default or None)


def _u32(tag: int) -> bytes:
    return tag.to_bytes(4, "little")


_TOKEN_ROLES = """mint_tokens freeze_account account_owner close_account transfer_fee_config withheld_withdraw
close_mint interest_rate permanent_delegate confidential_transfer_mint transfer_hook_program_id
confidential_transfer_fee_config metadata_pointer group_pointer group_member_pointer scaled_ui_amount pause"""
# For each type that is one of some names: its size in bytes, and the names in the order of their numbers.
CHOICES = {"token_role": (1, _TOKEN_ROLES.split()), "stake_role": (4, ["staker", "withdrawer"])}

_BY = "authority:s=wallet"
_CLOCK = f"_clock={known.CLOCK}"
_RENT = f"_rent={known.RENT}"
_HISTORY = f"{_CLOCK} _history={known.STAKE_HISTORY}"
_HASHES = f"_hashes={known.RECENT_BLOCKHASHES}"
_CHECKED = "amount:u64 decimals:u8"
_NEW = "lamports:lamports space:u64 owner:address"

_SYSTEM = {
    "transfer": _named(_u32(2), "from:sw=wallet to:w", "lamports:lamports"),
    "create_account": _named(_u32(0), "from:sw=wallet account:sw", _NEW),
    "assign": _named(_u32(1), "account:sw", "owner:address"),
    "allocate": _named(_u32(8), "account:sw", "space:u64"),
    "initialize_nonce": _named(_u32(6), f"nonce:w {_HASHES} {_RENT}", "authority:address=wallet"),
    "advance_nonce": _named(_u32(4), f"nonce:w {_HASHES} {_BY}"),
    "withdraw_nonce": _named(_u32(5), f"nonce:w to:w=wallet {_HASHES} {_RENT} {_BY}", "lamports:lamports"),
    "authorize_nonce": _named(_u32(7), f"nonce:w {_BY}", "new_authority:address"),
}
_TOKEN = {
    "transfer": _named(b"\x03", f"source:w destination:w {_BY}", "amount:u64"),
    "transfer_checked": _named(b"\x0c", f"source:w mint destination:w {_BY}", _CHECKED),
    "approve": _named(b"\x04", f"account:w delegate {_BY}", "amount:u64"),
    "approve_checked": _named(b"\x0d", f"account:w mint delegate {_BY}", _CHECKED),
    "revoke": _named(b"\x05", f"account:w {_BY}"),
    "set_authority": _named(b"\x06", f"account:w {_BY}", "role:token_role new_authority:address_or_none"),
    "mint_to": _named(b"\x07", f"mint:w destination:w {_BY}", "amount:u64"),
    "mint_to_checked": _named(b"\x0e", f"mint:w destination:w {_BY}", _CHECKED),
    "burn": _named(b"\x08", f"account:w mint:w {_BY}", "amount:u64"),
    "burn_checked": _named(b"\x0f", f"account:w mint:w {_BY}", _CHECKED),
    "close_account": _named(b"\x09", f"account:w destination:w=wallet {_BY}"),
    "freeze_account": _named(b"\x0a", f"account:w mint {_BY}"),
    "thaw_account": _named(b"\x0b", f"account:w mint {_BY}"),
    "sync_native": _named(b"\x11", "account:w"),
    "initialize_account": _named(b"\x12", "account:w mint", "owner:address=wallet"),
    "initialize_multisig": _named(b"\x13", "multisig:w", "threshold:u8"),
    "initialize_mint": _named(
        b"\x14", "mint:w", "decimals:u8 mint_authority:address=wallet freeze_authority:address_or_none=none"
    ),
}
_FEE = "basis_points:u16 maximum_fee:u64"
_TOKEN_2022 = _TOKEN | {
    "transfer_checked_with_fee": _named(b"\x1a\x01", f"source:w mint destination:w {_BY}", f"{_CHECKED} fee:u64"),
    "harvest_withheld_tokens_to_mint": _named(b"\x1a\x04", "mint:w account:w"),
    "set_transfer_fee": _named(b"\x1a\x05", f"mint:w {_BY}", _FEE),
    "reallocate": _named(b"\x1d", f"account:w payer:sw=wallet _system={known.SYSTEM} {_BY}", "extension:u16"),
    "enable_required_memos": _named(b"\x1e\x00", f"account:w {_BY}"),
    "disable_required_memos": _named(b"\x1e\x01", f"account:w {_BY}"),
    "initialize_mint_close_authority": _named(b"\x19", "mint:w", "close_authority:address_or_none"),
    "initialize_transfer_fee_config": _named(
        b"\x1a\x00", "mint:w", f"config_authority:address_or_none withdraw_authority:address_or_none {_FEE}"
    ),
    "initialize_permanent_delegate": _named(b"\x23", "mint:w", "delegate:address"),
}
_ASSOCIATE = (
    "payer:sw=wallet account:w=ata:{owner}:{mint}:{token_program} owner=wallet mint "
    f"_system={known.SYSTEM} token_program=program:{{mint}}"
)
_ASSOCIATED_TOKEN = {"create": _named(b"\x00", _ASSOCIATE), "create_idempotent": _named(b"\x01", _ASSOCIATE)}
_LOCKUP = f"lockup_timestamp:u64=0 lockup_epoch:u64=0 custodian:address={known.SYSTEM}"
_STAKE = {
    "initialize": _named(_u32(0), f"stake:w {_RENT}", f"staker:address=wallet withdrawer:address=wallet {_LOCKUP}"),
    "delegate": _named(_u32(2), f"stake:w vote {_HISTORY} _config={known.STAKE_CONFIG} {_BY}"),
    "split": _named(_u32(3), f"stake:w destination:w {_BY}", "lamports:lamports"),
    "merge": _named(_u32(7), f"destination:w source:w {_HISTORY} {_BY}"),
    "deactivate": _named(_u32(5), f"stake:w {_CLOCK} {_BY}"),
    "withdraw": _named(_u32(4), f"stake:w to:w=wallet {_HISTORY} {_BY}", "lamports:lamports"),
    "authorize": _named(_u32(1), f"stake:w {_CLOCK} {_BY}", "new_authority:address role:stake_role"),
}
_COMPUTE_BUDGET = {
    "set_compute_unit_limit": _named(b"\x02", "", "units:u32"),
    "set_compute_unit_price": _named(b"\x03", "", "micro_lamports:u64"),
}

INSTRUCTIONS = {
    known.SYSTEM: _SYSTEM,
    known.TOKEN: _TOKEN,
    known.TOKEN_2022: _TOKEN_2022,
    known.ASSOCIATED_TOKEN: _ASSOCIATED_TOKEN,
    known.MEMO: {"memo": _named(b"", "", "text:text")},
    known.STAKE: _STAKE,
    known.COMPUTE_BUDGET: _COMPUTE_BUDGET,
}

# What each program's custom errors are called, in the order of their numbers.
_TOKEN_ERRORS = """NotRentExempt InsufficientFunds InvalidMint MintMismatch OwnerMismatch FixedSupply AlreadyInUse
InvalidNumberOfProvidedSigners InvalidNumberOfRequiredSigners UninitializedState NativeNotSupported NonNativeHasBalance
InvalidInstruction InvalidState Overflow AuthorityTypeNotSupported MintCannotFreeze AccountFrozen MintDecimalsMismatch
NonNativeNotSupported ExtensionTypeMismatch ExtensionBaseMismatch ExtensionAlreadyInitialized
ConfidentialTransferAccountHasBalance ConfidentialTransferAccountNotApproved
ConfidentialTransferDepositsAndTransfersDisabled ConfidentialTransferElGamalPubkeyMismatch
ConfidentialTransferBalanceMismatch MintHasSupply NoAuthorityExists TransferFeeExceedsMaximum MintRequiredForTransfer
FeeMismatch FeeParametersMismatch ImmutableOwner AccountHasWithheldTransferFees NoMemo NonTransferable"""
_SYSTEM_ERRORS = """AccountAlreadyInUse ResultWithNegativeLamports InvalidProgramId InvalidAccountDataLength
MaxSeedLengthExceeded AddressWithSeedMismatch NonceNoRecentBlockhashes NonceBlockhashNotExpired
NonceUnexpectedBlockhashValue"""
_STAKE_ERRORS = """NoCreditsToRedeem LockupInForce AlreadyDeactivated TooSoonToRedelegate InsufficientStake
MergeTransientStake MergeMismatch CustodianMissing CustodianSignatureMissing InsufficientReferenceVotes
VoteAddressMismatch MinimumDelinquentEpochsForDeactivationNotMet InsufficientDelegation"""
ERRORS = {
    known.SYSTEM: _SYSTEM_ERRORS.split(),
    known.TOKEN: _TOKEN_ERRORS.split(),
    known.TOKEN_2022: _TOKEN_ERRORS.split(),
    known.STAKE: _STAKE_ERRORS.split(),
    known.ASSOCIATED_TOKEN: ["InvalidOwner"],
}
