// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, I} from "./Base.sol";

contract Governance is Base {
    function test_initialization__sets_the_state() public {
        fresh();
        announces();
        emit I.Initialized(GUARDIAN);
        by(DEPLOYER).initialize(accounts(10), 10, GUARDIAN, 0, 0, 7);
        require(treasury.threshold() == 10 && !treasury.isPaused() && treasury.isSigner(CAROL));
        require(!treasury.isSigner(DEPLOYER) && !treasury.isSigner(GUARDIAN));
        books(7, 0, 0);
    }

    function test_initialization__is_guarded() public {
        fresh();
        address[] memory signers = accounts(3);
        fails(GUARDIAN, "Unauthorized").initialize(signers, 1, GUARDIAN, 0, 0, 0);
        fails(DEPLOYER, "InvalidConfig").initialize(signers, 0, GUARDIAN, 0, 0, 0);
        fails(DEPLOYER, "InvalidConfig").initialize(signers, 4, GUARDIAN, 0, 0, 0);
        fails(DEPLOYER, "InvalidConfig").initialize(accounts(0), 0, GUARDIAN, 0, 0, 0);
        fails(DEPLOYER, "InvalidConfig").initialize(accounts(11), 1, GUARDIAN, 0, 0, 0);
        signers[2] = ALICE;
        fails(DEPLOYER, "InvalidConfig").initialize(signers, 1, GUARDIAN, 0, 0, 0);
        by(DEPLOYER).initialize(accounts(1), 1, GUARDIAN, 0, 0, 0);
        (signers[0], signers[1], signers[2]) = (PAYEE, GUARDIAN, DEPLOYER);
        fails(DEPLOYER, "AlreadyInitialized").initialize(signers, 1, GUARDIAN, 0, 0, 0);
    }

    function test_proposals__are_checked_and_numbered() public {
        fails(GUARDIAN, "Unauthorized").propose(PAY, PAYEE, 1, 0);
        fails(DEPLOYER, "Unauthorized").propose(PAY, PAYEE, 1, 0);
        fails(ALICE, "InvalidProposal").propose(5, PAYEE, 1, 1);
        fails(ALICE, "InvalidProposal").propose(PAY, PAYEE, 0, 1);
        fails(ALICE, "InvalidProposal").propose(GRANT, PAYEE, 0, 1);
        fails(ALICE, "InvalidProposal").propose(GRANT, PAYEE, 1, 0);
        require(by(ALICE).propose(PAY, PAYEE, MAX, 0) == 0);
        announces();
        emit I.Proposed(1, BOB);
        require(by(BOB).propose(ADD, ALICE, 0, 0) == 1);
        require(by(BOB).propose(THRESHOLD, ALICE, 0, 0) == 2);
    }

    function test_approvals__count_once_and_can_be_revoked() public {
        by(ALICE).propose(PAY, PAYEE, 5, 0);
        require(treasury.approvals(0) == 0 && treasury.approvals(9) == 0);
        fails(GUARDIAN, "Unauthorized").approve(0);
        fails(ALICE, "UnknownProposal").approve(1);
        fails(ALICE, "UnknownProposal").revoke(1);
        fails(ALICE, "UnknownProposal").execute(1);
        fails(ALICE, "NotApproved").revoke(0);
        announces();
        emit I.Approved(0, BOB);
        by(BOB).approve(0);
        fails(BOB, "AlreadyApproved").approve(0);
        wait(100);
        fails(BOB, "BelowThreshold").execute(0);
        by(CAROL).approve(0);
        require(treasury.approvals(0) == 2);
        announces();
        emit I.Revoked(0, BOB);
        by(BOB).revoke(0);
        fails(BOB, "NotApproved").revoke(0);
        wait(100);
        require(treasury.approvals(0) == 1);
        fails(BOB, "BelowThreshold").execute(0);
    }

    function test_cancellation__closes_a_proposal() public {
        ready(PAY, PAYEE, 5, 0);
        fails(BOB, "Unauthorized").cancel(0);
        fails(GUARDIAN, "UnknownProposal").cancel(1);
        announces();
        emit I.Cancelled(0);
        by(ALICE).cancel(0);
        fails(GUARDIAN, "ProposalClosed").cancel(0);
        fails(CAROL, "ProposalClosed").approve(0);
        fails(BOB, "ProposalClosed").revoke(0);
        fails(BOB, "ProposalClosed").execute(0);
    }

    function test_cancellation__is_not_for_a_former_signer() public {
        by(CAROL).propose(PAY, PAYEE, 5, 0);
        enact(REMOVE, CAROL, 0, 0);
        fails(CAROL, "Unauthorized").cancel(0);
        by(GUARDIAN).cancel(0);
    }

    function test_timelock__runs_from_the_approvals() public {
        by(ALICE).propose(PAY, PAYEE, 5, 0);
        by(ALICE).approve(0);
        wait(500);
        by(BOB).approve(0);
        wait(99);
        fails(BOB, "Timelocked").execute(0);
        by(CAROL).approve(0);
        wait(1);
        by(BOB).execute(0);
    }

    function test_timelock__starts_again_for_a_new_approval() public {
        ready(THRESHOLD, PAYEE, 3, 0);
        by(CAROL).approve(0);
        by(BOB).revoke(0);
        fails(BOB, "Timelocked").execute(0);
        by(BOB).approve(0);
        fails(BOB, "Timelocked").execute(0);
        wait(100);
        by(BOB).execute(0);
    }

    function test_timelock__may_be_zero() public {
        fresh();
        by(DEPLOYER).initialize(accounts(1), 1, GUARDIAN, 0, 0, 5);
        by(ALICE).propose(PAY, PAYEE, 5, 0);
        by(ALICE).approve(0);
        by(ALICE).execute(0);
    }

    function test_expiry__comes_a_week_after_the_delay() public {
        by(ALICE).propose(PAY, PAYEE, 5, 0);
        wait(1);
        ready(PAY, PAYEE, 5, 0);
        by(ALICE).approve(0);
        by(BOB).approve(0);
        wait(7 days - 1);
        fails(ALICE, "Expired").execute(0);
        fails(ALICE, "Expired").approve(0);
        fails(ALICE, "Expired").revoke(0);
        fails(ALICE, "Expired").cancel(0);
        by(ALICE).execute(1);
    }

    function test_payments__are_made_once() public {
        ready(PAY, PAYEE, 400, 0);
        announces();
        emit I.Executed(0);
        by(DEPLOYER).execute(0);
        books(600, 0, 400);
        fails(ALICE, "ProposalClosed").execute(0);
        fails(ALICE, "ProposalClosed").cancel(0);
        vetoed(PAY, PAYEE, 601, "InsufficientFunds");
        enact(PAY, PAYEE, 600, 0);
        books(0, 0, 1000);
    }

    function test_signer_changes__keep_the_rules() public {
        vetoed(ADD, CAROL, 0, "InvalidConfig");
        vetoed(REMOVE, PAYEE, 0, "InvalidConfig");
        vetoed(THRESHOLD, PAYEE, 0, "InvalidConfig");
        uint256 four = vetoed(THRESHOLD, PAYEE, 4, "InvalidConfig");
        enact(REMOVE, CAROL, 0, 0);
        vetoed(REMOVE, BOB, 0, "InvalidConfig");
        enact(ADD, PAYEE, 0, 0);
        require(treasury.isSigner(PAYEE) && !treasury.isSigner(CAROL));
        enact(ADD, CAROL, 0, 0);
        by(ALICE).execute(four);
        require(treasury.threshold() == 4);
        start(10, 0, 0);
        vetoed(ADD, PAYEE, 0, "InvalidConfig");
    }

    function test_signer_changes__decide_which_approvals_count() public {
        uint256 id = by(CAROL).propose(PAY, PAYEE, 5, 0);
        by(ALICE).approve(id);
        by(CAROL).approve(id);
        enact(REMOVE, CAROL, 0, 0);
        require(treasury.approvals(id) == 1);
        fails(ALICE, "BelowThreshold").execute(id);
        fails(CAROL, "Unauthorized").revoke(id);
        by(BOB).approve(id);
        fails(ALICE, "Timelocked").execute(id);
        by(BOB).revoke(id);
        fails(CAROL, "Unauthorized").propose(PAY, PAYEE, 5, 0);
        enact(ADD, CAROL, 0, 0);
        require(treasury.approvals(id) == 2);
        enact(THRESHOLD, PAYEE, 3, 0);
        fails(ALICE, "BelowThreshold").execute(id);
    }

    function test_signer_changes__keep_the_other_signers() public {
        enact(REMOVE, ALICE, 0, 0);
        uint256 id = by(BOB).propose(PAY, PAYEE, 5, 0);
        by(BOB).approve(id);
        by(CAROL).approve(id);
        wait(100);
        by(BOB).execute(id);
    }

    function test_guardian__alone_pauses_and_blocks() public {
        fails(ALICE, "Unauthorized").setPaused(true);
        fails(DEPLOYER, "Unauthorized").setPaused(false);
        fails(ALICE, "Unauthorized").setBlocked(BOB, true);
        for (uint256 i; i < 4; i++) {
            announces();
            emit I.PauseSet(i < 2);
            by(GUARDIAN).setPaused(i < 2);
            announces();
            emit I.BlockSet(GUARDIAN, i < 2);
            by(GUARDIAN).setBlocked(GUARDIAN, i < 2);
            require(treasury.isPaused() == (i < 2) && treasury.isBlocked(GUARDIAN) == (i < 2));
        }
    }

    function test_execution_controls__stop_a_payment() public {
        by(GUARDIAN).setPaused(true);
        uint256 id = vetoed(PAY, PAYEE, 5, "Paused");
        by(GUARDIAN).setPaused(false);
        by(GUARDIAN).setBlocked(PAYEE, true);
        fails(ALICE, "Blocked").execute(id);
        by(GUARDIAN).setBlocked(PAYEE, false);
        by(GUARDIAN).setBlocked(ALICE, true);
        by(ALICE).execute(id);
    }

    function test_execution_controls__leave_the_governance() public {
        by(GUARDIAN).setPaused(true);
        by(GUARDIAN).setBlocked(ALICE, true);
        by(GUARDIAN).setBlocked(PAYEE, true);
        enact(ADD, PAYEE, 0, 0);
        enact(REMOVE, PAYEE, 0, 0);
        enact(THRESHOLD, PAYEE, 1, 0);
        uint256 id = ready(PAY, PAYEE, 5, 0);
        by(ALICE).revoke(id);
        by(ALICE).cancel(id);
    }
}
