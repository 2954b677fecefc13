use super::base::{
    ADD, GRANT, GUARDIAN, PAY, PAYEE, REMOVE, THRESHOLD, books, enact, fresh, propose, ready, start, vetoed,
};
use super::harness::{ALICE, BOB, CAROL, DEPLOYER, MAX, answers, emitted, fails, ok, shows, wait};

#[test]
fn test_initialization__sets_the_state() {
    let c = fresh(1);
    ok(c, DEPLOYER, selector!("initialize"), [10, ALICE, BOB, CAROL, 4, 5, 6, 7, 8, 9, 10, 10, GUARDIAN, 0, 0, 7].span());
    emitted(c, selector!("Initialized"), [GUARDIAN].span());
    shows(c, selector!("threshold"), [].span(), 10);
    shows(c, selector!("is_paused"), [].span(), 0);
    shows(c, selector!("is_signer"), [CAROL].span(), 1);
    shows(c, selector!("is_signer"), [DEPLOYER].span(), 0);
    shows(c, selector!("is_signer"), [GUARDIAN].span(), 0);
    books(c, 7, 0, 0);
}

#[test]
fn test_initialization__is_guarded() {
    let c = fresh(1);
    fails(c, GUARDIAN, 'Unauthorized', selector!("initialize"), [3, ALICE, BOB, CAROL, 1, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'InvalidConfig', selector!("initialize"), [3, ALICE, BOB, CAROL, 0, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'InvalidConfig', selector!("initialize"), [3, ALICE, BOB, CAROL, 4, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'InvalidConfig', selector!("initialize"), [0, 0, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'InvalidConfig', selector!("initialize"), [11, ALICE, BOB, CAROL, 4, 5, 6, 7, 8, 9, 10, 11, 1, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'InvalidConfig', selector!("initialize"), [3, ALICE, BOB, ALICE, 1, GUARDIAN, 0, 0, 0].span());
    ok(c, DEPLOYER, selector!("initialize"), [1, ALICE, 1, GUARDIAN, 0, 0, 0].span());
    fails(c, DEPLOYER, 'AlreadyInitialized', selector!("initialize"), [3, PAYEE, GUARDIAN, DEPLOYER, 1, GUARDIAN, 0, 0, 0].span());
}

#[test]
fn test_proposals__are_checked_and_numbered() {
    let c = start();
    fails(c, GUARDIAN, 'Unauthorized', selector!("propose"), [PAY, PAYEE, 1, 0].span());
    fails(c, DEPLOYER, 'Unauthorized', selector!("propose"), [PAY, PAYEE, 1, 0].span());
    fails(c, ALICE, 'InvalidProposal', selector!("propose"), [5, PAYEE, 1, 1].span());
    fails(c, ALICE, 'InvalidProposal', selector!("propose"), [PAY, PAYEE, 0, 1].span());
    fails(c, ALICE, 'InvalidProposal', selector!("propose"), [GRANT, PAYEE, 0, 1].span());
    fails(c, ALICE, 'InvalidProposal', selector!("propose"), [GRANT, PAYEE, 1, 0].span());
    answers(c, ALICE, selector!("propose"), [PAY, PAYEE, MAX, 0].span(), [0].span());
    answers(c, BOB, selector!("propose"), [ADD, ALICE, 0, 0].span(), [1].span());
    emitted(c, selector!("Proposed"), [1, BOB].span());
    answers(c, BOB, selector!("propose"), [THRESHOLD, ALICE, 0, 0].span(), [2].span());
}

#[test]
fn test_approvals__count_once_and_can_be_revoked() {
    let c = start();
    ok(c, ALICE, selector!("propose"), [PAY, PAYEE, 5, 0].span());
    shows(c, selector!("approvals"), [0].span(), 0);
    shows(c, selector!("approvals"), [9].span(), 0);
    fails(c, GUARDIAN, 'Unauthorized', selector!("approve"), [0].span());
    fails(c, ALICE, 'UnknownProposal', selector!("approve"), [1].span());
    fails(c, ALICE, 'UnknownProposal', selector!("revoke"), [1].span());
    fails(c, ALICE, 'UnknownProposal', selector!("execute"), [1].span());
    fails(c, ALICE, 'NotApproved', selector!("revoke"), [0].span());
    ok(c, BOB, selector!("approve"), [0].span());
    emitted(c, selector!("Approved"), [0, BOB].span());
    fails(c, BOB, 'AlreadyApproved', selector!("approve"), [0].span());
    wait(100);
    fails(c, BOB, 'BelowThreshold', selector!("execute"), [0].span());
    ok(c, CAROL, selector!("approve"), [0].span());
    shows(c, selector!("approvals"), [0].span(), 2);
    ok(c, BOB, selector!("revoke"), [0].span());
    emitted(c, selector!("Revoked"), [0, BOB].span());
    fails(c, BOB, 'NotApproved', selector!("revoke"), [0].span());
    wait(100);
    shows(c, selector!("approvals"), [0].span(), 1);
    fails(c, BOB, 'BelowThreshold', selector!("execute"), [0].span());
}

#[test]
fn test_cancellation__closes_a_proposal() {
    let c = start();
    ready(c, PAY, PAYEE, 5, 0);
    fails(c, BOB, 'Unauthorized', selector!("cancel"), [0].span());
    fails(c, GUARDIAN, 'UnknownProposal', selector!("cancel"), [1].span());
    ok(c, ALICE, selector!("cancel"), [0].span());
    emitted(c, selector!("Cancelled"), [0].span());
    fails(c, GUARDIAN, 'ProposalClosed', selector!("cancel"), [0].span());
    fails(c, CAROL, 'ProposalClosed', selector!("approve"), [0].span());
    fails(c, BOB, 'ProposalClosed', selector!("revoke"), [0].span());
    fails(c, BOB, 'ProposalClosed', selector!("execute"), [0].span());
}

#[test]
fn test_cancellation__is_not_for_a_former_signer() {
    let c = start();
    ok(c, CAROL, selector!("propose"), [PAY, PAYEE, 5, 0].span());
    enact(c, REMOVE, CAROL, 0, 0);
    fails(c, CAROL, 'Unauthorized', selector!("cancel"), [0].span());
    ok(c, GUARDIAN, selector!("cancel"), [0].span());
}

#[test]
fn test_timelock__runs_from_the_approvals() {
    let c = start();
    ok(c, ALICE, selector!("propose"), [PAY, PAYEE, 5, 0].span());
    ok(c, ALICE, selector!("approve"), [0].span());
    wait(500);
    ok(c, BOB, selector!("approve"), [0].span());
    wait(99);
    fails(c, BOB, 'Timelocked', selector!("execute"), [0].span());
    ok(c, CAROL, selector!("approve"), [0].span());
    wait(1);
    ok(c, BOB, selector!("execute"), [0].span());
}

#[test]
fn test_timelock__starts_again_for_a_new_approval() {
    let c = start();
    ready(c, THRESHOLD, PAYEE, 3, 0);
    ok(c, CAROL, selector!("approve"), [0].span());
    ok(c, BOB, selector!("revoke"), [0].span());
    fails(c, BOB, 'Timelocked', selector!("execute"), [0].span());
    ok(c, BOB, selector!("approve"), [0].span());
    fails(c, BOB, 'Timelocked', selector!("execute"), [0].span());
    wait(100);
    ok(c, BOB, selector!("execute"), [0].span());
}

#[test]
fn test_timelock__may_be_zero() {
    let c = fresh(1);
    ok(c, DEPLOYER, selector!("initialize"), [1, ALICE, 1, GUARDIAN, 0, 0, 5].span());
    ok(c, ALICE, selector!("propose"), [PAY, PAYEE, 5, 0].span());
    ok(c, ALICE, selector!("approve"), [0].span());
    ok(c, ALICE, selector!("execute"), [0].span());
}

#[test]
fn test_expiry__comes_a_week_after_the_delay() {
    let c = start();
    ok(c, ALICE, selector!("propose"), [PAY, PAYEE, 5, 0].span());
    wait(1);
    ready(c, PAY, PAYEE, 5, 0);
    ok(c, ALICE, selector!("approve"), [0].span());
    ok(c, BOB, selector!("approve"), [0].span());
    wait(7 * 86400 - 1);
    fails(c, ALICE, 'Expired', selector!("execute"), [0].span());
    fails(c, ALICE, 'Expired', selector!("approve"), [0].span());
    fails(c, ALICE, 'Expired', selector!("revoke"), [0].span());
    fails(c, ALICE, 'Expired', selector!("cancel"), [0].span());
    ok(c, ALICE, selector!("execute"), [1].span());
}

#[test]
fn test_payments__are_made_once() {
    let c = start();
    ready(c, PAY, PAYEE, 400, 0);
    ok(c, DEPLOYER, selector!("execute"), [0].span());
    emitted(c, selector!("Executed"), [0].span());
    books(c, 600, 0, 400);
    fails(c, ALICE, 'ProposalClosed', selector!("execute"), [0].span());
    fails(c, ALICE, 'ProposalClosed', selector!("cancel"), [0].span());
    vetoed(c, PAY, PAYEE, 601, 'InsufficientFunds');
    enact(c, PAY, PAYEE, 600, 0);
    books(c, 0, 0, 1000);
}

#[test]
fn test_signer_changes__keep_the_rules() {
    let c = start();
    vetoed(c, ADD, CAROL, 0, 'InvalidConfig');
    vetoed(c, REMOVE, PAYEE, 0, 'InvalidConfig');
    vetoed(c, THRESHOLD, PAYEE, 0, 'InvalidConfig');
    let four = vetoed(c, THRESHOLD, PAYEE, 4, 'InvalidConfig');
    enact(c, REMOVE, CAROL, 0, 0);
    vetoed(c, REMOVE, BOB, 0, 'InvalidConfig');
    enact(c, ADD, PAYEE, 0, 0);
    shows(c, selector!("is_signer"), [PAYEE].span(), 1);
    shows(c, selector!("is_signer"), [CAROL].span(), 0);
    enact(c, ADD, CAROL, 0, 0);
    ok(c, ALICE, selector!("execute"), [four].span());
    shows(c, selector!("threshold"), [].span(), 4);
    let c = fresh(1);
    ok(c, DEPLOYER, selector!("initialize"), [10, ALICE, BOB, CAROL, 4, 5, 6, 7, 8, 9, 10, 2, GUARDIAN, 100, 0, 0].span());
    vetoed(c, ADD, PAYEE, 0, 'InvalidConfig');
}

#[test]
fn test_signer_changes__decide_which_approvals_count() {
    let c = start();
    let id = propose(c, CAROL, PAY, PAYEE, 5, 0);
    ok(c, ALICE, selector!("approve"), [id].span());
    ok(c, CAROL, selector!("approve"), [id].span());
    enact(c, REMOVE, CAROL, 0, 0);
    shows(c, selector!("approvals"), [id].span(), 1);
    fails(c, ALICE, 'BelowThreshold', selector!("execute"), [id].span());
    fails(c, CAROL, 'Unauthorized', selector!("revoke"), [id].span());
    ok(c, BOB, selector!("approve"), [id].span());
    fails(c, ALICE, 'Timelocked', selector!("execute"), [id].span());
    ok(c, BOB, selector!("revoke"), [id].span());
    fails(c, CAROL, 'Unauthorized', selector!("propose"), [PAY, PAYEE, 5, 0].span());
    enact(c, ADD, CAROL, 0, 0);
    shows(c, selector!("approvals"), [id].span(), 2);
    enact(c, THRESHOLD, PAYEE, 3, 0);
    fails(c, ALICE, 'BelowThreshold', selector!("execute"), [id].span());
}

#[test]
fn test_signer_changes__keep_the_other_signers() {
    let c = start();
    enact(c, REMOVE, ALICE, 0, 0);
    let id = propose(c, BOB, PAY, PAYEE, 5, 0);
    ok(c, BOB, selector!("approve"), [id].span());
    ok(c, CAROL, selector!("approve"), [id].span());
    wait(100);
    ok(c, BOB, selector!("execute"), [id].span());
}

#[test]
fn test_guardian__alone_pauses_and_blocks() {
    let c = start();
    fails(c, ALICE, 'Unauthorized', selector!("set_paused"), [1].span());
    fails(c, DEPLOYER, 'Unauthorized', selector!("set_paused"), [0].span());
    fails(c, ALICE, 'Unauthorized', selector!("set_blocked"), [BOB, 1].span());
    for on in [1, 1, 0, 0].span() {
        let on = *on;
        ok(c, GUARDIAN, selector!("set_paused"), [on].span());
        emitted(c, selector!("PauseSet"), [on].span());
        ok(c, GUARDIAN, selector!("set_blocked"), [GUARDIAN, on].span());
        emitted(c, selector!("BlockSet"), [GUARDIAN, on].span());
        shows(c, selector!("is_paused"), [].span(), on);
        shows(c, selector!("is_blocked"), [GUARDIAN].span(), on);
    };
}

#[test]
fn test_execution_controls__stop_a_payment() {
    let c = start();
    ok(c, GUARDIAN, selector!("set_paused"), [1].span());
    let id = vetoed(c, PAY, PAYEE, 5, 'Paused');
    ok(c, GUARDIAN, selector!("set_paused"), [0].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [PAYEE, 1].span());
    fails(c, ALICE, 'Blocked', selector!("execute"), [id].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [PAYEE, 0].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [ALICE, 1].span());
    ok(c, ALICE, selector!("execute"), [id].span());
}

#[test]
fn test_execution_controls__leave_the_governance() {
    let c = start();
    ok(c, GUARDIAN, selector!("set_paused"), [1].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [ALICE, 1].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [PAYEE, 1].span());
    enact(c, ADD, PAYEE, 0, 0);
    enact(c, REMOVE, PAYEE, 0, 0);
    enact(c, THRESHOLD, PAYEE, 1, 0);
    let id = ready(c, PAY, PAYEE, 5, 0);
    ok(c, ALICE, selector!("revoke"), [id].span());
    ok(c, ALICE, selector!("cancel"), [id].span());
}
