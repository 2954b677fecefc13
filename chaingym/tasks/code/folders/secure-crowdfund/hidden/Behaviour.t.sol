// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Actor, Base, Fund} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_funding__terms() public {
        refused(BOB).open(0, END);
        refused(BOB).open(1, block.timestamp);
        require(by(BOB).open(1, block.timestamp + 1) == 2);
        refused(BOB).pledge(3);
    }

    function test_funding__pledges_add_up_and_come_back() public {
        vm.warp(END - 1);
        back(ALICE, 0, 1 ether);
        require(fund.raised(0) == 7 ether);
        by(ALICE).unpledge(0, 2 ether);
        require(fund.pledged(0, ALICE) == 5 ether && ALICE.balance == 2 ether);
        refused(ALICE).unpledge(0, 5 ether + 1);
        refused(BOB).unpledge(0, 1);
    }

    function test_funding__past_the_goal() public {
        vm.deal(BOB, 5 ether);
        (paramBool("overfunding") ? by(BOB) : refused(BOB)).pledge{value: 4 ether + 1}(0);
    }

    function test_funding__only_while_live() public {
        vm.deal(BOB, 1);
        by(CREATOR).cancel(0);
        refused(BOB).pledge{value: 1}(0);
        refused(ALICE).unpledge(0, 1);
        by(CREATOR).open(10, END);
        back(ALICE, 2, 5);
        vm.warp(END);
        refused(BOB).pledge{value: 1}(2);
        refused(ALICE).unpledge(2, 1);
    }

    function test_payout__once_to_the_creator() public fuzz(8) {
        uint256 total = draw(1, 20 ether);
        by(CREATOR).open(total, END);
        back(BOB, 2, total);
        vm.warp(END - 1);
        refused(CREATOR).collect(2);
        vm.warp(draw(END, lapse - 1));
        refused(BOB).collect(2);
        refused(BOB).refund(2);
        by(CREATOR).collect(2);
        refused(CREATOR).collect(2);
        require(CREATOR.balance == total - fee(total) && fund.fees() == fee(total));
    }

    function test_payout__fees_are_swept_once() public {
        funded(END);
        by(CREATOR).collect(0);
        by(CREATOR).collect(1);
        by(BOB).sweep();
        require(TREASURY.balance == fee(510 ether) && fund.fees() == 0 && address(fund).balance == 0);
    }

    function test_payout__the_treasury_calls_back() public {
        vm.etch(TREASURY, type(Actor).runtimeCode);
        Actor(payable(TREASURY)).plan(address(fund), abi.encodeCall(Fund.sweep, ()));
        funded(END);
        by(CREATOR).collect(0);
        by(BOB).sweep();
        require(TREASURY.balance == fee(10 ether));
    }

    function test_refunds__a_refused_one_is_not_lost() public {
        vm.etch(ALICE, hex"5f5ffd");
        vm.warp(END);
        try by(ALICE).refund(0) {} catch {}
        require(fund.pledged(0, ALICE) == 6 ether);
    }

    function test_refunds__below_the_goal() public {
        refused(ALICE).refund(0);
        vm.warp(END);
        refused(CREATOR).collect(0);
        by(ALICE).refund(0);
        refused(ALICE).refund(0);
        require(ALICE.balance == 6 ether && fund.pledged(0, ALICE) == 0 && fund.raised(0) == 6 ether);
    }

    function test_refunds__cancelled() public fuzz(8) {
        funded(draw(END - 1, lapse));
        refused(ALICE).cancel(0);
        by(CREATOR).cancel(0);
        refused(CREATOR).collect(0);
        by(BOB).refund(0);
        require(BOB.balance == 4 ether);
    }

    function test_refunds__lapsed() public {
        funded(lapse - 1);
        refused(BOB).refund(0);
        vm.warp(lapse);
        by(BOB).refund(0);
        require(BOB.balance == 4 ether);
    }

    function test_refunds__follow_a_handover() public {
        refused(ALICE).handOver(0, address(0), 1);
        refused(ALICE).handOver(0, BOB, 6 ether + 1);
        by(ALICE).handOver(0, BOB, 1 ether);
        vm.warp(END);
        by(ALICE).handOver(0, BOB, 1 ether);
        by(BOB).refund(0);
        require(BOB.balance == 2 ether && fund.pledged(0, ALICE) == 4 ether);
    }
}
