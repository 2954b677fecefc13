// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, I} from "./Base.sol";

contract Inbound is Base {
    function test_attestation__is_checked() public {
        fails(OWNER, "Unauthorized").attest(9, HERE, 0, PAYEE, 5);
        fails(ALICE, "WrongDestination").attest(9, 0, 0, PAYEE, 5);
        fails(ALICE, "InvalidDomain").attest(3, HERE, 0, PAYEE, 5);
        fails(ALICE, "InvalidDomain").attest(HERE, HERE, 0, PAYEE, 5);
        fails(ALICE, "ZeroAmount").attest(9, HERE, 0, PAYEE, 0);
        announces();
        emit I.Attested(9, 4, ALICE);
        by(ALICE).attest(9, HERE, 4, PAYEE, MAX);
        fails(ALICE, "AlreadyAttested").attest(9, HERE, 4, PAYEE, MAX);
        require(bridge.attestations(9, 4, PAYEE, MAX) == 1 && bridge.attestations(9, 5, PAYEE, 0) == 0);
    }

    function test_attestation__another_withdraws_the_earlier() public {
        vouch(9, 0, 5);
        by(BOB).attest(9, HERE, 0, PAYEE, 6);
        require(bridge.attestations(9, 0, PAYEE, 5) == 1 && bridge.attestations(9, 0, PAYEE, 6) == 1);
        fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
        by(BOB).attest(9, HERE, 0, USER, 6);
        by(BOB).attest(9, HERE, 0, PAYEE, 5);
        by(USER).deliver(9, 0, PAYEE, 5);
    }

    function test_quorum__is_for_exactly_the_message() public {
        by(ALICE).attest(9, HERE, 1, PAYEE, 50);
        by(BOB).attest(9, HERE, 1, USER, 50);
        by(BOB).attest(0, HERE, 1, PAYEE, 50);
        by(BOB).attest(9, HERE, 2, PAYEE, 50);
        fails(BOB, "BelowThreshold").deliver(9, 1, PAYEE, 50);
        by(CAROL).attest(9, HERE, 1, PAYEE, 50);
        books(1000, 0, 0);
        fails(USER, "BelowThreshold").deliver(9, 1, PAYEE, 49);
        fails(USER, "BelowThreshold").deliver(9, 1, USER, 50);
        announces();
        emit I.Delivered(9, 1, PAYEE, 50);
        by(DEPLOYER).deliver(9, 1, PAYEE, 50);
        books(1050, 50, 0);
    }

    function test_rotation__decides_which_attestations_count() public {
        vouch(9, 0, 5);
        by(OWNER).removeAttester(ALICE);
        require(bridge.attestations(9, 0, PAYEE, 5) == 1);
        fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
        fails(ALICE, "Unauthorized").attest(9, HERE, 1, PAYEE, 5);
        by(OWNER).addAttester(ALICE);
        by(OWNER).setThreshold(3);
        require(bridge.attestations(9, 0, PAYEE, 5) == 2);
        fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
        by(CAROL).attest(9, HERE, 0, PAYEE, 5);
        by(USER).deliver(9, 0, PAYEE, 5);
    }

    function test_rotation__keeps_the_other_attesters() public {
        vouch(9, 0, 5);
        by(OWNER).removeAttester(CAROL);
        by(USER).deliver(9, 0, PAYEE, 5);
    }

    function test_replay__is_refused() public {
        arrive(9, 0, 5);
        require(bridge.isDelivered(9, 0) && !bridge.isDelivered(0, 0) && !bridge.isDelivered(9, 1));
        fails(USER, "AlreadyDelivered").deliver(9, 0, PAYEE, 5);
        fails(ALICE, "AlreadyDelivered").attest(9, HERE, 0, PAYEE, 6);
        by(OWNER).setDomain(9, 0, 0);
        by(OWNER).setDomain(9, 400, 500);
        fails(USER, "AlreadyDelivered").deliver(9, 0, PAYEE, 5);
    }

    function test_replay__leaves_other_nonces_in_any_order() public {
        arrive(9, uint64(MAX), 5);
        arrive(9, 2 ** 32, 5);
        arrive(9, 0, 5);
        arrive(0, 0, 5);
        arrive(0, 9, 5);
        books(1025, 25, 0);
        require(bridge.nextNonce(9) == 0);
    }

    function test_inbound_limits__are_those_at_delivery() public {
        vouch(9, 0, 401);
        fails(USER, "LimitExceeded").deliver(9, 0, PAYEE, 401);
        by(OWNER).setDomain(9, 0, 500);
        fails(USER, "InvalidDomain").deliver(9, 0, PAYEE, 401);
        fails(USER, "ZeroAmount").deliver(0, 0, PAYEE, 0);
        fails(CAROL, "InvalidDomain").attest(9, HERE, 0, PAYEE, 401);
        by(OWNER).setDomain(9, 401, 500);
        by(USER).deliver(9, 0, PAYEE, 401);
    }

    function test_exposure__is_bounded_for_each_domain() public {
        arrive(9, 0, 400);
        vouch(9, 1, 101);
        by(USER).dispatch(0, FAR, 50);
        by(OWNER).setDomain(9, 0, 0);
        by(OWNER).setDomain(9, 400, 500);
        fails(USER, "CeilingExceeded").deliver(9, 1, PAYEE, 101);
        by(USER).dispatch(9, FAR, 1);
        by(USER).deliver(9, 1, PAYEE, 101);
        by(OWNER).setDomain(9, 400, 10);
        vouch(9, 2, 1);
        fails(USER, "CeilingExceeded").deliver(9, 2, PAYEE, 1);
    }

    function test_exposure__lets_what_was_burned_come_back() public {
        by(OWNER).setDomain(9, 400, 0);
        by(USER).dispatch(9, FAR, 300);
        arrive(9, 0, 300);
        by(OWNER).setDomain(9, MAX, MAX);
        arrive(9, 1, 2 ** 63);
    }

    function test_inbound_controls__stop_deliveries_only() public {
        by(OWNER).setPaused(true);
        by(OWNER).setBlocked(ALICE, true);
        vouch(9, 0, 5);
        fails(USER, "Paused").deliver(9, 0, PAYEE, 5);
        by(OWNER).setPaused(false);
        fails(ALICE, "Blocked").deliver(9, 0, PAYEE, 5);
        by(USER).deliver(9, 0, PAYEE, 5);
    }

    function test_escrow__holds_and_releases() public {
        arrive(9, 0, 1);
        fails(PAYEE, "NothingHeld").release();
        by(OWNER).setBlocked(PAYEE, true);
        vouch(9, 1, 400);
        announces();
        emit I.Delivered(9, 1, PAYEE, 400);
        by(USER).deliver(9, 1, PAYEE, 400);
        arrive(9, 2, 99);
        books(1500, 1, 499);
        fails(USER, "AlreadyDelivered").deliver(9, 2, PAYEE, 99);
        vouch(9, 3, 1);
        fails(USER, "CeilingExceeded").deliver(9, 3, PAYEE, 1);
        fails(PAYEE, "Blocked").release();
        by(OWNER).setBlocked(PAYEE, false);
        by(OWNER).setPaused(true);
        fails(PAYEE, "Paused").release();
        by(OWNER).setPaused(false);
        books(1500, 1, 499);
        announces();
        emit I.Released(PAYEE, 499);
        by(PAYEE).release();
        books(1500, 500, 0);
        fails(PAYEE, "NothingHeld").release();
    }
}
