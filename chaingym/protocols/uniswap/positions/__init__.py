"""Uniswap V3 liquidity: prices and ticks, the position manager's calls, and what the families share."""
