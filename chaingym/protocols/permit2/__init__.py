"""Permit2, which keeps allowances and takes signatures for any token."""
