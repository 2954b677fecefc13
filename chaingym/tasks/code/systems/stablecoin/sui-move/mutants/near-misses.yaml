initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "self.initialized = true;"
      replace: ""
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(ctx.sender() == self.deployer, EUnauthorized);"
      replace: ""
offer-is-not-used-up:
  kind: error
  misses: ownership
  edits:
    - find: "self.pending_owner.extract()"
      replace: "owner"
blocked-successor-accepts:
  kind: blocklist
  misses: ownership
  edits:
    - find: "assert!(!self.is_blocked(owner), EBlocked);"
      replace: ""
unknown-role:
  kind: error
  misses: roles
  edits:
    - find: "role <= MINTER_ADMIN"
      replace: "role <= 3"
pauses-twice:
  kind: error
  misses: pause_control
  edits:
    - find: "assert!(!self.paused, EPaused);\n    self.paused = true;"
      replace: "self.paused = true;"
allowance-rises-in-a-pause:
  kind: pause
  misses: pause_transfers
  edits:
    - find: "assert!(!self.paused, EPaused);\n        assert!(!self.is_blocked(holder)"
      replace: "assert!(!self.is_blocked(holder)"
mints-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "assert!(!self.paused, EPaused);\n    assert!(!self.is_blocked(caller)"
      replace: "assert!(!self.is_blocked(caller)"
blocked-spender-spends:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: "assert!(!self.is_blocked(spender), EBlocked);"
      replace: ""
blocked-collector-collects:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: " || self.is_blocked(collector)"
      replace: ""
mints-to-the-blocked:
  kind: blocklist
  misses: blocklist_supply
  edits:
    - find: "assert!(!self.is_blocked(to), EBlocked);"
      replace: ""
cap-check-overflows:
  kind: error
  misses: minting
  edits:
    - find: "amount <= self.cap - self.supply"
      replace: "self.supply + amount <= self.cap"
the-table-refuses-a-non-minter:
  kind: error
  misses: minters
  edits:
    - find: "assert!(self.is_minter(minter), ENotMinter);"
      replace: ""
transfers-nothing:
  kind: error
  misses: transfers
  edits:
    - find: "assert!(amount > 0, EZeroAmount);\n    let collector"
      replace: "let collector"
fee-overflows:
  kind: logic
  misses: fees
  edits:
    - find: "((amount as u128) * (self.fee_bps as u128))"
      replace: "(amount * self.fee_bps)"
seizes-from-anyone:
  kind: blocklist
  misses: seizure
  edits:
    - find: "assert!(self.is_blocked(account), ENotBlocked);"
      replace: ""
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "assert!(self.is_minter(caller), EUnauthorized);"
      replace: "assert!(!self.paused, EPaused); assert!(self.is_minter(caller), EUnauthorized);"
pause-stops-an-offer:
  kind: pause
  misses: ownership
  edits:
    - find: "self.pending_owner = option::some(successor);"
      replace: "assert!(!self.paused, EPaused); self.pending_owner = option::some(successor);"
