"""Each file here is one task."""
