"""The family `optimize-basket-exit`."""
