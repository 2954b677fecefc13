// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Actor} from "chaingym/Scenario.sol";
import {Base, I} from "./Base.sol";

contract AuctionTests is Base {
    function test_bidding__bad_bids() public {
        open(3);
        bid(ADMIN, 1, 2000);
        bid(ALICE, 0, 2000);
        bid(ALICE, 4, 2000);
        bid(ALICE, 1, RESERVE - 1);
        agree(false, ALICE, 3999, abi.encodeCall(I.bid, (2, 2000)));
        agree(false, ALICE, 4001, abi.encodeCall(I.bid, (2, 2000)));
        bid(ALICE, 2, 1001);
        bid(BOB, 2, 1051);
        bid(BOB, 2, 1052);
        bid(carol, 2, 1104);
        compare();
    }

    function test_bidding__the_latest_of_a_tie_goes_first() public {
        open(4);
        bid(ALICE, 1, RESERVE);
        bid(BOB, 2, 2000);
        bid(ALICE, 1, 2000);
        bid(carol, 1, 2000);
        for (uint256 i; i < 3; i++) {
            bid(BOB, 1, 2100);
            compare();
        }
    }

    function test_timing__extensions() public {
        open(2);
        bid(ALICE, 1, RESERVE);
        vm.warp(END - 600);
        bid(BOB, 2, 2000);
        for (uint256 i = 3; i < 8; i++) {
            vm.warp(end - (i == 3 ? 599 : 1));
            settle();
            bid(ALICE, 1, i * 1000);
        }
        vm.warp(end);
        bid(BOB, 1, 1e18);
        settle();
    }

    function test_timing__a_free_unit_extends_nothing() public {
        open(2);
        vm.warp(END - 1);
        bid(ALICE, 2, RESERVE);
    }

    function test_timing__one_displaced_unit_extends() public {
        open(3);
        bid(ALICE, 1, RESERVE);
        vm.warp(END - 1);
        bid(BOB, 3, 2000);
    }

    function test_settlement__from_no_bids_to_too_many() public fuzz(8) {
        open(4);
        for (uint256 i = pick(0, 3); i > 0; i--) {
            bid(anyone(), 2, 2 ** 99 / i);
        }
        vm.deal(subject, subject.balance + 777);
        vm.warp(END);
        settle();
        settle();
        withdraw(ADMIN, ADMIN);
        compare();
    }

    function test_settlement__the_largest_supply() public {
        open(32);
        bid(ALICE, 20, 3000);
        bid(BOB, 12, 2000);
        bid(carol, 13, 3150);
        bid(BOB, 19, 4000);
        vm.warp(END);
        settle();
    }

    function test_payments__refusals_and_callbacks() public {
        open(2);
        Actor(carol).refuseEther(true);
        bid(carol, 2, 2000);
        bid(ALICE, 1, 9000);
        agree(false, carol, abi.encodeCall(I.withdraw, (carol)));
        withdraw(carol, address(0));
        withdraw(carol, BOB);
        bid(ALICE, 1, 9000);
        Actor(carol).refuseEther(false);
        Actor(carol).plan(subject, abi.encodeCall(I.withdraw, (carol)));
        withdraw(carol, carol);
        compare();
    }

    function test_invariants__agree_with_the_model() public fuzz(8) {
        open(pick(1, 7));
        vm.warp(END - 1500);
        for (uint256 i; i < 24; i++) {
            pass(pick(0, 200));
            if (pick(0, 4) == 0) withdraw(anyone(), anyone());
            else bid(anyone(), pick(1, 3), 1000 + 100 * pick(i / 3, i / 3 + 4));
        }
        vm.warp(END + 1500);
        settle();
        for (uint256 i; i < 4; i++) {
            withdraw(party(i), party(i));
        }
        require(subject.balance == 0);
    }
}
