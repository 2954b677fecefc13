"""One file for each family. Its id is `solana-` and then the name of the file."""
