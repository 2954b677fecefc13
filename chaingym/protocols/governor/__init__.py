"""OpenZeppelin's Governor. Each task deploys a DAO of its own."""
