initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(!exists<Treasury>(@treasury), E_ALREADY_INITIALIZED);"
      replace: "if (exists<Treasury>(@treasury)) return;"
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert!(signer::address_of(caller) == @treasury, E_UNAUTHORIZED);"
      replace: ""
grant-without-a-duration:
  kind: error
  misses: proposals
  edits:
    - find: "assert!(kind != GRANT || duration > 0, E_INVALID_PROPOSAL);"
      replace: ""
the-map-refuses-a-second-approval:
  kind: error
  misses: approvals
  edits:
    - find: "assert!(!approved.contains_key(&signer), E_ALREADY_APPROVED);"
      replace: ""
removed-proposer-cancels:
  kind: error
  misses: cancellation
  edits:
    - find: " && state.has_signer(who)"
      replace: ""
timelock-needs-one-old-approval:
  kind: logic
  misses: timelock
  edits:
    - find: "aged >= state.threshold"
      replace: "aged > 0"
expires-a-second-late:
  kind: error
  misses: expiry
  edits:
    - find: "timestamp::now_seconds() < proposal.made"
      replace: "timestamp::now_seconds() <= proposal.made"
removal-strands-the-threshold:
  kind: error
  misses: signer_changes
  edits:
    - find: "state.signers.length() > state.threshold"
      replace: "state.signers.length() >= state.threshold"
limit-is-for-each-call:
  kind: error
  misses: spending
  edits:
    - find: "state.daily_limit - spent"
      replace: "state.daily_limit"
spends-the-reserves:
  kind: error
  misses: reserves
  edits:
    - find: "state.assert_free(amount);\n        state.day"
      replace: "state.day"
vesting-overflows:
  kind: logic
  misses: vesting
  edits:
    - find: "math64::mul_div(grant.amount, elapsed, grant.duration)"
      replace: "grant.amount * elapsed / grant.duration"
terminates-twice:
  kind: error
  misses: termination
  edits:
    - find: "assert!(grant.terminated.is_none(), E_ALREADY_TERMINATED);"
      replace: ""
anyone-pauses:
  kind: error
  misses: guardian
  edits:
    - find: "assert!(signer::address_of(caller) == state.guardian, E_UNAUTHORIZED);\n        state.paused"
      replace: "state.paused"
pays-in-a-pause:
  kind: pause
  misses: spending_controls
  edits:
    - find: "assert!(!self.paused, E_PAUSED);"
      replace: ""
pays-the-blocked:
  kind: blocklist
  misses: spending_controls
  edits:
    - find: "assert!(!self.blocks(account), E_BLOCKED);"
      replace: ""
grants-in-a-pause:
  kind: pause
  misses: vesting_controls
  edits:
    - find: "state.assert_payable(account);"
      replace: "assert!(!state.blocks(account), E_BLOCKED);"
grants-to-the-blocked:
  kind: blocklist
  misses: vesting_controls
  edits:
    - find: "state.assert_payable(account);"
      replace: "assert!(!state.paused, E_PAUSED);"
reserve-check-overflows:
  kind: error
  misses: reserves
  edits:
    - find: "amount <= self.funds - self.reserved"
      replace: "self.reserved + amount <= self.funds"
second-approval-comes-before-expiry:
  kind: error
  misses: expiry
  edits:
    - find: "let approved = &mut state.open_proposal(id).approved;\n        assert!(!approved"
      replace: "assert!(!state.proposals.contains(id) || !state.proposals.borrow(id).approved.contains_key(&signer), E_ALREADY_APPROVED); let approved = &mut state.open_proposal(id).approved; assert!(!approved"
