use super::base::{GRANT, GUARDIAN, PAY, PAYEE, books, enact, ready, start, start_with, vetoed};
use super::harness::{ALICE, BOB, CAROL, MAX, call, emitted, fails, ok, shows, wait};

#[test]
fn test_spending__shares_one_limit() {
    let c = start();
    fails(c, GUARDIAN, 'Unauthorized', selector!("spend"), [PAYEE, 1].span());
    fails(c, ALICE, 'ZeroAmount', selector!("spend"), [PAYEE, 0].span());
    ok(c, ALICE, selector!("spend"), [PAYEE, 200].span());
    emitted(c, selector!("Spent"), [ALICE, PAYEE, 200].span());
    fails(c, BOB, 'LimitExceeded', selector!("spend"), [CAROL, 101].span());
    let error = *call(c, BOB, selector!("spend"), [CAROL, MAX].span()).unwrap_err()[0];
    assert(error == 'LimitExceeded' || error == 'InsufficientFunds', 'wrong error');
    ok(c, BOB, selector!("spend"), [PAYEE, 100].span());
    shows(c, selector!("spent_today"), [].span(), 300);
    books(c, 700, 0, 300);
}

#[test]
fn test_spending__starts_again_at_midnight() {
    let c = start();
    ok(c, ALICE, selector!("spend"), [PAYEE, 300].span());
    wait(23 * 3600 - 1);
    fails(c, ALICE, 'LimitExceeded', selector!("spend"), [PAYEE, 1].span());
    wait(1);
    shows(c, selector!("spent_today"), [].span(), 0);
    ok(c, ALICE, selector!("spend"), [PAYEE, 300].span());
    wait(3 * 86400);
    fails(c, ALICE, 'LimitExceeded', selector!("spend"), [PAYEE, 301].span());
}

#[test]
fn test_spending__needs_the_funds() {
    let c = start_with(2, MAX, 10);
    fails(c, ALICE, 'InsufficientFunds', selector!("spend"), [PAYEE, 11].span());
    ok(c, ALICE, selector!("spend"), [PAYEE, 10].span());
}

#[test]
fn test_spending_controls__stop_it() {
    let c = start();
    ok(c, GUARDIAN, selector!("set_paused"), [1].span());
    fails(c, ALICE, 'Paused', selector!("spend"), [PAYEE, 1].span());
    ok(c, GUARDIAN, selector!("set_paused"), [0].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [ALICE, 1].span());
    fails(c, BOB, 'Blocked', selector!("spend"), [ALICE, 1].span());
    ok(c, ALICE, selector!("spend"), [PAYEE, 1].span());
}

#[test]
fn test_vesting__follows_the_schedule() {
    let c = start();
    ok(c, ALICE, selector!("propose"), [GRANT, PAYEE, 5, 5].span());
    let id = enact(c, GRANT, PAYEE, 700, 403);
    wait(99);
    shows(c, selector!("vested"), [id].span(), 0);
    shows(c, selector!("vested"), [0].span(), 0);
    shows(c, selector!("vested"), [9].span(), 0);
    fails(c, PAYEE, 'NothingToClaim', selector!("claim"), [id].span());
    wait(1);
    fails(c, ALICE, 'Unauthorized', selector!("claim"), [id].span());
    ok(c, PAYEE, selector!("claim"), [id].span());
    emitted(c, selector!("Claimed"), [id, 173].span());
    books(c, 827, 527, 173);
    fails(c, PAYEE, 'NothingToClaim', selector!("claim"), [id].span());
    wait(302);
    shows(c, selector!("vested"), [id].span(), 698);
    ok(c, PAYEE, selector!("claim"), [id].span());
    emitted(c, selector!("Claimed"), [id, 525].span());
    wait(30 * 86400);
    ok(c, PAYEE, selector!("claim"), [id].span());
    books(c, 300, 0, 700);
}

#[test]
fn test_vesting__at_any_size() {
    let c = start_with(2, 0, MAX);
    enact(c, GRANT, PAYEE, MAX, 68719476739);
    wait(17179869183);
    shows(c, selector!("vested"), [0].span(), 0);
    wait(1);
    shows(c, selector!("vested"), [0].span(), 4611686018226061311);
    wait(51539607554);
    shows(c, selector!("vested"), [0].span(), 18446744073441116159);
    wait(1);
    ok(c, PAYEE, selector!("claim"), [0].span());
    books(c, 0, 0, MAX);
    let c = start_with(3, 0, MAX);
    enact(c, GRANT, PAYEE, 5, MAX);
    shows(c, selector!("vested"), [0].span(), 0);
}

