increment-rounds-down:
  misses: bidding
  edits:
    - find: "price * 100 >= loser.price * 105"
      replace: "price >= loser.price * 105 / 100"
ties-go-by-slot:
  misses: bidding
  edits:
    - find: "a.serial > b.serial"
      replace: "i > found"
overpayment-is-kept:
  misses: bidding
  edits:
    - find: "msg.value =="
      replace: "msg.value >="
any-late-bid-extends:
  misses: timing
  edits:
    - find: "contested && end"
      replace: "end"
endless-extensions:
  misses: timing
  edits:
    - find: "if (end > latestEnd) end = latestEnd;"
      replace: ""
bid-at-the-end:
  misses: timing
  edits:
    - find: "block.timestamp < end"
      replace: "block.timestamp <= end"
seller-paid-for-free-units:
  misses: settlement
  edits:
    - find: "clearingPrice * units.length"
      replace: "clearingPrice * supply"
credit-cleared-after-paying:
  misses: payments
  edits:
    - find: "delete creditOf[msg.sender];"
      replace: ""
    - find: "require(ok, \"refused\");"
      replace: "require(ok, \"refused\"); delete creditOf[msg.sender];"
only-a-full-book-extends:
  misses: timing
  edits:
    - find: "units.length + quantity > supply;"
      replace: "units.length == supply;"
