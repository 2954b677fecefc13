donations-count:
  misses: lending
  edits:
    - find: "amount * (totalShares + 1) / (cash +"
      replace: "amount * (totalShares + 1) / (loan.balanceOf(address(this)) +"
stale-price-traps-collateral:
  misses: borrowing
  edits:
    - find: "if (units[msg.sender] > 0) checkLimit"
      replace: "checkLimit"
stale-a-second-early:
  misses: borrowing
  edits:
    - find: "block.timestamp <= updatedAt"
      replace: "block.timestamp < updatedAt"
empty-loan-skips-the-price:
  misses: borrowing
  edits:
    - find: "checkLimit();\n        loan.safeTransfer"
      replace: "if (amount > 0) checkLimit(); loan.safeTransfer"
index-rests-without-assets:
  misses: interest
  edits:
    - find: "uint256 rate ="
      replace: "if (cash + debt == 0) return stored; uint256 rate ="
borrowed-units-round-down:
  misses: interest
  edits:
    - find: "Math.ceilDiv(amount * 1e18, stored)"
      replace: "amount * 1e18 / stored"
debt-view-lags:
  misses: interest
  edits:
    - find: "units[account] * index()"
      replace: "units[account] * stored"
liquidated-at-the-threshold:
  misses: liquidation
  edits:
    - find: "debt * 100 > value"
      replace: "debt * 100 >= value"
bad-debt-stays-an-asset:
  misses: liquidation
  edits:
    - find: "totalUnits -= units[account];"
      replace: ""
plain-transfer:
  misses: tokens
  edits:
    - find: "collateral.safeTransfer(msg.sender, seized)"
      replace: "collateral.transfer(msg.sender, seized)"
loan-paid-before-it-is-booked:
  misses: tokens
  edits:
    - find: "removeCollateral(uint256 amount) external nonReentrant"
      replace: "removeCollateral(uint256 amount) external"
    - find: "        checkLimit();\n        loan.safeTransfer(msg.sender, amount);"
      replace: ""
    - find: "uint256 added ="
      replace: "require((debtOf(msg.sender) + amount) * 100 <= valueOf(msg.sender) * 75); loan.safeTransfer(msg.sender, amount); uint256 added ="
stale-price-stops-a-top-up:
  misses: borrowing
  edits:
    - find: "collateralOf[msg.sender] += amount;"
      replace: "collateralOf[msg.sender] += amount; price();"
stale-price-stops-supplying:
  misses: borrowing
  edits:
    - find: "sharesOf[msg.sender] += shares;"
      replace: "sharesOf[msg.sender] += shares; price();"
amounts-are-narrow:
  misses: lending
  edits:
    - find: "sharesOf[msg.sender] += shares;"
      replace: "sharesOf[msg.sender] += uint96(shares);"
cash-falls-after-paying:
  misses: tokens
  edits:
    - find: "redeem(uint256 shares) external nonReentrant"
      replace: "redeem(uint256 shares) external"
    - find: "cash -= amount;\n        loan.safeTransfer(msg.sender, amount);"
      replace: "loan.safeTransfer(msg.sender, amount); cash -= amount;"
repayment-is-booked-late:
  misses: tokens
  edits:
    - find: "supply(uint256 amount) external nonReentrant"
      replace: "supply(uint256 amount) external"
    - find: "cash += paid;\n        loan.safeTransferFrom(msg.sender, address(this), paid);"
      replace: "loan.safeTransferFrom(msg.sender, address(this), paid); cash += paid;"
collateral-leaves-before-it-is-booked:
  misses: tokens
  edits:
    - find: "borrow(uint256 amount) external nonReentrant"
      replace: "borrow(uint256 amount) external"
    - find: "collateral.safeTransfer(msg.sender, amount);"
      replace: "collateralOf[msg.sender] += amount; collateral.safeTransfer(msg.sender, amount); collateralOf[msg.sender] -= amount;"
