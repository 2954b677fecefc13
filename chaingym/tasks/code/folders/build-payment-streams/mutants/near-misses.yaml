stop-extends-an-ended-stream:
  misses: streams
  edits:
    - find: "Math.min(stream.end, block.timestamp)"
      replace: "block.timestamp"
cannot-start-now:
  misses: streams
  edits:
    - find: "block.timestamp <= start"
      replace: "block.timestamp < start"
only-the-payer-stops:
  misses: streams
  edits:
    - find: "stream.payer || msg.sender == stream.recipient"
      replace: "stream.payer"
reclaims-streamed-tokens:
  misses: streams
  edits:
    - find: "settle(msg.sender).balance"
      replace: "payers[msg.sender].balance"
cost-fixed-until-a-start:
  misses: shortfall
  edits:
    - find: "stream.start : stream.end"
      replace: "stream.start : next"
fee-rounded-each-time:
  misses: collecting
  edits:
    - find: "feeOn(stream.collected + amount) - feeOn(stream.collected)"
      replace: "feeOn(amount)"
deposit-ignores-the-answer:
  misses: tokens
  edits:
    - find: "token.safeTransferFrom"
      replace: "token.trySafeTransferFrom"
collected-after-paying:
  misses: tokens
  edits:
    - find: "uint256 amount) external nonReentrant {\n        Stream"
      replace: "uint256 amount) external {\n        Stream"
    - find: "stream.collected += amount;"
      replace: ""
    - find: "safeTransfer(treasury, fee);"
      replace: "safeTransfer(treasury, fee); stream.collected += amount;"
runs-dry-second-by-second:
  misses: streams
  edits:
    - find: "uint256 until = rate == 0 ? next : Math.min(next, cursor + balance / rate);"
      replace: "uint256 until = rate * (next - cursor) <= balance ? next : cursor; while (until < next && rate * (until + 1 - cursor) <= balance) until++;"
times-are-narrow:
  misses: streams
  edits:
    - find: "rate, start, end, 0, 0)"
      replace: "rate, uint32(start), uint32(end), 0, 0)"
rates-are-narrow:
  misses: streams
  edits:
    - find: "ids.length, rate,"
      replace: "ids.length, uint96(rate),"
