"""Problems whose answer is a plan that a contract carries out on the episode's chain."""
