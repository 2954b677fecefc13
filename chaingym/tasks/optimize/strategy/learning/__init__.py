"""Trains a reference's policy by gradients through its market, and compiles it to Solidity."""
