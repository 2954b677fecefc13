"""Aave V3, the lending pool."""
