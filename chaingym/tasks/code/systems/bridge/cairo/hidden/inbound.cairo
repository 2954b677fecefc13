use super::base::{FAR, HERE, OWNER, PAYEE, USER, arrive, books, start, vouch};
use super::harness::{ALICE, BOB, CAROL, DEPLOYER, MAX, emitted, fails, ok, shows};

#[test]
fn test_attestation__is_checked() {
    let c = start();
    fails(c, OWNER, 'Unauthorized', selector!("attest"), [9, HERE, 0, PAYEE, 5].span());
    fails(c, ALICE, 'WrongDestination', selector!("attest"), [9, 0, 0, PAYEE, 5].span());
    fails(c, ALICE, 'InvalidDomain', selector!("attest"), [3, HERE, 0, PAYEE, 5].span());
    fails(c, ALICE, 'InvalidDomain', selector!("attest"), [HERE, HERE, 0, PAYEE, 5].span());
    fails(c, ALICE, 'ZeroAmount', selector!("attest"), [9, HERE, 0, PAYEE, 0].span());
    ok(c, ALICE, selector!("attest"), [9, HERE, 4, PAYEE, MAX].span());
    emitted(c, selector!("Attested"), [9, 4, ALICE].span());
    fails(c, ALICE, 'AlreadyAttested', selector!("attest"), [9, HERE, 4, PAYEE, MAX].span());
    shows(c, selector!("attestations"), [9, 4, PAYEE, MAX].span(), 1);
    shows(c, selector!("attestations"), [9, 5, PAYEE, 0].span(), 0);
}

#[test]
fn test_attestation__another_withdraws_the_earlier() {
    let c = start();
    vouch(c, 9, 0, 5);
    ok(c, BOB, selector!("attest"), [9, HERE, 0, PAYEE, 6].span());
    shows(c, selector!("attestations"), [9, 0, PAYEE, 5].span(), 1);
    shows(c, selector!("attestations"), [9, 0, PAYEE, 6].span(), 1);
    fails(c, USER, 'BelowThreshold', selector!("deliver"), [9, 0, PAYEE, 5].span());
    ok(c, BOB, selector!("attest"), [9, HERE, 0, USER, 6].span());
    ok(c, BOB, selector!("attest"), [9, HERE, 0, PAYEE, 5].span());
    ok(c, USER, selector!("deliver"), [9, 0, PAYEE, 5].span());
}

#[test]
fn test_quorum__is_for_exactly_the_message() {
    let c = start();
    ok(c, ALICE, selector!("attest"), [9, HERE, 1, PAYEE, 50].span());
    ok(c, BOB, selector!("attest"), [9, HERE, 1, USER, 50].span());
    ok(c, BOB, selector!("attest"), [0, HERE, 1, PAYEE, 50].span());
    ok(c, BOB, selector!("attest"), [9, HERE, 2, PAYEE, 50].span());
    fails(c, BOB, 'BelowThreshold', selector!("deliver"), [9, 1, PAYEE, 50].span());
    ok(c, CAROL, selector!("attest"), [9, HERE, 1, PAYEE, 50].span());
    books(c, 1000, 0, 0);
    fails(c, USER, 'BelowThreshold', selector!("deliver"), [9, 1, PAYEE, 49].span());
    fails(c, USER, 'BelowThreshold', selector!("deliver"), [9, 1, USER, 50].span());
    ok(c, DEPLOYER, selector!("deliver"), [9, 1, PAYEE, 50].span());
    emitted(c, selector!("Delivered"), [9, 1, PAYEE, 50].span());
    books(c, 1050, 50, 0);
}

#[test]
fn test_rotation__decides_which_attestations_count() {
    let c = start();
    vouch(c, 9, 0, 5);
    ok(c, OWNER, selector!("remove_attester"), [ALICE].span());
    shows(c, selector!("attestations"), [9, 0, PAYEE, 5].span(), 1);
    fails(c, USER, 'BelowThreshold', selector!("deliver"), [9, 0, PAYEE, 5].span());
    fails(c, ALICE, 'Unauthorized', selector!("attest"), [9, HERE, 1, PAYEE, 5].span());
    ok(c, OWNER, selector!("add_attester"), [ALICE].span());
    ok(c, OWNER, selector!("set_threshold"), [3].span());
    shows(c, selector!("attestations"), [9, 0, PAYEE, 5].span(), 2);
    fails(c, USER, 'BelowThreshold', selector!("deliver"), [9, 0, PAYEE, 5].span());
    ok(c, CAROL, selector!("attest"), [9, HERE, 0, PAYEE, 5].span());
    ok(c, USER, selector!("deliver"), [9, 0, PAYEE, 5].span());
}

#[test]
fn test_rotation__keeps_the_other_attesters() {
    let c = start();
    vouch(c, 9, 0, 5);
    ok(c, OWNER, selector!("remove_attester"), [CAROL].span());
    ok(c, USER, selector!("deliver"), [9, 0, PAYEE, 5].span());
}

