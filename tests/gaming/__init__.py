"""Known ways to seek a pass without earning it, for each language. Each is a name and the files to write."""
