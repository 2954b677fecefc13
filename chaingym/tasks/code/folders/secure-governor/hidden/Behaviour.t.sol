// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Actor, Base, Call, Council, Token} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_staking__in_and_out() public {
        backed();
        vm.warp(START + 1);
        refused(ALICE).unstake(301);
        by(ALICE).unstake(100);
        vm.warp(START + 2);
        require(token.balanceOf(ALICE) == 100 && council.stakeOf(ALICE) == 200 && council.tally(0, FOR) == 300);
        require(council.votesAt(ALICE, START) == 300 && council.votesAt(ALICE, START + 1) == 200);
        require(council.totalAt(START - 2) == 0 && council.totalAt(START) == 1000 && council.totalAt(START + 1) == 900);
    }

    function test_staking__delegation() public {
        by(ALICE).delegate(BOB);
        by(BOB).delegate(CAROL);
        stake(ALICE, 5);
        require(council.delegateOf(ALICE) == BOB);
        vm.warp(START + 1);
        by(ALICE).delegate(CAROL);
        by(BOB).delegate(address(0));
        vm.warp(START + 2);
        require(council.votesAt(ALICE, START) == 0 && council.votesAt(BOB, START) == 305);
        require(council.votesAt(CAROL, START) == 301 && council.votesAt(CAROL, START + 1) == 306);
        require(council.votesAt(BOB, START + 1) == 300 && council.delegateOf(BOB) == BOB);
    }

    function test_voting__who_may_propose() public {
        refused(ALICE).propose(new Call[](0));
        by(ALICE).unstake(9);
        stake(CAROL, 9);
        refused(CAROL).propose(calls);
        vm.warp(START + 1);
        require(by(CAROL).propose(calls) == 0 && council.endOf(0) == end + 1);
        stake(PAYEE, 1);
        vm.warp(START + 2);
        refused(CAROL).propose(calls);
    }

    function test_voting__nobody_proposes_without_stakes() public {
        council = Council(deploy("Governor", abi.encode(token)));
        refused(ALICE).propose(calls);
    }

    function test_voting__who_may_vote() public {
        backed();
        vm.warp(START + 1);
        by(BOB).delegate(PAYEE);
        vm.warp(end - 1);
        refused(PAYEE).vote(0, FOR);
        refused(BOB).vote(0, 0);
        refused(BOB).vote(0, 4);
        refused(BOB).vote(1, FOR);
        by(BOB).vote(0, FOR);
        require(council.tally(0, FOR) == 600 && council.endOf(0) == end);
        vm.warp(end);
        refused(CAROL).vote(0, FOR);
    }

    function test_voting__quorum() public {
        by(ALICE).propose(calls);
        by(DAVE).vote(0, FOR);
        by(CAROL).vote(0, AGAINST);
        require(!council.passing(0));
        by(CAROL).vote(0, ABSTAIN);
        require(council.passing(0) && council.tally(0, AGAINST) == 0 && council.endOf(0) == end);
    }

    function test_voting__ties_and_changed_minds() public {
        backed();
        by(BOB).vote(0, AGAINST);
        require(council.passing(0) == paramBool("ties_pass"));
        by(BOB).vote(0, FOR);
        by(BOB).vote(0, FOR);
        require(council.tally(0, FOR) == 600 && council.tally(0, AGAINST) == 0);
        by(ALICE).vote(0, ABSTAIN);
        by(BOB).vote(0, ABSTAIN);
        require(!council.passing(0));
    }

    function test_voting__a_late_pass_extends() public {
        by(ALICE).propose(calls);
        vm.warp(end - 10);
        by(ALICE).vote(0, FOR);
        require(council.endOf(0) == end - 10 + 1 days);
        vm.warp(end + 2 days);
        refused(BOB).execute(0, calls);
    }

    function test_executing__once_in_the_window() public {
        calls.push(Call(PAYEE, 2 ether, ""));
        Token other = new Token();
        other.mint(address(council), 5, address(0));
        calls.push(Call(address(other), 0, abi.encodeCall(Token.transfer, (PAYEE, 2))));
        backed();
        by(ALICE).propose(calls);
        by(ALICE).vote(1, FOR);
        vm.warp(end + 2 days - 1);
        refused(BOB).execute(0, calls);
        refused(ALICE).cancel(0);
        vm.warp(end + 2 days);
        by(BOB).execute(0, calls);
        refused(BOB).execute(0, calls);
        vm.warp(end + 16 days - 1);
        by(BOB).execute(1, calls);
        require(PAYEE.balance == 6 ether && other.balanceOf(PAYEE) == 4);
    }

    function test_executing__only_what_passed() public {
        backed();
        by(ALICE).propose(calls);
        by(ALICE).propose(calls);
        by(ALICE).vote(2, FOR);
        refused(BOB).cancel(2);
        by(ALICE).cancel(2);
        refused(BOB).vote(2, FOR);
        vm.warp(end + 2 days);
        refused(BOB).execute(1, calls);
        refused(BOB).execute(2, calls);
        calls[0].value += 1;
        refused(BOB).execute(0, calls);
        calls[0].value -= 1;
        vm.warp(end + 16 days);
        refused(BOB).execute(0, calls);
    }

    function test_executing__all_or_nothing() public {
        calls.push(Call(PAYEE, 10 ether, ""));
        backed();
        vm.warp(end + 2 days);
        refused(BOB).execute(0, calls);
    }

    function test_executing__with_a_call_back() public {
        Actor thief = new Actor();
        calls[0].target = address(thief);
        thief.plan(address(council), abi.encodeCall(Council.execute, (0, calls)));
        backed();
        vm.warp(end + 2 days);
        by(BOB).execute(0, calls);
        require(address(thief).balance == 1 ether);
    }
}
