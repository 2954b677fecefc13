"""A hash over a small prime field."""
