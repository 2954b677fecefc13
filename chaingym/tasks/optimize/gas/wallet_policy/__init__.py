"""The ordered rules that a smart wallet applies to each transaction."""
