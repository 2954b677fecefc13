initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "assert self.threshold == 0, \"AlreadyInitialized\""
      replace: ""
repeated-signer:
  kind: initialization
  misses: initialization
  edits:
    - find: "account not in self.signers and "
      replace: ""
unknown-kind:
  kind: error
  misses: proposals
  edits:
    - find: "assert kind <= SET_THRESHOLD, \"InvalidProposal\""
      replace: ""
approves-twice:
  kind: error
  misses: approvals
  edits:
    - find: "assert not self.approval_of[id][msg.sender].stands, \"AlreadyApproved\""
      replace: ""
any-signer-cancels:
  kind: error
  misses: cancellation
  edits:
    - find: "msg.sender == self.proposals[id].proposer and "
      replace: ""
timelock-ends-a-second-early:
  kind: logic
  misses: timelock
  edits:
    - find: "approval.given_at + age <= block.timestamp"
      replace: "approval.given_at + age <= block.timestamp + 1"
expiry-forgets-the-delay:
  kind: error
  misses: expiry
  edits:
    - find: "created_at + self.delay"
      replace: "created_at"
removes-a-stranger:
  kind: error
  misses: signer_changes
  edits:
    - find: "assert account in self.signers and "
      replace: "assert "
spends-nothing:
  kind: error
  misses: spending
  edits:
    - find: "assert amount > 0, \"ZeroAmount\""
      replace: ""
anyone-claims:
  kind: error
  misses: vesting
  edits:
    - find: "assert msg.sender == grant.beneficiary, \"Unauthorized\""
      replace: ""
vests-after-termination:
  kind: logic
  misses: termination
  edits:
    - find: "grant.terminated or "
      replace: ""
grants-the-reserve-again:
  kind: error
  misses: reserves
  edits:
    - find: "p.amount <= self.funds - self.reserved"
      replace: "p.amount <= self.funds"
anyone-blocks:
  kind: error
  misses: guardian
  edits:
    - find: "assert msg.sender == self.guardian, \"Unauthorized\"\n    self.isBlocked"
      replace: "self.isBlocked"
pays-in-a-pause:
  kind: pause
  misses: spending_controls
  edits:
    - find: "self._check_payable(to)"
      replace: "assert not self.isBlocked[to], \"Blocked\""
checks-the-signer-for-the-recipient:
  kind: blocklist
  misses: spending_controls
  edits:
    - find: "self._check_payable(to)"
      replace: "self._check_payable(msg.sender)"
blocked-signer-cannot-approve:
  kind: blocklist
  misses: execution_controls
  edits:
    - find: "log Approved("
      replace: "assert not self.isBlocked[msg.sender], \"Blocked\"\n    log Approved("
grants-in-a-pause:
  kind: pause
  misses: vesting_controls
  edits:
    - find: "self._check_payable(p.account)"
      replace: "assert not self.isBlocked[p.account], \"Blocked\""
blocked-beneficiary-claims:
  kind: blocklist
  misses: vesting_controls
  edits:
    - find: "self._check_payable(msg.sender)"
      replace: "assert not self.isPaused, \"Paused\""
second-approval-comes-before-expiry:
  kind: error
  misses: expiry
  edits:
    - find: "self._check_open(id)\n    assert not self.approval_of[id][msg.sender].stands, \"AlreadyApproved\""
      replace: "assert not self.approval_of[id][msg.sender].stands, \"AlreadyApproved\"\n    self._check_open(id)"
