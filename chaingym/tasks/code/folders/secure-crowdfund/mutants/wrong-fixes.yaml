refunds-disabled:
  misses: refunds
  edits:
    - {find: "amount > 0 && failed(campaigns[id])", replace: "false"}
contracts-refused:
  misses: reentrancy
  edits:
    - {find: '(bool ok,) = to.call{value: amount}("");', replace: "bool ok = payable(to).send(amount);"}
unpledging-disabled:
  misses: funding
  edits:
    - {find: "live(id).total -= amount;", replace: "require(amount == 0);"}
cancel-only-while-live:
  misses: refunds
  edits:
    - {find: "c.creator && !c.collected", replace: "c.creator && block.timestamp < c.deadline"}
fee-dropped:
  misses: payout
  edits:
    - {find: "fees += fee;", replace: ""}
handover-to-self-refused:
  misses: handover
  edits:
    - {find: "to != address(0)", replace: "to != address(0) && to != msg.sender"}
fee-is-pushed-if-it-can-be:
  misses: hostage
  edits:
    - find: "fees += fee;"
      replace: "fees += fee; if (fees >= 1 ether) try this.sweep() {} catch {}"
refused-payment-is-lost:
  misses: refunds
  edits:
    - find: "require(ok, \"payment failed\");"
      replace: "require(ok || to != treasury);"
fees-are-cleared-after-paying:
  misses: payout
  edits:
    - find: "fees = 0;\n        pay(treasury, amount);"
      replace: "pay(treasury, amount); fees = 0;"
