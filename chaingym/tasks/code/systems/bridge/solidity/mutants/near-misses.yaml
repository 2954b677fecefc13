initializes-twice:
  kind: initialization
  misses: initialization
  edits:
    - find: "require(threshold == 0, AlreadyInitialized());"
      replace: ""
repeated-attester:
  kind: initialization
  misses: initialization
  edits:
    - find: "require(!isAttester[attesters_[i]], InvalidConfig());"
      replace: ""
threshold-out-of-reach:
  kind: error
  misses: attester_set
  edits:
    - find: " && attesters.length > threshold"
      replace: ""
opens-the-local-domain:
  kind: error
  misses: domains
  edits:
    - find: "require(domain != localDomain, InvalidDomain());"
      replace: ""
supply-stays:
  kind: logic
  misses: burning
  edits:
    - find: "totalSupply -= amount;"
      replace: ""
nonces-start-again:
  kind: logic
  misses: nonces
  edits:
    - find: "emit DomainSet("
      replace: "delete nextNonce[domain];\n        emit DomainSet("
empty-recipient:
  kind: error
  misses: outbound_limits
  edits:
    - find: "require(recipient != 0, InvalidRecipient());"
      replace: ""
any-destination:
  kind: error
  misses: attestation
  edits:
    - find: "require(destination == localDomain, WrongDestination());"
      replace: ""
recipient-is-not-attested:
  kind: logic
  misses: quorum
  edits:
    - find: "abi.encode(recipient, amount)"
      replace: "abi.encode(amount)"
removes-the-last-attester-instead:
  kind: logic
  misses: rotation
  edits:
    - find: "attesters[i] = attesters[attesters.length - 1];"
      replace: ""
replays:
  kind: error
  misses: replay
  edits:
    - find: "require(!isDelivered[source][nonce], AlreadyDelivered());"
      replace: ""
no-inbound-limit:
  kind: error
  misses: inbound_limits
  edits:
    - find: "require(amount <= limit[source], LimitExceeded());"
      replace: ""
burns-do-not-count:
  kind: error
  misses: exposure
  edits:
    - find: "burnedFor[destination] += amount;"
      replace: ""
dispatches-in-a-pause:
  kind: pause
  misses: outbound_controls
  edits:
    - find: "_checkActive();\n        require(limit"
      replace: "require(!isBlocked[msg.sender], Blocked());\n        require(limit"
blocked-sender-dispatches:
  kind: blocklist
  misses: outbound_controls
  edits:
    - find: "_checkActive();\n        require(limit"
      replace: "require(!isPaused, Paused());\n        require(limit"
delivers-in-a-pause:
  kind: pause
  misses: inbound_controls
  edits:
    - find: "_checkActive();\n        _checkInbound"
      replace: "require(!isBlocked[msg.sender], Blocked());\n        _checkInbound"
blocked-account-releases:
  kind: blocklist
  misses: escrow
  edits:
    - find: "_checkActive();\n        uint256 amount"
      replace: "require(!isPaused, Paused());\n        uint256 amount"
escrow-is-overwritten:
  kind: logic
  misses: escrow
  edits:
    - find: "held[recipient] += amount"
      replace: "held[recipient] = amount"
releases-nothing:
  kind: error
  misses: escrow
  edits:
    - find: "require(amount > 0, NothingHeld());"
      replace: ""
removes-the-first-attester:
  kind: logic
  misses: rotation
  edits:
    - find: "while (attesters[i] != account) i++;"
      replace: ""
