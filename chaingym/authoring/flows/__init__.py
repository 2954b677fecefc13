"""Composite flows: other goals as legs, each spending what the one before it produced."""
