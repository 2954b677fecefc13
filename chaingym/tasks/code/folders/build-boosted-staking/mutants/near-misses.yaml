coarse-accumulator:
  misses: rewards
  edits:
    - find: "SCALE = 1e36"
      replace: "SCALE = 1e18"
unreleased-rewards-lost:
  misses: rewards
  edits:
    - find: " + rate * Math.saturatingSub(finish, block.timestamp)"
      replace: ""
reserve-paid-twice:
  misses: rewards
  edits:
    - find: "delete pool.reserve;"
      replace: ""
boost-outlives-the-lock:
  misses: locks
  edits:
    - find: "Math.min(lockEnd[account], block.timestamp)"
      replace: "block.timestamp"
lock-can-shrink:
  misses: locks
  edits:
    - find: " && end >= lockEnd[msg.sender]"
      replace: ""
penalty-rounds-down:
  misses: penalties
  edits:
    - find: "Math.ceilDiv(amount, 10)"
      replace: "amount / 10"
stake-ignores-the-answer:
  misses: tokens
  edits:
    - find: "+= amount;\n        token.safeTransferFrom"
      replace: "+= amount;\n        token.trySafeTransferFrom"
expired-lock-without-stake-traps:
  misses: invariants
  edits:
    - find: "(bonus() > 0, pool"
      replace: "(locked(), pool"
visits-every-staker:
  misses: rewards
  edits:
    - find: "Pool private pool;"
      replace: "Pool private pool; address[] private stakers;"
    - find: "stakeOf[msg.sender] += amount;"
      replace: "if (stakeOf[msg.sender] == 0) stakers.push(msg.sender); stakeOf[msg.sender] += amount;"
    - find: "pool = state;"
      replace: "pool = state; for (uint256 i; i < stakers.length; i++) banked[stakers[i]] += 0;"
leaving-visits-every-staker:
  misses: rewards
  edits:
    - find: "Pool private pool;"
      replace: "Pool private pool; address[] private stakers;"
    - find: "stakeOf[msg.sender] += amount;"
      replace: "if (stakeOf[msg.sender] == 0) stakers.push(msg.sender); stakeOf[msg.sender] += amount;"
    - find: "stakeOf[msg.sender] -= amount;"
      replace: "stakeOf[msg.sender] -= amount; for (uint256 i; i < stakers.length; i++) banked[stakers[i]] += 0;"
catches-up-at-most-255-weeks:
  misses: locks
  edits:
    - find: "while (state.time < block.timestamp) {"
      replace: "for (uint256 i; i < 255 && state.time < block.timestamp; i++) {"
deployer-funds:
  misses: rewards
  edits:
    - find: "address private immutable funder;"
      replace: "address private immutable funder; address private immutable deployer = msg.sender;"
    - find: "msg.sender == funder &&"
      replace: "(msg.sender == funder || msg.sender == deployer) &&"
total-weight-visits-every-staker:
  misses: rewards
  edits:
    - find: "Pool private pool;"
      replace: "Pool private pool; address[] private stakers; mapping(address => bool) private known;"
    - find: "stakeOf[msg.sender] += amount;"
      replace: "if (!known[msg.sender]) stakers.push(msg.sender); known[msg.sender] = true; stakeOf[msg.sender] += amount;"
    - find: "view returns (uint256) {\n        return at(block.timestamp).weight;"
      replace: "view returns (uint256 sum) { for (uint256 i; i < stakers.length; i++) sum += stakeOf[stakers[i]] * (block.timestamp < lockEnd[stakers[i]] ? BOOST : 1);"
visits-every-lock-that-ends:
  misses: rewards
  edits:
    - find: "Pool private pool;"
      replace: "Pool private pool; mapping(uint256 => address[]) private ending;"
    - find: "lockEnd[msg.sender] = end;"
      replace: "lockEnd[msg.sender] = end; ending[end].push(msg.sender);"
    - find: "if (expiring[state.time] > 0)"
      replace: "for (uint256 i; i < ending[state.time].length; i++) banked[ending[state.time][i]] += 0; if (expiring[state.time] > 0)"
