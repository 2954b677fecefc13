"""The Ethereum Name Service."""
