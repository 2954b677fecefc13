// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, I} from "./Base.sol";

contract Transfers is Base {
    function test_transfers__move_the_amount() public {
        fails(ALICE, "ZeroAmount").transfer(BOB, 0);
        fails(ALICE, "InsufficientBalance").transfer(BOB, 1001);
        fails(ALICE, "InsufficientBalance").transfer(ALICE, 1001);
        by(ALICE).transfer(ALICE, 700);
        announces();
        emit I.Transferred(ALICE, BOB, 300, 0);
        by(ALICE).transfer(BOB, 300);
        holds(ALICE, 700);
        by(ALICE).transfer(BOB, 700);
        holds(BOB, 1000);
        require(token.totalSupply() == 1000);
    }

    function test_allowances__are_replaced_and_used_up() public {
        by(ALICE).approve(BOB, 500);
        announces();
        emit I.Approved(ALICE, BOB, 50);
        by(ALICE).approve(BOB, 50);
        fails(BOB, "InsufficientAllowance").transferFrom(ALICE, CAROL, 51);
        fails(CAROL, "InsufficientAllowance").transferFrom(ALICE, BOB, 1);
        fails(ALICE, "InsufficientAllowance").transferFrom(ALICE, BOB, 1);
        fails(BOB, "ZeroAmount").transferFrom(ALICE, CAROL, 0);
        announces();
        emit I.Transferred(ALICE, CAROL, 50, 0);
        by(BOB).transferFrom(ALICE, CAROL, 50);
        holds(ALICE, 950);
        holds(CAROL, 50);
        require(token.allowance(ALICE, BOB) == 0);
    }

    function test_allowances__none_is_unlimited() public {
        by(ALICE).approve(BOB, MAX);
        fails(BOB, "InsufficientBalance").transferFrom(ALICE, CAROL, 1001);
        by(BOB).transferFrom(ALICE, CAROL, 10);
        require(token.allowance(ALICE, BOB) == MAX - 10 && token.allowance(BOB, ALICE) == 0);
    }

    function test_fees__are_set_by_the_owner() public {
        onlyFor(OWNER, abi.encodeCall(I.setFee, (1, 1, CAROL)));
        fails(OWNER, "InvalidConfig").setFee(501, 1, CAROL);
        announces();
        emit I.FeeSet(500, 9, CAROL);
        by(OWNER).setFee(500, 9, CAROL);
    }

    function test_fees__round_up_to_at_most_the_maximum() public fuzz(24) {
        (uint256 amount, uint256 bps, uint256 most) = (draw(1, MAX), draw(0, 500), draw(0, MAX));
        uint256 fee = (amount * bps + 9999) / 10_000;
        if (fee > most) fee = most;
        start(MAX, MAX);
        by(OWNER).setFee(bps, most, CAROL);
        announces();
        emit I.Transferred(ALICE, BOB, amount, fee);
        by(ALICE).transfer(BOB, amount);
        holds(ALICE, MAX - amount);
        holds(BOB, amount - fee);
        holds(CAROL, fee);
        require(token.totalSupply() == MAX);
    }

    function test_fees__apply_to_every_route() public {
        by(OWNER).setFee(100, 4, CAROL);
        by(ALICE).transfer(ALICE, 100);
        holds(ALICE, 999);
        by(ALICE).approve(CAROL, 101);
        by(CAROL).transferFrom(ALICE, BOB, 101);
        holds(BOB, 99);
        require(token.allowance(ALICE, CAROL) == 0);
        by(ALICE).transfer(BOB, 600);
        holds(CAROL, 7);
        by(OWNER).setFee(100, 0, CAROL);
        by(ALICE).transfer(BOB, 100);
        holds(CAROL, 7);
    }

    function test_fees__are_waived_for_the_collector() public {
        by(OWNER).setFee(500, MAX, CAROL);
        announces();
        emit I.Transferred(ALICE, CAROL, 200, 0);
        by(ALICE).transfer(CAROL, 200);
        by(CAROL).transfer(BOB, 100);
        holds(BOB, 100);
    }

    function test_pause_transfers__stops_them() public {
        by(ALICE).approve(BOB, 50);
        by(PAUSER).pause();
        fails(ALICE, "Paused").transfer(BOB, 1);
        fails(BOB, "Paused").transferFrom(ALICE, CAROL, 1);
        fails(ALICE, "Paused").approve(BOB, 51);
        by(ALICE).approve(BOB, 50);
        by(ALICE).approve(BOB, 20);
        by(OWNER).setFee(1, 1, CAROL);
        by(OWNER).unpause();
        by(BOB).transferFrom(ALICE, CAROL, 20);
    }

    function test_blocklist_transfers__stops_every_party() public {
        by(ALICE).approve(BOB, 50);
        address[3] memory parties = [ALICE, BOB, CAROL];
        for (uint256 i; i < 3; i++) {
            ban(parties[i], true);
            fails(BOB, "Blocked").transferFrom(ALICE, CAROL, 1);
            if (i != 1) fails(ALICE, "Blocked").transfer(CAROL, 1);
            if (i != 2) fails(ALICE, "Blocked").approve(BOB, 51 - i * 10);
            by(ALICE).approve(BOB, 50 - i * 10);
            by(ALICE).approve(BOB, 40 - i * 10);
            ban(parties[i], false);
        }
        by(BOB).transferFrom(ALICE, CAROL, 20);
    }

    function test_blocklist_transfers__a_blocked_collector_gets_nothing() public {
        ban(OWNER, true);
        by(OWNER).setFee(500, MAX, CAROL);
        ban(CAROL, true);
        fails(OWNER, "Blocked").setFee(1, 1, CAROL);
        by(ALICE).transfer(BOB, 100);
        holds(BOB, 100);
        holds(CAROL, 0);
    }
}
