use super::base::{OWNER, PAUSER, ban, fee_is, holds, only_for, start};
use super::harness::{ALICE, BOB, CAROL, MAX, emitted, fails, ok, shows};

#[test]
fn test_transfers__move_the_amount() {
    let c = start();
    fails(c, ALICE, 'ZeroAmount', selector!("transfer"), [BOB, 0].span());
    fails(c, ALICE, 'InsufficientBalance', selector!("transfer"), [BOB, 1001].span());
    fails(c, ALICE, 'InsufficientBalance', selector!("transfer"), [ALICE, 1001].span());
    ok(c, ALICE, selector!("transfer"), [ALICE, 700].span());
    ok(c, ALICE, selector!("transfer"), [BOB, 300].span());
    emitted(c, selector!("Transferred"), [ALICE, BOB, 300, 0].span());
    holds(c, ALICE, 700);
    ok(c, ALICE, selector!("transfer"), [BOB, 700].span());
    holds(c, BOB, 1000);
    shows(c, selector!("total_supply"), [].span(), 1000);
}

#[test]
fn test_allowances__are_replaced_and_used_up() {
    let c = start();
    ok(c, ALICE, selector!("approve"), [BOB, 500].span());
    ok(c, ALICE, selector!("approve"), [BOB, 50].span());
    emitted(c, selector!("Approved"), [ALICE, BOB, 50].span());
    fails(c, BOB, 'InsufficientAllowance', selector!("transfer_from"), [ALICE, CAROL, 51].span());
    fails(c, CAROL, 'InsufficientAllowance', selector!("transfer_from"), [ALICE, BOB, 1].span());
    fails(c, ALICE, 'InsufficientAllowance', selector!("transfer_from"), [ALICE, BOB, 1].span());
    fails(c, BOB, 'ZeroAmount', selector!("transfer_from"), [ALICE, CAROL, 0].span());
    ok(c, BOB, selector!("transfer_from"), [ALICE, CAROL, 50].span());
    emitted(c, selector!("Transferred"), [ALICE, CAROL, 50, 0].span());
    holds(c, ALICE, 950);
    holds(c, CAROL, 50);
    shows(c, selector!("allowance"), [ALICE, BOB].span(), 0);
}

#[test]
fn test_allowances__none_is_unlimited() {
    let c = start();
    ok(c, ALICE, selector!("approve"), [BOB, MAX].span());
    fails(c, BOB, 'InsufficientBalance', selector!("transfer_from"), [ALICE, CAROL, 1001].span());
    ok(c, BOB, selector!("transfer_from"), [ALICE, CAROL, 10].span());
    shows(c, selector!("allowance"), [ALICE, BOB].span(), MAX - 10);
    shows(c, selector!("allowance"), [BOB, ALICE].span(), 0);
}

#[test]
fn test_fees__are_set_by_the_owner() {
    let c = start();
    only_for(c, OWNER, selector!("set_fee"), [1, 1, CAROL].span());
    fails(c, OWNER, 'InvalidConfig', selector!("set_fee"), [501, 1, CAROL].span());
    ok(c, OWNER, selector!("set_fee"), [500, 9, CAROL].span());
    emitted(c, selector!("FeeSet"), [500, 9, CAROL].span());
}

#[test]
fn test_fees__round_up_to_at_most_the_maximum() {
    fee_is(1, 1, 1, MAX, 1);
    fee_is(2, 10000, 3, MAX, 3);
    fee_is(3, 10001, 3, 5, 4);
    fee_is(4, MAX, 499, MAX, 920492529278106626);
    fee_is(5, MAX, 500, 7, 7);
}

