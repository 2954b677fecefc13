"""Families that ask for the cheapest correct contract. Their judge is also in the workspace, as a package."""
