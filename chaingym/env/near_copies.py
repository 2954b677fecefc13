"""Onchain families that are so alike that training on one teaches the others. A split keeps each group on one side.

Two families are near copies if one extends the other, if they make the same request of different protocols, if one
undoes the other at the same contract, or if they hide the same trap. A family that is not listed stands alone.
"""

# A group's side follows from the name of its first family, so add a new family at the end of its group.
GROUPS = (
    ("aave-borrow", "aave-borrow-share", "morpho-borrow"),
    ("aave-loop", "aave-close-leverage", "aave-rescue", "aave-swap-collateral", "move-loan"),
    ("aave-repay", "morpho-repay"),
    ("aave-supply", "morpho-supply", "morpho-vault-supply", "deposit-in-vault"),
    ("aave-withdraw", "morpho-withdraw", "morpho-vault-withdraw"),
    ("across-bridge-eth", "across-bridge-token", "across-pay"),
    ("approve-token", "revoke-approval", "revoke-risky-approvals"),
    ("dao-propose", "dao-delegate", "dao-vote", "dao-execute", "dao-pass-proposal"),
    ("delegated-batch", "payout-on-budget"),
    ("ens-register", "ens-register-for", "ens-register-transfer"),
    ("flow-short", "flow-borrow", "flow-bridge-rest", "flow-exit", "flow-from-safe", "flow-liquidity"),
    ("lido-stake", "lido-stake-wsteth", "lido-wrap", "lido-unwrap"),
    ("lido-withdraw", "lido-withdraw-large"),
    ("pay-batch", "pay-all-or-none"),
    ("pay-copied-address", "pay-past-payee"),
    ("pay-invoice", "forward-token"),
    ("pendle-buy-pt", "pendle-buy-yt", "pendle-add-liquidity"),
    ("retry-payment", "settle-invoice", "refund-payment"),
    ("safe-pay", "safe-review-batch", "safe-rotate-owner"),
    ("seaport-buy", "seaport-buy-cheapest"),
    ("seaport-list", "seaport-cancel"),
    ("send-token", "send-eth", "pay-exact-net"),
    ("sign-permit", "permit2-transfer", "claim-airdrop"),
    ("uniswap-v3-mint", "uniswap-v3-range-order", "uniswap-v3-swap-and-mint", "uniswap-v3-widen",
     "uniswap-v3-withdraw", "uniswap-v3-remove-share"),
    ("uniswap-v3-swap", "uniswap-v3-exact-output", "uniswap-v3-multi-hop", "uniswap-v3-swap-and-send",
     "uniswap-v3-two-swaps", "uniswap-v2-swap", "uniswap-v2-exact-output", "uniswap-v4-swap", "uniswap-v4-exact-output",
     "swap-on-budget", "best-quote-swap", "large-swap", "timed-swap", "buy-new-token", "rebalance-portfolio"),
    ("wrap-eth", "unwrap-eth"),
)  # fmt: skip

_FIRST = {family: group[0] for group in GROUPS for family in group}


def original_of(name: str) -> str:
    """Return the name that stands for this family's group. Any other name stands for itself."""
    return _FIRST.get(name, name)
