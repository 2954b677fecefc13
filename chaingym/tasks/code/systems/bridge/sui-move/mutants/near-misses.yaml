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
removal-strands-the-threshold:
  kind: error
  misses: attester_set
  edits:
    - find: "self.attesters.length() > self.threshold"
      replace: "self.attesters.length() >= self.threshold"
opens-the-local-domain:
  kind: error
  misses: domains
  edits:
    - find: "assert!(domain != self.local_domain, EInvalidDomain);"
      replace: ""
reopening-resets-nonces:
  kind: logic
  misses: nonces
  edits:
    - find: "state.limit = limit;"
      replace: "state.limit = limit;\n    if (limit == 0) state.next_nonce = 0;"
dispatches-to-zero:
  kind: error
  misses: outbound_limits
  edits:
    - find: "assert!(recipient != @0x0, EInvalidRecipient);"
      replace: ""
any-destination:
  kind: error
  misses: attestation
  edits:
    - find: "assert!(destination == self.local_domain, EWrongDestination);"
      replace: ""
attests-what-was-delivered:
  kind: error
  misses: replay
  edits:
    - find: "self.assert_pending(source, nonce, amount);\n    let (voter"
      replace: "assert!(self.limit(source) > 0, EInvalidDomain);\n    assert!(amount > 0, EZeroAmount);\n    let (voter"
delivers-above-the-limit:
  kind: error
  misses: inbound_limits
  edits:
    - find: "assert!(amount <= state.limit, ELimitExceeded);"
      replace: ""
ceiling-overflows:
  kind: logic
  misses: exposure
  edits:
    - find: "(state.burned as u128) + (state.ceiling as u128)"
      replace: "(state.burned + state.ceiling) as u128"
dispatches-in-a-pause:
  kind: pause
  misses: outbound_controls
  edits:
    - find: "self.assert_active(ctx);\n    assert!(self.limit(destination)"
      replace: "assert!(!self.is_blocked(ctx.sender()), EBlocked);\n    assert!(self.limit(destination)"
blocked-sender-dispatches:
  kind: blocklist
  misses: outbound_controls
  edits:
    - find: "self.assert_active(ctx);\n    assert!(self.limit(destination)"
      replace: "assert!(!self.paused, EPaused);\n    assert!(self.limit(destination)"
delivers-in-a-pause:
  kind: pause
  misses: inbound_controls
  edits:
    - find: "self.assert_active(ctx);\n    self.assert_pending"
      replace: "assert!(!self.is_blocked(ctx.sender()), EBlocked);\n    self.assert_pending"
blocked-recipient-is-paid:
  kind: blocklist
  misses: escrow
  edits:
    - find: "if (self.is_blocked(recipient)) return credit(&mut self.held, recipient, amount);"
      replace: ""
the-table-refuses-an-empty-release:
  kind: error
  misses: escrow
  edits:
    - find: "assert!(self.held(account) > 0, ENothingHeld);"
      replace: ""
pause-stops-a-new-threshold:
  kind: pause
  misses: attester_set
  edits:
    - find: "event::emit(ThresholdSet { threshold });"
      replace: "assert!(!self.paused, EPaused); event::emit(ThresholdSet { threshold });"
