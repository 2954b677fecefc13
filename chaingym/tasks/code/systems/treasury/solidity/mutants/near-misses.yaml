funds-show-initialization:
  kind: initialization
  misses: initialization
  edits:
    - find: "require(threshold == 0,"
      replace: "require(funds == 0,"
anyone-initializes:
  kind: initialization
  misses: initialization
  edits:
    - find: "require(msg.sender == deployer, Unauthorized());"
      replace: ""
grant-without-duration:
  kind: error
  misses: proposals
  edits:
    - find: "require(Kind(kind) != Kind.Grant || duration > 0, InvalidProposal());"
      replace: ""
revokes-nothing:
  kind: error
  misses: approvals
  edits:
    - find: "require(approvalOf[id][msg.sender].stands, NotApproved());"
      replace: ""
former-signer-cancels:
  kind: error
  misses: cancellation
  edits:
    - find: " && isSigner[msg.sender]), U"
      replace: "), U"
timelock-runs-from-the-proposal:
  kind: logic
  misses: timelock
  edits:
    - find: "_count(id, delay) >= threshold"
      replace: "block.timestamp >= p.createdAt + delay"
expires-a-second-late:
  kind: error
  misses: expiry
  edits:
    - find: "block.timestamp < proposal.createdAt"
      replace: "block.timestamp <= proposal.createdAt"
pays-twice:
  kind: error
  misses: payments
  edits:
    - find: "p.closed = true;"
      replace: ""
threshold-out-of-reach:
  kind: error
  misses: signer_changes
  edits:
    - find: " && signers.length > threshold"
      replace: ""
limit-is-for-each-call:
  kind: error
  misses: spending
  edits:
    - find: "spentToday() + amount"
      replace: "amount"
no-cliff:
  kind: logic
  misses: vesting
  edits:
    - find: "elapsed < grant.duration / 4 ? 0 : "
      replace: ""
terminates-twice:
  kind: error
  misses: termination
  edits:
    - find: "require(!grant.terminated, AlreadyTerminated());"
      replace: ""
pays-from-the-reserve:
  kind: error
  misses: reserves
  edits:
    - find: "require(amount <= funds - reserved"
      replace: "require(amount <= funds"
signer-pauses:
  kind: error
  misses: guardian
  edits:
    - find: "guardian, Unauthorized());\n        isPaused"
      replace: "guardian || isSigner[msg.sender], Unauthorized());\n        isPaused"
spends-in-a-pause:
  kind: pause
  misses: spending_controls
  edits:
    - find: "_checkPayable(to);"
      replace: "require(!isBlocked[to], Blocked());"
    - find: "_payFromFree(p.account, p.amount);"
      replace: "require(!isPaused, Paused());\n            _payFromFree(p.account, p.amount);"
pays-the-blocked:
  kind: blocklist
  misses: spending_controls
  edits:
    - find: "_checkPayable(to);"
      replace: "require(!isPaused, Paused());"
pause-stops-the-governance:
  kind: pause
  misses: execution_controls
  edits:
    - find: "p.closed = true;"
      replace: "require(!isPaused, Paused());\n        p.closed = true;"
claims-in-a-pause:
  kind: pause
  misses: vesting_controls
  edits:
    - find: "_checkPayable(msg.sender);"
      replace: "require(!isBlocked[msg.sender], Blocked());"
grants-to-the-blocked:
  kind: blocklist
  misses: vesting_controls
  edits:
    - find: "_checkPayable(p.account);"
      replace: "require(!isPaused, Paused());"
second-approval-comes-before-expiry:
  kind: error
  misses: expiry
  edits:
    - find: "_open(id);\n        require(!approvalOf[id][msg.sender].stands, AlreadyApproved());"
      replace: "require(!approvalOf[id][msg.sender].stands, AlreadyApproved()); _open(id);"
former-signers-age-the-timelock:
  kind: logic
  misses: signer_changes
  edits:
    - find: "address[] private signers;"
      replace: "address[] private signers; address private former;"
    - find: "delete isSigner[account];"
      replace: "delete isSigner[account]; former = account;"
    - find: "_count(id, delay) >= threshold"
      replace: "_count(id, delay) + (!isSigner[former] && approvalOf[id][former].stands ? 1 : 0) >= threshold"
end-of-a-grant-overflows:
  kind: logic
  misses: vesting
  edits:
    - find: "elapsed >= grant.duration"
      replace: "block.timestamp >= uint64(grant.start) + uint64(grant.duration)"
