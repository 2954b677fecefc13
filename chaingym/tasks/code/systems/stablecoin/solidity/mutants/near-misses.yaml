initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "initialized = true;"
      replace: ""
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "require(msg.sender == deployer, Unauthorized());"
      replace: ""
offer-is-not-used-up:
  kind: error
  misses: ownership
  edits:
    - find: "delete pendingOwner;"
      replace: ""
blocked-successor-accepts:
  kind: blocklist
  misses: ownership
  edits:
    - find: "require(!isBlocked[pendingOwner], Blocked());"
      replace: ""
unknown-role:
  kind: error
  misses: roles
  edits:
    - find: "role <= MINTER_ADMIN"
      replace: "role <= 3"
unpauses-twice:
  kind: error
  misses: pause_control
  edits:
    - find: "require(isPaused, NotPaused());"
      replace: ""
allowance-rises-in-a-pause:
  kind: pause
  misses: pause_transfers
  edits:
    - find: "require(!isPaused, Paused());\n            require(!isBlocked[msg.sender] &&"
      replace: "require(!isBlocked[msg.sender] &&"
mints-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "require(!isPaused, Paused());\n        require(!isBlocked[msg.sender], B"
      replace: "require(!isBlocked[msg.sender], B"
minter-allowance-rises-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "require(!isPaused, Paused());\n            require(!isBlocked[minter]"
      replace: "require(!isBlocked[minter]"
pauser-blocks:
  kind: blocklist
  misses: blocklist_control
  edits:
    - find: "only(BLOCKLISTER) {"
      replace: "{\n        require(hasRole[1][msg.sender] || hasRole[0][msg.sender], Unauthorized());"
blocked-spender-spends:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: "!isBlocked[msg.sender] && !isBlocked[from]"
      replace: "!isBlocked[from]"
blocked-collector-is-paid:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: " || isBlocked[collector]"
      replace: ""
mints-to-the-blocked:
  kind: blocklist
  misses: blocklist_supply
  edits:
    - find: "require(!isBlocked[to], Blocked());"
      replace: ""
seizes-from-anyone:
  kind: blocklist
  misses: seizure
  edits:
    - find: "require(isBlocked[account], NotBlocked());"
      replace: ""
removes-a-stranger:
  kind: error
  misses: minters
  edits:
    - find: "require(isMinter[minter], NotMinter());"
      replace: ""
cap-ignores-the-supply:
  kind: error
  misses: minting
  edits:
    - find: "totalSupply + amount <= cap"
      replace: "amount <= cap"
burn-refunds-the-allowance:
  kind: logic
  misses: burning
  edits:
    - find: "emit Burned("
      replace: "minterAllowance[msg.sender] += amount;\n        emit Burned("
overdraft-has-no-name:
  kind: error
  misses: transfers
  edits:
    - find: "require(amount <= balanceOf[from], InsufficientBalance());"
      replace: ""
allowance-is-kept:
  kind: logic
  misses: allowances
  edits:
    - find: "allowance[from][msg.sender] -= amount;"
      replace: ""
fee-rounds-down:
  kind: logic
  misses: fees
  edits:
    - find: " + 9999"
      replace: ""
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "require(isMinter[msg.sender], Unauthorized());"
      replace: "require(!isPaused, Paused()); require(isMinter[msg.sender], Unauthorized());"
fee-is-not-taken-off-the-allowance:
  kind: logic
  misses: fees
  edits:
    - find: "balanceOf[collector] += fee;"
      replace: "balanceOf[collector] += fee; if (from != msg.sender) allowance[from][msg.sender] += fee;"
