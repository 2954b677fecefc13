# AgentKit needs an older web3 than the project pins, so the two are resolved together as a user's install would be.
extra=()
options=(--no-project --python "$(uv python find)" --no-build --with-editable . --with pytest==9.2.0)
options+=(--with coinbase-agentkit==0.7.4 --with web3==7.16.0 --with solana==0.39.0)  # It fails to import with 0.40.