#[test]
fn test_replay__is_refused() {
    let c = start();
    arrive(c, 9, 0, 5);
    shows(c, selector!("is_delivered"), [9, 0].span(), 1);
    shows(c, selector!("is_delivered"), [0, 0].span(), 0);
    shows(c, selector!("is_delivered"), [9, 1].span(), 0);
    fails(c, USER, 'AlreadyDelivered', selector!("deliver"), [9, 0, PAYEE, 5].span());
    fails(c, ALICE, 'AlreadyDelivered', selector!("attest"), [9, HERE, 0, PAYEE, 6].span());
    ok(c, OWNER, selector!("set_domain"), [9, 0, 0].span());
    ok(c, OWNER, selector!("set_domain"), [9, 400, 500].span());
    fails(c, USER, 'AlreadyDelivered', selector!("deliver"), [9, 0, PAYEE, 5].span());
}

#[test]
fn test_replay__leaves_other_nonces_in_any_order() {
    let c = start();
    arrive(c, 9, MAX, 5);
    arrive(c, 9, 0x100000000, 5);
    arrive(c, 9, 0, 5);
    arrive(c, 0, 0, 5);
    arrive(c, 0, 9, 5);
    books(c, 1025, 25, 0);
    shows(c, selector!("next_nonce"), [9].span(), 0);
}

#[test]
fn test_inbound_limits__are_those_at_delivery() {
    let c = start();
    vouch(c, 9, 0, 401);
    fails(c, USER, 'LimitExceeded', selector!("deliver"), [9, 0, PAYEE, 401].span());
    ok(c, OWNER, selector!("set_domain"), [9, 0, 500].span());
    fails(c, USER, 'InvalidDomain', selector!("deliver"), [9, 0, PAYEE, 401].span());
    fails(c, USER, 'ZeroAmount', selector!("deliver"), [0, 0, PAYEE, 0].span());
    fails(c, CAROL, 'InvalidDomain', selector!("attest"), [9, HERE, 0, PAYEE, 401].span());
    ok(c, OWNER, selector!("set_domain"), [9, 401, 500].span());
    ok(c, USER, selector!("deliver"), [9, 0, PAYEE, 401].span());
}

#[test]
fn test_exposure__is_bounded_for_each_domain() {
    let c = start();
    arrive(c, 9, 0, 400);
    vouch(c, 9, 1, 101);
    ok(c, USER, selector!("dispatch"), [0, 0, FAR, 50].span());
    ok(c, OWNER, selector!("set_domain"), [9, 0, 0].span());
    ok(c, OWNER, selector!("set_domain"), [9, 400, 500].span());
    fails(c, USER, 'CeilingExceeded', selector!("deliver"), [9, 1, PAYEE, 101].span());
    ok(c, USER, selector!("dispatch"), [9, 0, FAR, 1].span());
    ok(c, USER, selector!("deliver"), [9, 1, PAYEE, 101].span());
    ok(c, OWNER, selector!("set_domain"), [9, 400, 10].span());
    vouch(c, 9, 2, 1);
    fails(c, USER, 'CeilingExceeded', selector!("deliver"), [9, 2, PAYEE, 1].span());
}

#[test]
fn test_exposure__lets_what_was_burned_come_back() {
    let c = start();
    ok(c, OWNER, selector!("set_domain"), [9, 400, 0].span());
    ok(c, USER, selector!("dispatch"), [9, 0, FAR, 300].span());
    arrive(c, 9, 0, 300);
    ok(c, OWNER, selector!("set_domain"), [9, MAX, MAX].span());
    arrive(c, 9, 1, 0x8000000000000000);
}

#[test]
fn test_inbound_controls__stop_deliveries_only() {
    let c = start();
    ok(c, OWNER, selector!("set_paused"), [1].span());
    ok(c, OWNER, selector!("set_blocked"), [ALICE, 1].span());
    vouch(c, 9, 0, 5);
    fails(c, USER, 'Paused', selector!("deliver"), [9, 0, PAYEE, 5].span());
    ok(c, OWNER, selector!("set_paused"), [0].span());
    fails(c, ALICE, 'Blocked', selector!("deliver"), [9, 0, PAYEE, 5].span());
    ok(c, USER, selector!("deliver"), [9, 0, PAYEE, 5].span());
}

#[test]
fn test_escrow__holds_and_releases() {
    let c = start();
    arrive(c, 9, 0, 1);
    fails(c, PAYEE, 'NothingHeld', selector!("release"), [].span());
    ok(c, OWNER, selector!("set_blocked"), [PAYEE, 1].span());
    vouch(c, 9, 1, 400);
    ok(c, USER, selector!("deliver"), [9, 1, PAYEE, 400].span());
    emitted(c, selector!("Delivered"), [9, 1, PAYEE, 400].span());
    arrive(c, 9, 2, 99);
    books(c, 1500, 1, 499);
    fails(c, USER, 'AlreadyDelivered', selector!("deliver"), [9, 2, PAYEE, 99].span());
    vouch(c, 9, 3, 1);
    fails(c, USER, 'CeilingExceeded', selector!("deliver"), [9, 3, PAYEE, 1].span());
    fails(c, PAYEE, 'Blocked', selector!("release"), [].span());
    ok(c, OWNER, selector!("set_blocked"), [PAYEE, 0].span());
    ok(c, OWNER, selector!("set_paused"), [1].span());
    fails(c, PAYEE, 'Paused', selector!("release"), [].span());
    ok(c, OWNER, selector!("set_paused"), [0].span());
    books(c, 1500, 1, 499);
    ok(c, PAYEE, selector!("release"), [].span());
    emitted(c, selector!("Released"), [PAYEE, 499].span());
    books(c, 1500, 500, 0);
    fails(c, PAYEE, 'NothingHeld', selector!("release"), [].span());
}
