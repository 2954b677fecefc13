"""The one import of a Solana family."""

from chaingym.authoring.refusal import amounts, refuse
from chaingym.authoring.solana.actions import create_account, create_stake, pay_sol, pay_token, transfer
from chaingym.authoring.solana.audit import MAX_IDLE, NO_RIGHT, NOTHING_ELSE, NOTHING_LOST
from chaingym.authoring.solana.draw import Draw
from chaingym.authoring.solana.goal import Goal, Twins
from chaingym.authoring.solana.ledger import Ledger, exactly
from chaingym.authoring.solana.near_misses import STRANGER, sending
from chaingym.authoring.solana.stage import Stage
from chaingym.authoring.variants import changed, in_turn
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.networks.solana.accounts import STAKE_SIZE, Mint, Nonce, TokenAccount, TransferFee, rent
from chaingym.networks.solana.script import Script, call, number
from chaingym.networks.solana.world import BONK, JUP, SOL, TOKENS, USDC, USDT, VALIDATORS, WSOL, SplToken

STAKE_RENT = rent(STAKE_SIZE)

__all__ = [
    "BONK", "JUP", "MAX_IDLE", "NOTHING_ELSE", "NOTHING_LOST", "NO_RIGHT", "SOL", "STAKE_RENT", "STRANGER", "TOKENS",
    "USDC", "USDT", "VALIDATORS", "WSOL", "Check", "Draw", "Goal", "Ledger", "Mint", "Nonce", "Script", "SplToken",
    "Stage", "TokenAccount", "TransferFee", "Twins", "Variant", "amounts", "call", "changed", "create_account",
    "create_stake", "exactly", "in_turn", "number", "pay_sol", "pay_token", "refuse", "rent", "sending", "transfer",
]  # fmt: skip
