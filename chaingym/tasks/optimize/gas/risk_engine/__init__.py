"""The margin formulas of a derivatives exchange."""
