"""Chainlink's price feeds."""
