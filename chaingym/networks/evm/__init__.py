"""EVM chains. An episode's chain is a journal of blocks, run as an overlay on a shared Anvil that never mines."""
