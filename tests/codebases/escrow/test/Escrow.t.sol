// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Vm} from "forge-std/Vm.sol";
import {Escrow} from "src/Escrow.sol";
import {Fees} from "src/Fees.sol";

contract EscrowTest {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Escrow escrow = new Escrow();

    function test_RoundsUp() public pure {
        vm.assertEq(Fees.feeOn(100), 1);
        vm.assertEq(Fees.feeOn(101), 2);
    }

    function test_AThirdComesOff() public pure {
        vm.assertEq(Fees.reduced(30), 20);
    }

    function test_AmountsAddUp() public {
        escrow.hold(100);
        escrow.hold(200);
        vm.assertEq(escrow.held(address(this)), 297);
    }

    function test_NothingIsLeft() public {
        escrow.release();
        vm.assertEq(escrow.held(address(this)), 0);
    }

    function testFuzz_FeeIsSmall(uint128 amount) public pure {
        vm.assertLe(Fees.feeOn(amount), amount);
    }
}
