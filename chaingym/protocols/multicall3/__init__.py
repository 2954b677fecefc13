"""Multicall3, which makes any call for anyone, and is therefore a stranger."""
