"""Safe, the multisig."""
