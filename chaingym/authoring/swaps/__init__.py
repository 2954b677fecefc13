"""Swaps on any exchange: what the oracle needs to know of one, the goal that they share, and the slippage trial."""
