no-wallets:
  misses: redeeming
  edits:
    - {find: "return approves(account, digest, signature);", replace: "return false;"}
any-answer:
  misses: wallet_answer
  edits:
    - {find: " && bytes32(answer) == IERC1271.isValidSignature.selector", replace: ""}
large-nonces-refused:
  misses: large_nonces
  edits:
    - {find: "word = nonce >> 8;", replace: "word = nonce >> 8; require(word <= type(uint240).max);"}
cancel-refuses-spent-nonces:
  misses: cancelling
  edits:
    - {find: "words[issuer][word] |= mask;", replace: "require(words[issuer][word] & mask == 0); words[issuer][word] |= mask;"}
no-second-appointment:
  misses: old_term
  edits:
    - {find: "[signer].allowance = allowance;", replace: "[signer].allowance = allowance; require(mandates[msg.sender][signer].term == 0);"}
contracts-cannot-relay:
  misses: relaying
  edits:
    - {find: "balanceOf[msg.sender] += order.tip;", replace: "require(msg.sender == tx.origin); balanceOf[msg.sender] += order.tip;"}
zero-signs-anything:
  misses: relaying
  edits:
    - {find: "found != address(0) && ", replace: ""}
pays-before-spending:
  misses: redeeming
  edits:
    - find: "spend(v, signature);\n        pay(to, v.amount);"
      replace: "pay(to, v.amount);\n        if (!spent(v.issuer, v.nonce) || to.code.length == 0) spend(v, signature);"
only-four-bytes-are-read:
  misses: wallet_answer
  edits:
    - find: "bytes32(answer) =="
      replace: "bytes4(answer) =="
signers-have-no-allowance:
  misses: mandates
  edits:
    - find: "if (v.signer != v.issuer) m.allowance -= v.amount;"
      replace: ""
