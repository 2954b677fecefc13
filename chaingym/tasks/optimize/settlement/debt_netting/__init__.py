"""The family `optimize-debt-netting`."""
