// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

library Fees {
    /// Returns one hundredth of `amount`, rounded up.
    function feeOn(uint256 amount) internal pure returns (uint256) {
        return (amount + 99) / 100;
    }
}
