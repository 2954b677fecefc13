"""Solidity codebases: published packages, which are compared with their originals, and users' Foundry projects."""
