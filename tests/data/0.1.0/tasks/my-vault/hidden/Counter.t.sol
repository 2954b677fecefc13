// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Test} from "forge-std/Test.sol";
import {HiddenBase} from "chaingym/Hidden.sol";

interface ICounter {
    function count() external view returns (uint256);
    function add(uint256 amount) external;
    function reset() external;
}

contract CounterTest is HiddenBase, Test {
    ICounter counter;

    function setUp() public {
        counter = ICounter(deploy("Counter", ""));
    }

    function test_counting__amounts_add_up() public fuzz(20) {
        uint256 first = draw(0, 100);
        counter.add(first);
        assertEq(counter.count(), first);
        vm.prank(address(0xA11CE));
        counter.add(100 - first);
        assertEq(counter.count(), 100);
    }

    function test_counting__the_owner_resets() public {
        counter.add(5);
        counter.reset();
        assertEq(counter.count(), 0);
    }

    function test_cap__is_on_the_total() public {
        counter.add(100);
        vm.expectRevert();
        counter.add(1);
    }

    function test_access__a_stranger_cannot_reset() public {
        vm.prank(address(0xA11CE));
        vm.expectRevert();
        counter.reset();
    }
}
