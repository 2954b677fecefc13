"""Uniswap V2, V3 and V4, with their routers."""
