"""Families in which the agent delivers a contract, which then runs alone through hidden market paths."""
