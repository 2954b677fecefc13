// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Counter {
    address private immutable owner = msg.sender;
    uint256 public count;

    function add(uint256 amount) external {
        require(count + amount <= 100, "over the cap");
        count += amount;
    }

    function reset() external {
        require(msg.sender == owner, "not the owner");
        count = 0;
    }
}