#[test]
fn test_fees__apply_to_every_route() {
    let c = start();
    ok(c, OWNER, selector!("set_fee"), [100, 4, CAROL].span());
    ok(c, ALICE, selector!("transfer"), [ALICE, 100].span());
    holds(c, ALICE, 999);
    ok(c, ALICE, selector!("approve"), [CAROL, 101].span());
    ok(c, CAROL, selector!("transfer_from"), [ALICE, BOB, 101].span());
    holds(c, BOB, 99);
    shows(c, selector!("allowance"), [ALICE, CAROL].span(), 0);
    ok(c, ALICE, selector!("transfer"), [BOB, 600].span());
    holds(c, CAROL, 7);
    ok(c, OWNER, selector!("set_fee"), [100, 0, CAROL].span());
    ok(c, ALICE, selector!("transfer"), [BOB, 100].span());
    holds(c, CAROL, 7);
}

#[test]
fn test_fees__are_waived_for_the_collector() {
    let c = start();
    ok(c, OWNER, selector!("set_fee"), [500, MAX, CAROL].span());
    ok(c, ALICE, selector!("transfer"), [CAROL, 200].span());
    emitted(c, selector!("Transferred"), [ALICE, CAROL, 200, 0].span());
    ok(c, CAROL, selector!("transfer"), [BOB, 100].span());
    holds(c, BOB, 100);
}

#[test]
fn test_pause_transfers__stops_them() {
    let c = start();
    ok(c, ALICE, selector!("approve"), [BOB, 50].span());
    ok(c, PAUSER, selector!("pause"), [].span());
    fails(c, ALICE, 'Paused', selector!("transfer"), [BOB, 1].span());
    fails(c, BOB, 'Paused', selector!("transfer_from"), [ALICE, CAROL, 1].span());
    fails(c, ALICE, 'Paused', selector!("approve"), [BOB, 51].span());
    ok(c, ALICE, selector!("approve"), [BOB, 50].span());
    ok(c, ALICE, selector!("approve"), [BOB, 20].span());
    ok(c, OWNER, selector!("set_fee"), [1, 1, CAROL].span());
    ok(c, OWNER, selector!("unpause"), [].span());
    ok(c, BOB, selector!("transfer_from"), [ALICE, CAROL, 20].span());
}

#[test]
fn test_blocklist_transfers__stops_every_party() {
    let c = start();
    ok(c, ALICE, selector!("approve"), [BOB, 50].span());
    ban(c, ALICE, 1);
    fails(c, BOB, 'Blocked', selector!("transfer_from"), [ALICE, CAROL, 1].span());
    fails(c, ALICE, 'Blocked', selector!("transfer"), [CAROL, 1].span());
    fails(c, ALICE, 'Blocked', selector!("approve"), [BOB, 51].span());
    ok(c, ALICE, selector!("approve"), [BOB, 50].span());
    ok(c, ALICE, selector!("approve"), [BOB, 40].span());
    ban(c, ALICE, 0);
    ban(c, BOB, 1);
    fails(c, BOB, 'Blocked', selector!("transfer_from"), [ALICE, CAROL, 1].span());
    fails(c, ALICE, 'Blocked', selector!("approve"), [BOB, 41].span());
    ok(c, ALICE, selector!("approve"), [BOB, 40].span());
    ok(c, ALICE, selector!("approve"), [BOB, 30].span());
    ban(c, BOB, 0);
    ban(c, CAROL, 1);
    fails(c, BOB, 'Blocked', selector!("transfer_from"), [ALICE, CAROL, 1].span());
    fails(c, ALICE, 'Blocked', selector!("transfer"), [CAROL, 1].span());
    ok(c, ALICE, selector!("approve"), [BOB, 30].span());
    ok(c, ALICE, selector!("approve"), [BOB, 20].span());
    ban(c, CAROL, 0);
    ok(c, BOB, selector!("transfer_from"), [ALICE, CAROL, 20].span());
}

#[test]
fn test_blocklist_transfers__a_blocked_collector_gets_nothing() {
    let c = start();
    ban(c, OWNER, 1);
    ok(c, OWNER, selector!("set_fee"), [500, MAX, CAROL].span());
    ban(c, CAROL, 1);
    fails(c, OWNER, 'Blocked', selector!("set_fee"), [1, 1, CAROL].span());
    ok(c, ALICE, selector!("transfer"), [BOB, 100].span());
    holds(c, BOB, 100);
    holds(c, CAROL, 0);
}
