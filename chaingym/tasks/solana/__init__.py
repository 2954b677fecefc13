"""The Solana families of the track `execute`."""
