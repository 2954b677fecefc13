owner-moves-in-storage:
  misses: migration
  edits:
    - find: "bool private initialized;"
      replace: ""
anyone-initialises:
  misses: migration
  edits:
    - find: "guardian_) external onlyOwner"
      replace: "guardian_) external"
initialising-undoes-splits:
  misses: migration
  edits:
    - find: "guardian = guardian_;"
      replace: "(guardian, product) = (guardian_, 1);"
balances-stay-narrow:
  misses: splits
  edits:
    - find: "scale(), amount));"
      replace: "scale(), uint128(amount)));"
scaling-overflows:
  misses: splits
  edits:
    - find: "entry.amount * (scaleThen / entry.scale)"
      replace: "entry.amount * scaleThen / entry.scale"
splits-rewrite-the-past:
  misses: snapshots
  edits:
    - find: "read(account, id, snapshotScales[id - 1])"
      replace: "read(account, id, scale())"
snapshot-sees-later-transfers:
  misses: snapshots
  edits:
    - find: "entry.era < id"
      replace: "entry.era <= id"
schedule-never-lapses:
  misses: upgrades
  edits:
    - find: " && block.timestamp < readyAt + 3 days"
      replace: ""
any-target-once-ready:
  misses: upgrades
  edits:
    - find: "implementation == pending"
      replace: "pending != address(0)"
upgrades-freely-until-initialised:
  misses: migration
  edits:
    - find: "require(implementation == pending, \"not scheduled\");"
      replace: "if (guardian == address(0)) return; require(implementation == pending);"
owner-initialises-again:
  misses: migration
  edits:
    - find: "function initializeV2("
      replace: "function initialize(string calldata name_, address owner_) external onlyOwner { (name, owner) = (name_, owner_); } function initializeV2("
zero-cannot-be-approved:
  misses: migration
  edits:
    - find: "allow(msg.sender, spender, amount);"
      replace: "require(spender != address(0)); allow(msg.sender, spender, amount);"
