"""Addresses, which are base58 text everywhere but inside the runtime, and the well-known ones."""

import hashlib
from functools import lru_cache

from solders.keypair import Keypair
from solders.pubkey import Pubkey

from chaingym.env.reading import quote, read_text
from chaingym.errors import ToolError

SYSTEM = "11111111111111111111111111111111"
TOKEN = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
TOKEN_2022 = "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"
ASSOCIATED_TOKEN = "ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL"
MEMO = "MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr"
OLD_MEMO = "Memo1UhkJRfHyvLMcVucJwxXeuD728EqVDDwQDxFMNo"
STAKE = "Stake11111111111111111111111111111111111111"
VOTE = "Vote111111111111111111111111111111111111111"
COMPUTE_BUDGET = "ComputeBudget111111111111111111111111111111"
LOOKUP_TABLE = "AddressLookupTab1e1111111111111111111111111"
LOADERS = (
    "BPFLoader1111111111111111111111111111111111",
    "BPFLoader2111111111111111111111111111111111",
    "BPFLoaderUpgradeab1e11111111111111111111111",
    "LoaderV411111111111111111111111111111111111",
)

CLOCK = "SysvarC1ock11111111111111111111111111111111"
RENT = "SysvarRent111111111111111111111111111111111"
STAKE_HISTORY = "SysvarStakeHistory1111111111111111111111111"
RECENT_BLOCKHASHES = "SysvarRecentB1ockHashes11111111111111111111"
STAKE_CONFIG = "StakeConfig11111111111111111111111111111111"

NATIVE_MINT = "So11111111111111111111111111111111111111112"

PROGRAMS = {
    "system": SYSTEM,
    "token": TOKEN,
    "token-2022": TOKEN_2022,
    "associated-token": ASSOCIATED_TOKEN,
    "memo": MEMO,
    "stake": STAKE,
    "vote": VOTE,
    "compute-budget": COMPUTE_BUDGET,
    "lookup-table": LOOKUP_TABLE,
}
PROGRAM_NAMES = {address: name for name, address in PROGRAMS.items()}


@lru_cache(maxsize=4096)
def pubkey(address: str) -> Pubkey:
    """Return an address as the runtime takes it."""
    return Pubkey.from_string(address)


def read_address(given: object) -> str:
    """Read an address that someone wrote. Raises `ToolError`."""
    text = read_text(given).strip(" \t\r\n`'\"")
    try:
        return str(Pubkey.from_string(text[:50]))
    except ValueError:
        raise ToolError(f"{quote(text)} is not a Solana address, which is 32 bytes in base58. Case matters.") from None


def associated(owner: str, mint: str, program: str = TOKEN) -> str:
    """Return the address of an owner's associated token account for a mint."""
    seeds = [bytes(pubkey(owner)), bytes(pubkey(program)), bytes(pubkey(mint))]
    return str(Pubkey.find_program_address(seeds, pubkey(ASSOCIATED_TOKEN))[0])


def derive_key(label: str) -> Keypair:
    """Return the key that follows from a label. Such a key is no secret, and must never hold real funds."""
    return Keypair.from_seed(hashlib.sha256(f"chaingym solana {label}".encode()).digest())
