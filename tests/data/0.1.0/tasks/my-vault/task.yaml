format: 1
track: build
language: solidity
difficulty: easy
prompt: |
  Implement SPEC.md in src/Counter.sol.
deliverables:
  - src/**/*.sol
check_seeds: 1
entry_points:
  - src/Counter.sol:Counter
behaviours:
  counting: Amounts add up, and the owner can reset the count.
  cap: The count never goes over 100.
  access: Only the owner can reset the count.
