"""Account abstraction: ERC-4337's EntryPoint, a smart account, and a delegate for EIP-7702."""
