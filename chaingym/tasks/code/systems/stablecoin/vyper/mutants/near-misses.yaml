supply-shows-initialization:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert not self.initialized,"
      replace: "assert self.totalSupply == 0,"
zero-cap:
  kind: initialization
  misses: initialization
  edits:
    - find: "cap > 0 and "
      replace: ""
offer-is-not-used-up:
  kind: error
  misses: ownership
  edits:
    - find: "self.pendingOwner = empty(address)"
      replace: ""
blocked-successor-is-named:
  kind: blocklist
  misses: ownership
  edits:
    - find: "assert not self.isBlocked[successor], \"Blocked\""
      replace: ""
unknown-role:
  kind: error
  misses: roles
  edits:
    - find: "assert role <= MINTER_ADMIN, \"InvalidRole\""
      replace: ""
pauses-twice:
  kind: error
  misses: pause_control
  edits:
    - find: "assert not self.isPaused, \"Paused\"\n    self.isPaused = True"
      replace: "self.isPaused = True"
transfers-in-a-pause:
  kind: pause
  misses: pause_transfers
  edits:
    - find: "assert not self.isPaused, \"Paused\"\n    for party"
      replace: "for party"
burns-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "assert not self.isPaused, \"Paused\"\n    assert not self.isBlocked[msg.sender],"
      replace: "assert not self.isBlocked[msg.sender],"
    - find: "assert not self.isBlocked[to],"
      replace: "assert not self.isPaused, \"Paused\"\n    assert not self.isBlocked[to],"
blocked-spender-spends:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: "[msg.sender, sender, to]"
      replace: "[sender, to]"
blocked-spender-is-approved:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: " or self.isBlocked[spender]"
      replace: ""
blocked-minter-mints:
  kind: blocklist
  misses: blocklist_supply
  edits:
    - find: "assert not self.isBlocked[msg.sender], \"Blocked\""
      replace: ""
seizure-keeps-the-supply:
  kind: logic
  misses: seizure
  edits:
    - find: "self.totalSupply -= amount\n    log Seized"
      replace: "log Seized"
removed-minter-keeps-its-allowance:
  kind: logic
  misses: minters
  edits:
    - find: "self.minterAllowance[minter] = 0"
      replace: ""
overburn-has-no-name:
  kind: error
  misses: burning
  edits:
    - find: "assert amount <= self.balanceOf[msg.sender], \"InsufficientBalance\""
      replace: ""
cap-is-out-of-reach:
  kind: error
  misses: minting
  edits:
    - find: "amount <= self.cap"
      replace: "amount < self.cap"
fee-too-high:
  kind: error
  misses: fees
  edits:
    - find: "bps <= 500"
      replace: "bps <= 10_000"
fee-is-not-waived-for-the-recipient:
  kind: logic
  misses: fees
  edits:
    - find: "self.collector not in [sender, to]"
      replace: "self.collector != sender"
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "assert self.isMinter[msg.sender], \"Unauthorized\""
      replace: "assert not self.isPaused, \"Paused\"\n    assert self.isMinter[msg.sender], \"Unauthorized\""
fee-is-not-taken-off-the-allowance:
  kind: logic
  misses: fees
  edits:
    - find: "self.balanceOf[self.collector] += fee"
      replace: "self.balanceOf[self.collector] += fee\n    if sender != msg.sender:\n        self.allowance[sender][msg.sender] += fee"
