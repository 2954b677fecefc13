"""Grading Move, in the dialects of Sui and Aptos."""
