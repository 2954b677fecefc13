votes-are-final:
  misses: voting
  edits:
    - {find: "if (old != Choice.None) p.tally[old] -= weight;", replace: "require(old == Choice.None);"}
every-late-vote-extends:
  misses: voting
  edits:
    - {find: "passing(id) != was && ", replace: ""}
snapshot-too-early:
  misses: voting
  edits:
    - {find: "p.snapshot = block.timestamp - 1;", replace: "p.snapshot = block.timestamp - 2;"}
delegators-cannot-leave:
  misses: ghost_votes
  edits:
    - {find: "stakeOf[msg.sender] -= amount;", replace: "stakeOf[msg.sender] -= amount; require(delegateOf(msg.sender) == msg.sender);"}
known-selectors-refused:
  misses: stakes_taken
  edits:
    - find: "calls[i].target != address(token)"
      replace: "bytes4(calls[i].data) != IERC20.transfer.selector && bytes4(calls[i].data) != IERC20.approve.selector"
only-ether-is-sent:
  misses: executing
  edits:
    - {find: "calls[i].target != address(token)", replace: "calls[i].data.length == 0"}
closed-after-the-calls:
  misses: executing
  edits:
    - {find: "p.closed = true;\n        for", replace: "for"}
    - {find: "require(ok, \"call failed\");", replace: "require(ok); p.closed = true;"}
only-the-votes-are-from-before:
  misses: same_second
  edits:
    - find: "totalAt(p.snapshot)"
      replace: "totalAt(p.snapshot + 1)"
three-selectors-refused:
  misses: stakes_taken
  edits:
    - find: "calls[i].target != address(token)"
      replace: "calls[i].target != address(token) || (bytes4(calls[i].data) != IERC20.transfer.selector && bytes4(calls[i].data) != IERC20.approve.selector && bytes4(calls[i].data) != bytes4(keccak256(\"increaseAllowance(address,uint256)\")))"
anyone-proposes-while-nothing-is-staked:
  misses: voting
  edits:
    - find: "weight > 0 && weight * 100"
      replace: "weight * 100"
delegation-keeps-the-old-votes:
  misses: staking
  edits:
    - find: "adjust(votes[delegateOf(msg.sender)], 0, staked);"
      replace: ""
