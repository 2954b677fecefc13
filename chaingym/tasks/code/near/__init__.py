"""What grading reads from a NEAR contract."""
