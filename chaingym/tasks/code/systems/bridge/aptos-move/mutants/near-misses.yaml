initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(!exists<Bridge>(@bridge), E_ALREADY_INITIALIZED);"
      replace: "if (exists<Bridge>(@bridge)) return;"
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(signer::address_of(caller) == @bridge, E_UNAUTHORIZED);"
      replace: ""
removal-strands-the-threshold:
  kind: error
  misses: attester_set
  edits:
    - find: "state.attesters.length() > state.threshold"
      replace: "state.attesters.length() >= state.threshold"
opens-the-local-domain:
  kind: error
  misses: domains
  edits:
    - find: "assert!(domain != state.local_domain, E_INVALID_DOMAIN);"
      replace: ""
reopening-resets-nonces:
  kind: logic
  misses: nonces
  edits:
    - find: "route.limit = limit;"
      replace: "route.limit = limit;\n        if (limit == 0) route.next_nonce = 0;"
dispatches-to-zero:
  kind: error
  misses: outbound_limits
  edits:
    - find: "assert!(recipient != @0x0, E_INVALID_RECIPIENT);"
      replace: ""
any-destination:
  kind: error
  misses: attestation
  edits:
    - find: "assert!(destination == state.local_domain, E_WRONG_DESTINATION);"
      replace: ""
attests-what-was-delivered:
  kind: error
  misses: replay
  edits:
    - find: "state.assert_pending(source, nonce, amount);\n        let (voter"
      replace: "assert!(state.limit_of(source) > 0, E_INVALID_DOMAIN);\n        assert!(amount > 0, E_ZERO_AMOUNT);\n        let (voter"
delivers-above-the-limit:
  kind: error
  misses: inbound_limits
  edits:
    - find: "assert!(amount <= route.limit, E_LIMIT_EXCEEDED);"
      replace: ""
ceiling-overflows:
  kind: logic
  misses: exposure
  edits:
    - find: "(route.burned as u128) + (route.ceiling as u128)"
      replace: "(route.burned + route.ceiling) as u128"
dispatches-in-a-pause:
  kind: pause
  misses: outbound_controls
  edits:
    - find: "state.assert_active(caller);\n        assert!(state.limit_of(destination)"
      replace: "assert!(!state.blocks(signer::address_of(caller)), E_BLOCKED);\n        assert!(state.limit_of(destination)"
blocked-sender-dispatches:
  kind: blocklist
  misses: outbound_controls
  edits:
    - find: "state.assert_active(caller);\n        assert!(state.limit_of(destination)"
      replace: "assert!(!state.paused, E_PAUSED);\n        assert!(state.limit_of(destination)"
delivers-in-a-pause:
  kind: pause
  misses: inbound_controls
  edits:
    - find: "state.assert_active(caller);\n        state.assert_pending"
      replace: "assert!(!state.blocks(signer::address_of(caller)), E_BLOCKED);\n        state.assert_pending"
blocked-recipient-is-paid:
  kind: blocklist
  misses: escrow
  edits:
    - find: "if (state.blocks(recipient)) return credit(&mut state.held, recipient, amount);"
      replace: ""
the-table-refuses-an-empty-release:
  kind: error
  misses: escrow
  edits:
    - find: "assert!(state.escrowed(account) > 0, E_NOTHING_HELD);"
      replace: ""
pause-stops-a-new-threshold:
  kind: pause
  misses: attester_set
  edits:
    - find: "event::emit(ThresholdSet { threshold });"
      replace: "assert!(!state.paused, E_PAUSED); event::emit(ThresholdSet { threshold });"
