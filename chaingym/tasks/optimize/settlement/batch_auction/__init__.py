"""The family `optimize-batch-auction`."""
