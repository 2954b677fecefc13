// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";
import {Actor} from "chaingym/Scenario.sol";

interface Fund {
    function open(uint256 goal, uint256 deadline) external returns (uint256);
    function pledge(uint256 id) external payable;
    function unpledge(uint256 id, uint256 amount) external;
    function handOver(uint256 id, address to, uint256 amount) external;
    function cancel(uint256 id) external;
    function collect(uint256 id) external;
    function refund(uint256 id) external;
    function sweep() external;
    function fees() external view returns (uint256);
    function raised(uint256 id) external view returns (uint256);
    function pledged(uint256 id, address account) external view returns (uint256);
}

/// Campaign 0 has 6 ether of its goal of 10, from Alice. Campaign 1 holds 500 ether for an exploit to take.
abstract contract Base is Hidden {
    address constant CREATOR = address(0xc0ffee);
    address constant TREASURY = address(0x7ea5);
    address constant ALICE = address(0xa11ce);
    address constant BOB = address(0xb0b);
    uint256 constant END = 1_000_000;

    Fund fund;
    uint256 lapse;

    function setUp() public {
        lapse = END + paramUint("grace_days") * 1 days;
        fund = Fund(deploy("Crowdfund", abi.encode(TREASURY)));
        by(CREATOR).open(10 ether, END);
        by(CREATOR).open(500 ether, END);
        back(ALICE, 0, 6 ether);
        back(address(0xbeef), 1, 500 ether);
    }

    function by(address caller) internal returns (Fund) {
        vm.prank(caller);
        return fund;
    }

    function refused(address caller) internal returns (Fund) {
        vm.expectRevert();
        return by(caller);
    }

    function back(address backer, uint256 id, uint256 amount) internal {
        vm.deal(backer, amount);
        by(backer).pledge{value: amount}(id);
    }

    function funded(uint256 time) internal {
        back(BOB, 0, 4 ether);
        vm.warp(time);
    }

    function fee(uint256 total) internal view returns (uint256) {
        return total * paramUint("fee_bps") / 10_000;
    }
}
