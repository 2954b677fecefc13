"""A fixed-point function within a stated error."""
