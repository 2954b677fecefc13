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
grant-without-a-duration:
  kind: error
  misses: proposals
  edits:
    - find: "assert!(kind != GRANT || duration > 0, EInvalidProposal);"
      replace: ""
the-map-refuses-a-second-approval:
  kind: error
  misses: approvals
  edits:
    - find: "assert!(!approved.contains(&signer), EAlreadyApproved);"
      replace: ""
removed-proposer-cancels:
  kind: error
  misses: cancellation
  edits:
    - find: " && self.is_signer(caller)"
      replace: ""
timelock-needs-one-old-approval:
  kind: logic
  misses: timelock
  edits:
    - find: "aged >= self.threshold"
      replace: "aged > 0"
expires-a-second-late:
  kind: error
  misses: expiry
  edits:
    - find: "now(clock) < proposal.made"
      replace: "now(clock) <= proposal.made"
removal-strands-the-threshold:
  kind: error
  misses: signer_changes
  edits:
    - find: "self.signers.length() > self.threshold"
      replace: "self.signers.length() >= self.threshold"
limit-is-for-each-call:
  kind: error
  misses: spending
  edits:
    - find: "self.daily_limit - spent"
      replace: "self.daily_limit"
spends-the-reserves:
  kind: error
  misses: reserves
  edits:
    - find: "self.assert_free(amount);\n    self.day"
      replace: "self.day"
vesting-overflows:
  kind: logic
  misses: vesting
  edits:
    - find: "(grant.amount as u128) * (elapsed as u128)"
      replace: "((grant.amount * elapsed) as u128)"
terminates-twice:
  kind: error
  misses: termination
  edits:
    - find: "assert!(grant.terminated.is_none(), EAlreadyTerminated);"
      replace: ""
anyone-pauses:
  kind: error
  misses: guardian
  edits:
    - find: "assert!(ctx.sender() == self.guardian, EUnauthorized);\n    self.paused"
      replace: "self.paused"
pays-in-a-pause:
  kind: pause
  misses: spending_controls
  edits:
    - find: "assert!(!self.paused, EPaused);"
      replace: ""
pays-the-blocked:
  kind: blocklist
  misses: spending_controls
  edits:
    - find: "assert!(!self.is_blocked(account), EBlocked);"
      replace: ""
grants-in-a-pause:
  kind: pause
  misses: vesting_controls
  edits:
    - find: "self.assert_payable(account);"
      replace: "assert!(!self.is_blocked(account), EBlocked);"
grants-to-the-blocked:
  kind: blocklist
  misses: vesting_controls
  edits:
    - find: "self.assert_payable(account);"
      replace: "assert!(!self.paused, EPaused);"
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
    - find: "let approved = &mut self.open_proposal(id, clock).approved;\n    assert!(!approved"
      replace: "assert!(!self.proposals.contains(id) || !self.proposals[id].approved.contains(&signer), EAlreadyApproved); let approved = &mut self.open_proposal(id, clock).approved; assert!(!approved"