#[test]
fn test_vesting__needs_a_grant_that_started() {
    let c = start();
    enact(c, PAY, PAYEE, 5, 400);
    ready(c, GRANT, PAYEE, 5, 400);
    for id in [0, 1, 2].span() {
        let id = *id;
        fails(c, GUARDIAN, 'UnknownGrant', selector!("terminate"), [id].span());
        fails(c, PAYEE, 'UnknownGrant', selector!("claim"), [id].span());
        shows(c, selector!("vested"), [id].span(), 0);
    };
}

#[test]
fn test_termination__keeps_what_has_vested() {
    let c = start();
    enact(c, GRANT, PAYEE, 800, 400);
    wait(100);
    ok(c, PAYEE, selector!("claim"), [0].span());
    wait(50);
    fails(c, ALICE, 'Unauthorized', selector!("terminate"), [0].span());
    ok(c, GUARDIAN, selector!("terminate"), [0].span());
    emitted(c, selector!("Terminated"), [0, 500].span());
    books(c, 800, 100, 200);
    fails(c, GUARDIAN, 'AlreadyTerminated', selector!("terminate"), [0].span());
    shows(c, selector!("vested"), [0].span(), 300);
    wait(1000);
    ok(c, PAYEE, selector!("claim"), [0].span());
    books(c, 700, 0, 300);
}

#[test]
fn test_termination__before_the_cliff_and_after_the_end() {
    let c = start();
    enact(c, GRANT, PAYEE, 200, 50);
    enact(c, GRANT, PAYEE, 800, 400);
    wait(99);
    ok(c, GUARDIAN, selector!("terminate"), [0].span());
    ok(c, GUARDIAN, selector!("terminate"), [1].span());
    fails(c, GUARDIAN, 'AlreadyTerminated', selector!("terminate"), [1].span());
    wait(1000);
    fails(c, PAYEE, 'NothingToClaim', selector!("claim"), [1].span());
    books(c, 1000, 200, 0);
}

#[test]
fn test_reserves__are_out_of_reach() {
    let c = start();
    enact(c, GRANT, PAYEE, 900, 40000);
    books(c, 1000, 900, 0);
    fails(c, ALICE, 'InsufficientFunds', selector!("spend"), [BOB, 101].span());
    vetoed(c, GRANT, BOB, 101, 'InsufficientFunds');
    vetoed(c, GRANT, BOB, MAX, 'InsufficientFunds');
    let id = vetoed(c, PAY, BOB, 101, 'InsufficientFunds');
    ok(c, ALICE, selector!("spend"), [BOB, 100].span());
    ok(c, GUARDIAN, selector!("terminate"), [0].span());
    ok(c, ALICE, selector!("execute"), [id].span());
    books(c, 799, 0, 0);
    shows(c, selector!("spent_today"), [].span(), 100);
}

#[test]
fn test_vesting_controls__stop_grants_and_claims() {
    let c = start();
    enact(c, GRANT, PAYEE, 800, 400);
    ok(c, GUARDIAN, selector!("set_paused"), [1].span());
    let id = vetoed(c, GRANT, PAYEE, 5, 'Paused');
    fails(c, PAYEE, 'Paused', selector!("claim"), [0].span());
    ok(c, GUARDIAN, selector!("set_paused"), [0].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [PAYEE, 1].span());
    fails(c, ALICE, 'Blocked', selector!("execute"), [id].span());
    fails(c, PAYEE, 'Blocked', selector!("claim"), [0].span());
    ok(c, GUARDIAN, selector!("set_paused"), [1].span());
    wait(100);
    ok(c, GUARDIAN, selector!("terminate"), [0].span());
    ok(c, GUARDIAN, selector!("set_paused"), [0].span());
    ok(c, GUARDIAN, selector!("set_blocked"), [PAYEE, 0].span());
    ok(c, PAYEE, selector!("claim"), [0].span());
    books(c, 600, 0, 400);
}
