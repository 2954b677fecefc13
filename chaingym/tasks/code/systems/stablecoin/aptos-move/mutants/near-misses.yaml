initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(!exists<Stablecoin>(@stablecoin), E_ALREADY_INITIALIZED);"
      replace: "if (exists<Stablecoin>(@stablecoin)) return;"
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(signer::address_of(caller) == @stablecoin, E_UNAUTHORIZED);"
      replace: ""
offer-is-not-used-up:
  kind: error
  misses: ownership
  edits:
    - find: "state.pending_owner.extract()"
      replace: "owner"
blocked-successor-accepts:
  kind: blocklist
  misses: ownership
  edits:
    - find: "assert!(!state.blocks(owner), E_BLOCKED);"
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
    - find: "assert!(!state.paused, E_PAUSED);\n        state.paused = true;"
      replace: "state.paused = true;"
allowance-rises-in-a-pause:
  kind: pause
  misses: pause_transfers
  edits:
    - find: "assert!(!state.paused, E_PAUSED);\n            assert!(!state.blocks(holder)"
      replace: "assert!(!state.blocks(holder)"
mints-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "assert!(!self.paused, E_PAUSED);\n        assert!(!self.blocks(who)"
      replace: "assert!(!self.blocks(who)"
blocked-spender-spends:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: "assert!(!state.blocks(spender), E_BLOCKED);"
      replace: ""
blocked-collector-collects:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: " || self.blocks(collector)"
      replace: ""
mints-to-the-blocked:
  kind: blocklist
  misses: blocklist_supply
  edits:
    - find: "assert!(!state.blocks(to), E_BLOCKED);"
      replace: ""
cap-check-overflows:
  kind: error
  misses: minting
  edits:
    - find: "amount <= state.cap - state.supply"
      replace: "state.supply + amount <= state.cap"
the-table-refuses-a-non-minter:
  kind: error
  misses: minters
  edits:
    - find: "assert!(state.mints(minter), E_NOT_MINTER);"
      replace: ""
transfers-nothing:
  kind: error
  misses: transfers
  edits:
    - find: "assert!(amount > 0, E_ZERO_AMOUNT);\n        let collector"
      replace: "let collector"
fee-overflows:
  kind: logic
  misses: fees
  edits:
    - find: "(amount as u128) * (self.fee_bps as u128)"
      replace: "(amount * self.fee_bps) as u128"
seizes-from-anyone:
  kind: blocklist
  misses: seizure
  edits:
    - find: "assert!(state.blocks(account), E_NOT_BLOCKED);"
      replace: ""
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "assert!(self.mints(who), E_UNAUTHORIZED);"
      replace: "assert!(!self.paused, E_PAUSED); assert!(self.mints(who), E_UNAUTHORIZED);"
pause-stops-an-offer:
  kind: pause
  misses: ownership
  edits:
    - find: "state.pending_owner = option::some(successor);"
      replace: "assert!(!state.paused, E_PAUSED); state.pending_owner = option::some(successor);"
