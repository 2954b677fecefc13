"""The tools that act on an EVM chain."""
