initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "#[init]"
      replace: "#[init(ignore_state)]"
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "#[private]"
      replace: ""
grant-without-duration:
  kind: error
  misses: proposals
  edits:
    - find: " && duration > 0"
      replace: ""
revokes-nothing:
  kind: error
  misses: approvals
  edits:
    - find: 'require!(earlier.is_some(), "NotApproved");'
      replace: ""
former-signer-cancels:
  kind: error
  misses: cancellation
  edits:
    - find: " && self.signers.contains(&caller)"
      replace: ""
timelock-runs-from-the-proposal:
  kind: logic
  misses: timelock
  edits:
    - find: "self.count(id, self.delay) >= self.threshold"
      replace: "now() >= proposal.created_at + self.delay"
expires-a-second-late:
  kind: error
  misses: expiry
  edits:
    - find: "now() < proposal"
      replace: "now() <= proposal"
closing-is-not-stored:
  kind: error
  misses: payments
  edits:
    - find: "self.proposals.insert(id.0, proposal.clone());"
      replace: ""
threshold-is-truncated:
  kind: error
  misses: signer_changes
  edits:
    - find: "value <= self.signers.len() as u64"
      replace: "value as usize <= self.signers.len()"
limit-is-for-each-call:
  kind: error
  misses: spending
  edits:
    - find: "self.daily_limit - *spent"
      replace: "self.daily_limit"
vesting-overflows:
  kind: logic
  misses: vesting
  edits:
    - find: "u128::from(grant.amount) * u128::from(elapsed)"
      replace: "u128::from(grant.amount * elapsed)"
terminates-twice:
  kind: error
  misses: termination
  edits:
    - find: 'require!(!grant.terminated, "AlreadyTerminated");'
      replace: ""
pays-from-the-reserve:
  kind: error
  misses: reserves
  edits:
    - find: "let free = self.funds - self.reserved;"
      replace: "let free = self.funds;"
signer-pauses:
  kind: error
  misses: guardian
  edits:
    - find: "require!(env::predecessor_account_id() == self.guardian, \"Unauthorized\");\n        self.paused"
      replace: "if env::predecessor_account_id() != self.guardian { self.calling_signer(); }\n        self.paused"
pays-in-a-pause:
  kind: pause
  misses: spending_controls
  edits:
    - find: "self.assert_payable(&payee);"
      replace: 'require!(!self.blocked.contains(&payee), "Blocked");'
pays-the-blocked:
  kind: blocklist
  misses: spending_controls
  edits:
    - find: "self.assert_payable(&payee);"
      replace: 'require!(!self.paused, "Paused");'
pause-stops-the-governance:
  kind: pause
  misses: execution_controls
  edits:
    - find: "proposal.closed = true;"
      replace: 'require!(!self.paused, "Paused"); proposal.closed = true;'
claims-in-a-pause:
  kind: pause
  misses: vesting_controls
  edits:
    - find: "self.assert_payable(&grant.beneficiary);"
      replace: 'require!(!self.blocked.contains(&grant.beneficiary), "Blocked");'
grants-to-the-blocked:
  kind: blocklist
  misses: vesting_controls
  edits:
    - find: "self.assert_payable(&to);"
      replace: 'require!(!self.paused, "Paused");'
second-approval-comes-before-expiry:
  kind: error
  misses: expiry
  edits:
    - find: "self.open_proposal(id);\n        let earlier = self.approvals.insert"
      replace: "let earlier = self.approvals.insert"
    - find: "require!(earlier.is_none(), \"AlreadyApproved\");"
      replace: "require!(earlier.is_none(), \"AlreadyApproved\"); self.open_proposal(id);"
