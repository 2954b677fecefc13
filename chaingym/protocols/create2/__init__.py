"""The deterministic deployment proxy."""
