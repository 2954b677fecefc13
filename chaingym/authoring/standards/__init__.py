"""What the ledger and the explorer know in every task: ether, and the standards for tokens, permits and vaults."""
