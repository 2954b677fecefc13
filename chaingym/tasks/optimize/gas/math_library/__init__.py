"""A library of sixteen small functions in one contract."""
