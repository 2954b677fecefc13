"""The family `optimize-liquidation-run`."""
