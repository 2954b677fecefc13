initializes-twice:
  misses: initialization
  kind: initialization
  edits:
    - find: "assert(self.cap.read() == 0, 'AlreadyInitialized');"
      replace: ""
offer-outlasts-acceptance:
  misses: ownership
  kind: error
  edits:
    - find: "self.owner.write(caller);\n            self.pending_owner.write(Option::None);"
      replace: "self.owner.write(caller);"
blocked-successor-is-named:
  misses: ownership
  kind: blocklist
  edits:
    - find: "assert(!self.blocked.read(successor), 'Blocked');"
      replace: ""
unpauses-twice:
  misses: pause_control
  kind: error
  edits:
    - find: "assert(self.paused.read(), 'NotPaused');"
      replace: ""
transfers-during-a-pause:
  misses: pause_transfers
  kind: pause
  edits:
    - find: "assert(!self.paused.read(), 'Paused');\n            assert(!self.blocked.read(get_caller_address()), 'Blocked');"
      replace: "assert(!self.blocked.read(get_caller_address()), 'Blocked');"
mints-during-a-pause:
  misses: pause_supply
  kind: pause
  edits:
    - find: "assert(self.minters.read(caller), 'Unauthorized');\n            assert(!self.paused.read(), 'Paused');"
      replace: "assert(self.minters.read(caller), 'Unauthorized');"
cap-check-overflows:
  misses: minting
  kind: error
  edits:
    - find: "amount <= self.cap.read() - supply"
      replace: "supply + amount <= self.cap.read()"
mints-to-a-blocked-account:
  misses: blocklist_supply
  kind: blocklist
  edits:
    - find: "assert(!self.blocked.read(to), 'Blocked');"
      replace: ""
blocked-spender-spends:
  misses: blocklist_transfers
  kind: blocklist
  edits:
    - find: "assert(!self.blocked.read(get_caller_address()), 'Blocked');"
      replace: ""
fee-has-no-bound:
  misses: fees
  kind: error
  edits:
    - find: "bps <= 500"
      replace: "bps <= 10000"
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "assert(self.minters.read(caller), 'Unauthorized');"
      replace: "assert(!self.paused.read(), 'Paused'); assert(self.minters.read(caller), 'Unauthorized');"
fee-is-not-taken-off-the-allowance:
  kind: logic
  misses: fees
  edits:
    - find: "self.emit(events::Transferred { from, to, amount, fee });"
      replace: "self.emit(events::Transferred { from, to, amount, fee }); let key = (from, get_caller_address()); if from != get_caller_address() { self.allowances.write(key, self.allowances.read(key) + fee); }"
