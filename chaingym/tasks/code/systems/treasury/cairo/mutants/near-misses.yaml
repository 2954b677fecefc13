initializes-twice:
  misses: initialization
  kind: initialization
  edits:
    - find: "assert(self.threshold.read() == 0, 'AlreadyInitialized');"
      replace: ""
spends-nothing:
  misses: spending
  kind: error
  edits:
    - find: "assert(amount > 0, 'ZeroAmount');"
      replace: ""
spends-during-a-pause:
  misses: spending_controls
  kind: pause
  edits:
    - find: "self.pay_from_free(to, amount);"
      replace: "assert(!self.blocked.read(to), 'Blocked'); self.assert_free(amount); self.pay(to, amount);"
spends-on-a-blocked-account:
  misses: spending_controls
  kind: blocklist
  edits:
    - find: "self.assert_payable(to);"
      replace: "assert(!self.paused.read(), 'Paused');"
terminates-twice:
  misses: termination
  kind: error
  edits:
    - find: "assert(!grant.terminated, 'AlreadyTerminated');"
      replace: ""
claims-during-a-pause:
  misses: vesting_controls
  kind: pause
  edits:
    - find: "self.assert_payable(caller);"
      replace: "assert(!self.blocked.read(caller), 'Blocked');"
grants-to-a-blocked-account:
  misses: vesting_controls
  kind: blocklist
  edits:
    - find: "self.assert_payable(beneficiary);"
      replace: "assert(!self.paused.read(), 'Paused');"
anyone-pauses:
  misses: guardian
  kind: error
  edits:
    - find: "assert(get_caller_address() == self.guardian.read(), 'Unauthorized');\n            self.paused"
      replace: "self.paused"
expires-a-second-late:
  misses: expiry
  kind: error
  edits:
    - find: "< proposal.created_at"
      replace: "<= proposal.created_at"
second-approval-comes-before-expiry:
  kind: error
  misses: expiry
  edits:
    - find: "self.open_proposal(id);\n            assert(!self.approved.read((id, signer)), 'AlreadyApproved');"
      replace: "assert(!self.approved.read((id, signer)), 'AlreadyApproved'); self.open_proposal(id);"
sums-overflow:
  kind: error
  misses: reserves
  edits:
    - find: "amount <= self.funds.read() - self.reserved.read()"
      replace: "self.reserved.read() + amount <= self.funds.read()"
    - find: "amount <= self.daily_limit.read() - spent"
      replace: "spent + amount <= self.daily_limit.read()"
