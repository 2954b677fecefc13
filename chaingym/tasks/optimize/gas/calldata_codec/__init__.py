"""A codec for the batches that a rollup posts."""
