"""Solana, on LiteSVM: its accounts, its transactions, the tools that act on them, and a JSON-RPC endpoint."""
