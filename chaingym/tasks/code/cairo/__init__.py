"""What grading reads from Cairo source."""
