"""What the built-in flows share."""

from chaingym.authoring.flows.goal import Flow


class BuiltInFlow(Flow):
    """A flow whose legs are those of the built-in protocols."""

    built_from = (
        *("lido-stake-wsteth", "uniswap-v2-swap", "uniswap-v3-swap", "send-token", "across-pay", "uniswap-v3-mint"),
        *(f"{lender}-{act}" for lender in ("aave", "morpho") for act in ("supply", "borrow", "repay", "withdraw")),
    )
