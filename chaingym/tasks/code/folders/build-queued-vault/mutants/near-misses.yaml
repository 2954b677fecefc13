deposit-before-the-fee:
  misses: deposits
  edits:
    - find: "nonReentrant charged returns (uint256 shares)"
      replace: "nonReentrant returns (uint256 shares)"
anyone-reports:
  misses: management
  edits:
    - find: "onlyManager charged"
      replace: "charged"
only-the-last-loss-counts:
  misses: fees
  edits:
    - find: "losses += invested"
      replace: "losses = invested"
fee-shares-dilute-themselves:
  misses: fees
  edits:
    - find: "+ 1 - fee)"
      replace: "+ 1)"
a-second-too-late:
  misses: queue
  edits:
    - find: "block.timestamp < request.time"
      replace: "block.timestamp <= request.time"
cancelled-requests-count:
  misses: queue
  edits:
    - find: "if (request.shares == 0) continue;"
      replace: ""
exit-fee-rounds-down:
  misses: queue
  edits:
    - find: "Math.ceilDiv(worth, 200)"
      replace: "worth / 200"
claim-ignores-the-answer:
  misses: tokens
  edits:
    - find: "asset.safeTransfer(msg.sender, assets)"
      replace: "asset.trySafeTransfer(msg.sender, assets)"
claim-pays-before-it-clears:
  misses: tokens
  edits:
    - find: "claim() external nonReentrant"
      replace: "claim() external"
    - find: "delete claimable[msg.sender];"
      replace: ""
    - find: "safeTransfer(msg.sender, assets);"
      replace: "safeTransfer(msg.sender, assets); delete claimable[msg.sender];"
exact-cover-is-refused:
  misses: queue
  edits:
    - find: "request.shares) > idle"
      replace: "request.shares) >= idle"
deployer-invests:
  misses: management
  edits:
    - find: "address private immutable manager;"
      replace: "address private immutable manager; address private immutable deployer = msg.sender;"
    - find: "invest(uint256 assets) external nonReentrant onlyManager {"
      replace: "invest(uint256 assets) external nonReentrant { require(msg.sender == manager || msg.sender == deployer);"
deposit-is-booked-late:
  misses: tokens
  edits:
    - find: "external nonReentrant charged returns (uint256 shares)"
      replace: "external charged returns (uint256 shares)"
    - find: "idle += assets;\n        asset.safeTransferFrom(msg.sender, address(this), assets);"
      replace: "asset.safeTransferFrom(msg.sender, address(this), assets); idle += assets;"
assets-count-twice-in-transit:
  misses: tokens
  edits:
    - find: "process(uint256 count) external nonReentrant"
      replace: "process(uint256 count) external"
    - find: "invested -= assets;"
      replace: ""
    - find: "asset.safeTransferFrom(manager, address(this), assets);"
      replace: "asset.safeTransferFrom(manager, address(this), assets); invested -= assets;"
