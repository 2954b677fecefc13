"""Morpho Blue's lending markets, and a vault."""
