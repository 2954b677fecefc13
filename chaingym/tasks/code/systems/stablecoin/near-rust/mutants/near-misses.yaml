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
offer-is-not-used-up:
  kind: error
  misses: ownership
  edits:
    - find: "self.pending_owner = None;"
      replace: ""
blocked-successor-accepts:
  kind: blocklist
  misses: ownership
  edits:
    - find: "self.assert_not_blocked(&successor);\n        self.pending_owner = None;"
      replace: "self.pending_owner = None;"
unknown-role:
  kind: error
  misses: roles
  edits:
    - find: "role <= MINTER_ADMIN"
      replace: "role <= 3"
unpauses-twice:
  kind: error
  misses: pause_control
  edits:
    - find: 'require!(self.paused, "NotPaused");'
      replace: ""
allowance-rises-in-a-pause:
  kind: pause
  misses: pause_transfers
  edits:
    - find: "require!(!self.paused, \"Paused\");\n            self.assert_not_blocked(&holder);"
      replace: "self.assert_not_blocked(&holder);"
mints-in-a-pause:
  kind: pause
  misses: pause_supply
  edits:
    - find: "require!(!self.paused, \"Paused\");\n        self.assert_not_blocked(&caller);"
      replace: "self.assert_not_blocked(&caller);"
pauser-blocks:
  kind: blocklist
  misses: blocklist_control
  edits:
    - find: "self.assert_role(BLOCKLISTER);"
      replace: "if !self.has_role(PAUSER, env::predecessor_account_id()) { self.assert_role(BLOCKLISTER); }"
blocked-spender-spends:
  kind: blocklist
  misses: blocklist_transfers
  edits:
    - find: "self.assert_not_blocked(&spender);\n        let allowance"
      replace: "let allowance"
mints-to-the-blocked:
  kind: blocklist
  misses: blocklist_supply
  edits:
    - find: "self.assert_not_blocked(&to);"
      replace: ""
seizes-from-anyone:
  kind: blocklist
  misses: seizure
  edits:
    - find: 'require!(self.blocked.contains(&account), "NotBlocked");'
      replace: ""
removes-a-stranger:
  kind: error
  misses: minters
  edits:
    - find: 'require!(removed.is_some(), "NotMinter");'
      replace: ""
cap-check-overflows:
  kind: error
  misses: minting
  edits:
    - find: "amount.0 <= self.cap - self.total_supply"
      replace: "self.total_supply + amount.0 <= self.cap"
burn-keeps-the-supply:
  kind: logic
  misses: burning
  edits:
    - find: "self.total_supply -= amount.0;"
      replace: ""
moves-the-signers-tokens:
  kind: logic
  misses: transfers
  edits:
    - find: "move_tokens(&env::predecessor_account_id()"
      replace: "move_tokens(&env::signer_account_id()"
overdraft-has-no-name:
  kind: error
  misses: transfers
  edits:
    - find: 'require!(amount <= *self.balance_mut(from), "InsufficientBalance");'
      replace: ""
prefixes-collide:
  kind: logic
  misses: minters
  edits:
    - find: "LookupMap::new(Prefix::Minters)"
      replace: "LookupMap::new(Prefix::Balances)"
allowance-is-kept:
  kind: logic
  misses: allowances
  edits:
    - find: "*allowance -= amount.0;"
      replace: ""
fee-overflows:
  kind: logic
  misses: fees
  edits:
    - find: "(u128::from(amount) * u128::from(self.fee_bps))"
      replace: "(amount * u64::from(self.fee_bps))"
pause-comes-before-the-minter-check:
  kind: error
  misses: pause_supply
  edits:
    - find: "pub fn burn(&mut self, amount: U64) {"
      replace: "pub fn burn(&mut self, amount: U64) { require!(!self.paused, \"Paused\");"
