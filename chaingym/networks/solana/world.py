"""What every Solana episode starts from: some well-known tokens at their real mints, and a few validators."""

import hashlib
import struct
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from solders.token.state import Mint as PackedMint
from solders.token.state import TokenAccount as PackedAccount
from solders.token.state import TokenAccountState

from chaingym.networks.evm.world import Token
from chaingym.networks.solana import clock, transactions
from chaingym.networks.solana.accounts import MINT_SIZE, TOKEN_ACCOUNT_SIZE, Account, rent
from chaingym.networks.solana.addresses import CLOCK, NATIVE_MINT, RENT, SYSTEM, TOKEN, VOTE, derive_key, pubkey
from chaingym.networks.solana.chain import Chain
from chaingym.networks.solana.transactions import Instruction, Meta


@dataclass(frozen=True)
class SplToken(Token):
    """A token whose `address` is its mint's."""

    program: str = TOKEN


SOL = SplToken("SOL", SYSTEM, 9, SYSTEM)
WSOL = SplToken("wSOL", NATIVE_MINT, 9)
USDC = SplToken("USDC", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v", 6)
USDT = SplToken("USDT", "Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB", 6)
JUP = SplToken("JUP", "JUPyiwrYJFskUPiHa7hkeR8VUtAeFoSYbKedZNsDvCN", 6)
BONK = SplToken("BONK", "DezXAZ8z7PnrnRJjz3wXBoRgixCa6xjnB7YaB1pPB263", 5)
TOKENS = (USDC, USDT, JUP, BONK)

ISSUER = str(derive_key("issuer").pubkey())  # It stands in for each real token's authorities.
VALIDATORS = tuple(str(derive_key(f"vote account {number}").pubkey()) for number in range(4))
COMMISSION = 5  # percent
MINIMUM_DELEGATION = 10**9  # lamports, which the stake program enforces
_SUPPLY = 10**18
_VOTE_SIZE = 3762


def token_account(owner: str, token: SplToken, amount: int) -> Account:
    """Return a token account of the original token program, as that program would have made it."""
    reserve = rent(TOKEN_ACCOUNT_SIZE)
    is_native = token.address == NATIVE_MINT
    state = TokenAccountState.Initialized
    packed = PackedAccount(pubkey(token.address), pubkey(owner), amount, None, state, reserve if is_native else None, 0)
    return Account(reserve + amount * is_native, TOKEN, bytes(packed))


@cache
def base_accounts() -> dict[str, Account]:
    """Return the world's accounts."""
    accounts = {NATIVE_MINT: Account(rent(MINT_SIZE), TOKEN, bytes(PackedMint(None, 0, WSOL.decimals, True)))}
    for token in TOKENS:
        authority = pubkey(ISSUER) if token in (USDC, USDT) else None
        packed = PackedMint(authority, _SUPPLY, token.decimals, True, authority)
        accounts[token.address] = Account(rent(MINT_SIZE), TOKEN, bytes(packed))
    for number, vote in enumerate(VALIDATORS):
        accounts |= _validator(vote, str(derive_key(f"validator {number}").pubkey()))
    return accounts


def _validator(vote: str, identity: str) -> dict[str, Account]:
    """Have the vote program initialise a vote account."""
    accounts = {identity: Account(10**10), vote: Account(rent(_VOTE_SIZE), VOTE, bytes(_VOTE_SIZE))}
    metas = (Meta(vote, writable=True), Meta(RENT), Meta(CLOCK), Meta(identity, signer=True))
    data = struct.pack("<I", 0) + bytes(pubkey(identity)) * 3 + bytes([COMMISSION])  # It has three roles.
    tx = transactions.unsigned([Instruction(VOTE, metas, data)], identity, clock.blockhash_of(clock.FIRST_SLOT))
    receipt = Chain(accounts).simulate(tx)
    assert receipt.ok, receipt.logs
    return receipt.changes


@cache
def world_hash() -> str:
    """Return a digest of the world's accounts, and of the runtime's version, which decides its programs."""
    return hashlib.sha256(repr([metadata.version("solders"), base_accounts()]).encode()).hexdigest()[:16]
