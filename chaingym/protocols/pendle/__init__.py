"""Pendle V2. Each task creates a market of its own."""
