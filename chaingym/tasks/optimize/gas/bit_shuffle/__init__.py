"""A drawn permutation of bits."""
