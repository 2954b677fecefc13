# viem comes from npm, and the test installs it.
extra=()
