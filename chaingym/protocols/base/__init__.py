"""Base as a second chain of an episode, and the Across relayer that carries funds between it and Ethereum."""
