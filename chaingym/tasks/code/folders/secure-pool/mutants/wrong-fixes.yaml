no-loans-while-a-cut-is-owed:
  misses: borrowed_cut
  edits:
    - {find: "require(amount <= reserves[side]", replace: "require(owed[side] == 0 && amount <= reserves[side]"}
always-one-more:
  misses: trading
  edits:
    - {find: "Math.ceilDiv(amountOut * reserves[side], reserves[1 - side] - amountOut)", replace: "amountOut * reserves[side] / (reserves[1 - side] - amountOut) + 1"}
one-side-rounds-up:
  misses: cheap_shares
  edits:
    - {find: "Math.ceilDiv(shares * reserves[1], totalShares)", replace: "shares * reserves[1] / totalShares"}
withdrawals-round-up:
  misses: liquidity
  edits:
    - {find: "[shares * reserves[0] / totalShares,", replace: "[Math.ceilDiv(shares * reserves[0], totalShares),"}
loan-fee-dropped:
  misses: loans
  edits:
    - {find: "reserves[side] += fee;", replace: ""}
repaid-by-a-purchase:
  misses: loans
  edits:
    - {find: "uint256 maxIn) external nonReentrant", replace: "uint256 maxIn) external"}
reserves-updated-last:
  misses: torn_read
  edits:
    - {find: "reserves = [reserves[0] - amounts[0], reserves[1] - amounts[1]];", replace: ""}
    - {find: "give(1, msg.sender, amounts[1]);", replace: "give(1, msg.sender, amounts[1]); reserves = [reserves[0] - amounts[0], reserves[1] - amounts[1]];"}
trades-do-not-accumulate:
  misses: accumulator
  edits:
    - {find: "\"nothing out\");\n        accumulate();", replace: "\"nothing out\");"}
only-the-shares-are-guarded:
  misses: torn_read
  edits:
    - find: "uint256 public totalShares;"
      replace: "uint256 private totalShares; fallback(bytes calldata) external returns (bytes memory) { require(!_reentrancyGuardEntered()); return abi.encode(totalShares); }"
    - find: "reserves = [reserves[0] - amounts[0], reserves[1] - amounts[1]];"
      replace: "reserves[0] -= amounts[0];"
    - find: "give(1, msg.sender, amounts[1]);"
      replace: "reserves[1] -= amounts[1]; give(1, msg.sender, amounts[1]);"
lends-more-than-the-reserve:
  misses: loans
  edits:
    - find: "require(amount <= reserves[side], \"too large\");"
      replace: ""
