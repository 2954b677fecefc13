"""The Across bridge. Only this chain's side of it can be seen, so the deposit is what is judged."""
