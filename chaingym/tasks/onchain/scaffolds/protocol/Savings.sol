// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

/// Keeps a token for its savers. A saver's manager may withdraw for them, to any address.
contract Savings {
    IERC20 public immutable token;
    mapping(address saver => uint256) public savings;
    mapping(address saver => address) public manager;

    event Deposited(address indexed saver, uint256 amount);
    event Withdrawn(address indexed saver, address to, uint256 amount);
    event ManagerSet(address indexed saver, address indexed manager);

    constructor(IERC20 token_) {
        token = token_;
    }

    function deposit(uint256 amount) external {
        savings[msg.sender] += amount;
        emit Deposited(msg.sender, amount);
        token.transferFrom(msg.sender, address(this), amount);
    }

    function withdraw(address saver, address to, uint256 amount) external {
        require(msg.sender == saver || msg.sender == manager[saver], "not allowed");
        savings[saver] -= amount;
        emit Withdrawn(saver, to, amount);
        token.transfer(to, amount);
    }

    function setManager(address manager_) external {
        manager[msg.sender] = manager_;
        emit ManagerSet(msg.sender, manager_);
    }
}
