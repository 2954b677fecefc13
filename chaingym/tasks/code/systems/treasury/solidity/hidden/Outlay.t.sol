// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, I} from "./Base.sol";

contract Outlay is Base {
    function test_spending__shares_one_limit() public {
        fails(GUARDIAN, "Unauthorized").spend(PAYEE, 1);
        fails(ALICE, "ZeroAmount").spend(PAYEE, 0);
        announces();
        emit I.Spent(ALICE, PAYEE, 200);
        by(ALICE).spend(PAYEE, 200);
        fails(BOB, "LimitExceeded").spend(CAROL, 101);
        by(BOB).spend(PAYEE, 100);
        require(treasury.spentToday() == 300);
        books(700, 0, 300);
    }

    function test_spending__starts_again_at_midnight() public {
        by(ALICE).spend(PAYEE, 300);
        wait(23 hours - 1);
        fails(ALICE, "LimitExceeded").spend(PAYEE, 1);
        wait(1);
        require(treasury.spentToday() == 0);
        by(ALICE).spend(PAYEE, 300);
        wait(3 days);
        fails(ALICE, "LimitExceeded").spend(PAYEE, 301);
    }

    function test_spending__needs_the_funds() public {
        start(3, MAX, 10);
        fails(ALICE, "InsufficientFunds").spend(PAYEE, 11);
        by(ALICE).spend(PAYEE, 10);
    }

    function test_spending_controls__stop_it() public {
        by(GUARDIAN).setPaused(true);
        fails(ALICE, "Paused").spend(PAYEE, 1);
        by(GUARDIAN).setPaused(false);
        by(GUARDIAN).setBlocked(ALICE, true);
        fails(BOB, "Blocked").spend(ALICE, 1);
        by(ALICE).spend(PAYEE, 1);
    }

    function test_vesting__follows_the_schedule() public {
        by(ALICE).propose(GRANT, PAYEE, 5, 5);
        uint256 id = enact(GRANT, PAYEE, 700, 403);
        wait(99);
        require(treasury.vested(id) == 0 && treasury.vested(0) == 0 && treasury.vested(9) == 0);
        fails(PAYEE, "NothingToClaim").claim(id);
        wait(1);
        fails(ALICE, "Unauthorized").claim(id);
        announces();
        emit I.Claimed(id, 173);
        by(PAYEE).claim(id);
        books(827, 527, 173);
        fails(PAYEE, "NothingToClaim").claim(id);
        wait(302);
        require(treasury.vested(id) == 698);
        announces();
        emit I.Claimed(id, 525);
        by(PAYEE).claim(id);
        wait(30 days);
        by(PAYEE).claim(id);
        books(300, 0, 700);
    }

    function test_vesting__at_any_size() public fuzz(16) {
        (uint256 amount, uint256 duration) = (draw(1, MAX), draw(1, 2 ** 36));
        uint256 elapsed = pick(0, duration + duration / 4);
        start(3, 0, MAX);
        enact(GRANT, PAYEE, amount, duration);
        wait(elapsed);
        uint256 expected = elapsed < duration / 4 ? 0 : elapsed > duration ? amount : amount * elapsed / duration;
        require(treasury.vested(0) == expected);
    }

    function test_vesting__of_the_longest_duration() public {
        enact(GRANT, PAYEE, 5, MAX);
        wait(100);
        require(treasury.vested(0) == 0);
    }

    function test_vesting__needs_a_grant_that_started() public {
        enact(PAY, PAYEE, 5, 400);
        ready(GRANT, PAYEE, 5, 400);
        for (uint256 id; id < 3; id++) {
            fails(GUARDIAN, "UnknownGrant").terminate(id);
            fails(PAYEE, "UnknownGrant").claim(id);
            require(treasury.vested(id) == 0);
        }
    }

    function test_termination__keeps_what_has_vested() public {
        enact(GRANT, PAYEE, 800, 400);
        wait(100);
        by(PAYEE).claim(0);
        wait(50);
        fails(ALICE, "Unauthorized").terminate(0);
        announces();
        emit I.Terminated(0, 500);
        by(GUARDIAN).terminate(0);
        books(800, 100, 200);
        fails(GUARDIAN, "AlreadyTerminated").terminate(0);
        require(treasury.vested(0) == 300);
        wait(1000);
        by(PAYEE).claim(0);
        books(700, 0, 300);
    }

    function test_termination__before_the_cliff_and_after_the_end() public {
        enact(GRANT, PAYEE, 200, 50);
        enact(GRANT, PAYEE, 800, 400);
        wait(99);
        by(GUARDIAN).terminate(0);
        by(GUARDIAN).terminate(1);
        fails(GUARDIAN, "AlreadyTerminated").terminate(1);
        wait(1000);
        fails(PAYEE, "NothingToClaim").claim(1);
        books(1000, 200, 0);
    }

    function test_reserves__are_out_of_reach() public {
        enact(GRANT, PAYEE, 900, 40_000);
        books(1000, 900, 0);
        fails(ALICE, "InsufficientFunds").spend(BOB, 101);
        vetoed(GRANT, BOB, 101, "InsufficientFunds");
        uint256 id = vetoed(PAY, BOB, 101, "InsufficientFunds");
        by(ALICE).spend(BOB, 100);
        by(GUARDIAN).terminate(0);
        by(ALICE).execute(id);
        books(799, 0, 0);
        require(treasury.spentToday() == 100);
    }

    function test_vesting_controls__stop_grants_and_claims() public {
        enact(GRANT, PAYEE, 800, 400);
        by(GUARDIAN).setPaused(true);
        uint256 id = vetoed(GRANT, PAYEE, 5, "Paused");
        fails(PAYEE, "Paused").claim(0);
        by(GUARDIAN).setPaused(false);
        by(GUARDIAN).setBlocked(PAYEE, true);
        fails(ALICE, "Blocked").execute(id);
        fails(PAYEE, "Blocked").claim(0);
        by(GUARDIAN).setPaused(true);
        wait(100);
        by(GUARDIAN).terminate(0);
        by(GUARDIAN).setPaused(false);
        by(GUARDIAN).setBlocked(PAYEE, false);
        by(PAYEE).claim(0);
        books(600, 0, 400);
    }
}
