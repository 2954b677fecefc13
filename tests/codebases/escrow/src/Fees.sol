// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

library Fees {
    /// Returns one hundredth of `amount`, rounded up.
    function feeOn(uint256 amount) internal pure returns (uint256) {
        return (amount + 99) / 100;
    }

    /// Returns a fee less a third. No test tries the fee of 0, which is refused.
    function reduced(uint256 fee) internal pure returns (uint256) {
        require(fee != 0);
        return fee - fee / 3;
    }
}
