cap-is-exclusive:
  misses: counting
  edits:
    - find: "<= 100"
      replace: "< 100"
add-overwrites:
  misses: counting
  edits:
    - find: "count += amount"
      replace: "count = amount"
reset-leaves-one:
  misses: counting
  edits:
    - find: "count = 0"
      replace: "count = 1"
cap-is-one-higher:
  misses: cap
  edits:
    - find: "<= 100"
      replace: "<= 101"
anyone-resets:
  misses: access
  edits:
    - find: "msg.sender == owner"
      replace: "owner != address(0)"
