"""A loan's health factor, written alike for each lender."""

from chaingym.networks.evm.abi.scalars import whole_tokens

WAD = 10**18


def health_factor(wad: int) -> str:
    """It is rounded down, so that a loan which can be liquidated never reads as 1."""
    return f"health factor {whole_tokens(wad // 10**14, 4)}"
