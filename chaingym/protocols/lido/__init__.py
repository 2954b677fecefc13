"""Lido's liquid staking, and its withdrawal queue."""
