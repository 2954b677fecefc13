format: 1
track: build
language: solidity
difficulty: hard
prompt: |
  A token is live behind a proxy. Write the upgrade that SPEC.md specifies, as the contract `TokenV2` in src/TokenV2.sol.
  src/ITokenV2.sol has its interface, and test/ has a few tests to start from.
deliverables:
  - src/**/*.sol
entry_points:
  - src/TokenV2.sol:TokenV2
optional_functions:
  - TokenV2.initialize(string,address)
parameters:
  split_allowances: [false, true]
  delay_days: [2, 5, 7]
behaviours:
  migration: The upgrade keeps the token's state and rules, and is initialised once.
  splits: A split multiplies every balance.
  snapshots: A snapshot keeps the balances of its moment.
  upgrades: Further upgrades are announced, delayed and open to a veto.
  invariants: Balances, allowances and snapshots follow the specification through any sequence of calls.
