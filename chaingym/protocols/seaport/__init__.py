"""Seaport, OpenSea's marketplace for NFTs."""
