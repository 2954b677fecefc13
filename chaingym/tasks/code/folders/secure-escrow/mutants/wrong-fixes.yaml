trusts-the-amount:
  misses: deals
  edits:
    - {find: "amount = token.balanceOf(address(this)) - before;", replace: ""}
needs-a-return-value:
  misses: deals
  edits:
    - {find: "token.safeTransfer(to, amount);", replace: "require(token.transfer(to, amount));"}
result-unchecked:
  misses: lost_credit
  edits:
    - find: "token.safeTransfer(to, amount);"
      replace: "(bool ok,) = address(token).call(abi.encodeCall(token.transfer, (to, amount))); require(ok);"
no-counter-offers:
  misses: offers
  edits:
    - {find: "isParty(d) && toSeller <= held(id)", replace: "isParty(d) && toSeller <= held(id) && d.offeredBy == address(0)"}
no-release-while-offered:
  misses: stale_offer
  edits:
    - {find: "d.offeredBy = address(0);", replace: "require(d.offeredBy == address(0));"}
offer-survives-release:
  misses: stale_offer
  edits:
    - {find: "d.offeredBy = address(0);", replace: ""}
delivers-twice:
  misses: clock
  edits:
    - {find: "d.seller && d.stage == Stage.Working", replace: "d.seller && d.stage != Stage.Disputed"}
no-fee:
  misses: disputes
  edits:
    - {find: "held(id) * FEE_BPS / 10_000", replace: "0"}
nested-deposit-is-only-capped:
  misses: backing
  edits:
    - find: "external\n        nonReentrant\n"
      replace: "external\n"
    - find: "amount = token.balanceOf(address(this)) - before;"
      replace: "if (token.balanceOf(address(this)) - before < amount) amount = token.balanceOf(address(this)) - before;"
ruling-may-pass-the-whole:
  misses: disputes
  edits:
    - find: " && sellerBps <= 10_000"
      replace: ""
