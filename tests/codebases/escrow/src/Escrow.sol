// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Fees} from "./Fees.sol";

contract Escrow {
    mapping(address => uint256) public held;

    /// Holds `amount` more for the caller, less the fee.
    function hold(uint256 amount) external {
        held[msg.sender] += amount - Fees.feeOn(amount);
    }

    /// Lets go of all that is held for the caller.
    function release() external {
        held[msg.sender] = 0;
    }
}
