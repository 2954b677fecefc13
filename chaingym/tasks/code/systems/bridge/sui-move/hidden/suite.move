#[test_only]
module hidden::suite;

use bridge::bridge::{Self as it, Bridge};
use hidden::harness::{Self, emitted, finish, with};
use sui::test_scenario::{Self, Scenario};

use fun harness::by as Scenario.by;

const DEPLOYER: address = @0xa1;
const OWNER: address = @0xa2;
const ANN: address = @0xa3;
const BEN: address = @0xa4;
const CAT: address = @0xa5;
const ALICE: address = @0xa6;
const BOB: address = @0xa7;
const EVE: address = @0xa8;
const REMOTE: address = @0xa9;
const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;
const HERE: u32 = 7;
const EAST: u32 = 0;
const WEST: u32 = 0xFFFF_FFFF;

fun fresh(): (Scenario, Bridge) {
    let mut s = test_scenario::begin(DEPLOYER);
    it::create(s.ctx());
    let t = harness::shared(&mut s);
    (s, t)
}

/// Two of Ann, Ben and Cat attest, two domains are open, and the whole supply of 1000 is Alice's.
fun start(): (Scenario, Bridge) {
    let (mut s, mut t) = fresh();
    t.initialize(OWNER, HERE, vector[ANN, BEN, CAT], 2, ALICE, 1000, s.by(DEPLOYER));
    t.set_domain(EAST, 100, 500, s.by(OWNER));
    t.set_domain(WEST, 2000, 500, s.by(OWNER));
    (s, t)
}

/// Ann and Ben attest a message to Bob.
fun vouch(t: &mut Bridge, s: &mut Scenario, source: u32, nonce: u64, amount: u64) {
    t.attest(source, HERE, nonce, BOB, amount, s.by(ANN));
    t.attest(source, HERE, nonce, BOB, amount, s.by(BEN));
}

fun arrive(t: &mut Bridge, s: &mut Scenario, source: u32, nonce: u64, amount: u64) {
    vouch(t, s, source, nonce, amount);
    t.deliver(source, nonce, BOB, amount, s.by(EVE));
}

fun crowd(size: u64): vector<address> { vector::tabulate!(size, |i| sui::address::from_u256(0x100 + (i as u256))) }

#[test]
fun test_initialization__sets_the_state() {
    let (mut s, mut t) = fresh();
    t.initialize(OWNER, HERE, vector[ANN], 1, BOB, 1, s.by(OWNER)); // fails: Unauthorized
    t.initialize(OWNER, HERE, vector[], 0, BOB, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, HERE, vector[ANN], 0, BOB, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, HERE, vector[ANN], 2, BOB, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, HERE, vector[ANN, BEN, ANN], 1, BOB, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, HERE, crowd(11), 1, BOB, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, 0, crowd(10), 10, BOB, 7, s.by(DEPLOYER));
    emitted<it::Initialized>(with(OWNER));
    assert!(t.is_attester(@0x100) && t.is_attester(@0x109) && !t.is_attester(OWNER) && t.threshold() == 10);
    assert!(t.total_supply() == 7 && t.balance_of(BOB) == 7 && t.balance_of(OWNER) == 0 && t.held(BOB) == 0);
    assert!(t.limit(1) == 0 && t.ceiling(1) == 0 && t.next_nonce(1) == 0 && !t.is_delivered(1, 0));
    assert!(!t.is_paused() && !t.is_blocked(BOB));
    t.initialize(OWNER, HERE, vector[ANN], 1, BOB, 1, s.by(DEPLOYER)); // fails: AlreadyInitialized
    finish(s, t)
}

#[test]
fun test_attester_set__stays_valid() {
    let (mut s, mut t) = start();
    t.add_attester(EVE, s.by(DEPLOYER)); // fails: Unauthorized
    t.add_attester(EVE, s.by(ANN)); // fails: Unauthorized
    t.remove_attester(ANN, s.by(DEPLOYER)); // fails: Unauthorized
    t.remove_attester(ANN, s.by(ANN)); // fails: Unauthorized
    t.set_threshold(1, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_threshold(1, s.by(ANN)); // fails: Unauthorized
    t.add_attester(CAT, s.by(OWNER)); // fails: InvalidConfig
    t.remove_attester(EVE, s.by(OWNER)); // fails: InvalidConfig
    t.set_threshold(0, s.by(OWNER)); // fails: InvalidConfig
    t.set_threshold(4, s.by(OWNER)); // fails: InvalidConfig
    t.remove_attester(ANN, s.by(OWNER));
    emitted<it::AttesterSet>(with(ANN).and(false));
    assert!(!t.is_attester(ANN) && t.is_attester(BEN) && t.is_attester(CAT));
    t.remove_attester(BEN, s.by(OWNER)); // fails: InvalidConfig
    t.set_threshold(3, s.by(OWNER)); // fails: InvalidConfig
    t.add_attester(EVE, s.by(OWNER));
    emitted<it::AttesterSet>(with(EVE).and(true));
    t.set_threshold(3, s.by(OWNER));
    emitted<it::ThresholdSet>(with(3u64));
    assert!(t.is_attester(EVE) && t.threshold() == 3);
    t.set_threshold(3, s.by(OWNER));
    crowd(7).do!(|account| t.add_attester(account, s.by(OWNER)));
    t.add_attester(ANN, s.by(OWNER)); // fails: InvalidConfig
    finish(s, t)
}

#[test]
fun test_attester_set__changes_during_a_pause_and_a_block() {
    let (mut s, mut t) = start();
    t.set_paused(true, s.by(OWNER));
    t.set_blocked(OWNER, true, s.by(OWNER));
    t.add_attester(OWNER, s.by(OWNER));
    t.set_threshold(1, s.by(OWNER));
    t.remove_attester(OWNER, s.by(OWNER));
    finish(s, t)
}

#[test]
fun test_domains__are_set_by_the_owner() {
    let (mut s, mut t) = start();
    t.set_domain(3, 1, 1, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_domain(3, 1, 1, s.by(ANN)); // fails: Unauthorized
    t.set_domain(HERE, 1, 1, s.by(OWNER)); // fails: InvalidDomain
    t.set_domain(HERE, 0, 0, s.by(OWNER)); // fails: InvalidDomain
    t.set_domain(EAST, 0, MAX, s.by(OWNER));
    emitted<it::DomainSet>(with(EAST).and(0u64).and(MAX));
    assert!(t.limit(EAST) == 0 && t.ceiling(EAST) == MAX && t.limit(WEST) == 2000 && t.ceiling(WEST) == 500);
    finish(s, t)
}

#[test]
fun test_burning__takes_the_callers_tokens() {
    let (mut s, mut t) = start();
    t.dispatch(WEST, REMOTE, 1001, s.by(ALICE)); // fails: InsufficientBalance
    t.dispatch(WEST, REMOTE, 1, s.by(BOB)); // fails: InsufficientBalance
    t.dispatch(WEST, REMOTE, 400, s.by(ALICE));
    emitted<it::Dispatched>(with(WEST).and(0u64).and(ALICE).and(REMOTE).and(400u64));
    assert!(t.balance_of(ALICE) == 600 && t.total_supply() == 600 && t.balance_of(REMOTE) == 0);
    t.dispatch(WEST, REMOTE, 600, s.by(ALICE));
    assert!(t.total_supply() == 0);
    finish(s, t)
}

#[test]
fun test_nonces__count_for_each_destination() {
    let (mut s, mut t) = start();
    assert!(t.dispatch(EAST, REMOTE, 1, s.by(ALICE)) == 0);
    assert!(t.dispatch(EAST, REMOTE, 1, s.by(ALICE)) == 1);
    assert!(t.dispatch(WEST, REMOTE, 1, s.by(ALICE)) == 0);
    t.set_domain(EAST, 0, 0, s.by(OWNER));
    assert!(t.next_nonce(EAST) == 2 && t.next_nonce(WEST) == 1);
    t.set_domain(EAST, 5, 0, s.by(OWNER));
    assert!(t.dispatch(EAST, REMOTE, 1, s.by(ALICE)) == 2);
    emitted<it::Dispatched>(with(EAST).and(2u64).and(ALICE).and(REMOTE).and(1u64));
    finish(s, t)
}

#[test]
fun test_outbound_limits__are_for_each_message() {
    let (mut s, mut t) = start();
    t.dispatch(3, REMOTE, 1, s.by(ALICE)); // fails: InvalidDomain
    t.dispatch(HERE, REMOTE, 1, s.by(ALICE)); // fails: InvalidDomain
    t.dispatch(EAST, @0x0, 1, s.by(ALICE)); // fails: InvalidRecipient
    t.dispatch(EAST, REMOTE, 0, s.by(ALICE)); // fails: ZeroAmount
    t.dispatch(EAST, REMOTE, 101, s.by(ALICE)); // fails: LimitExceeded
    t.dispatch(EAST, REMOTE, 100, s.by(ALICE));
    t.dispatch(EAST, sui::address::from_u256(1 << 255), 100, s.by(ALICE));
    t.set_domain(EAST, 0, 500, s.by(OWNER));
    t.dispatch(EAST, REMOTE, 1, s.by(ALICE)); // fails: InvalidDomain
    finish(s, t)
}

#[test]
fun test_attestation__is_for_one_version_at_a_time() {
    let (mut s, mut t) = start();
    assert!(t.attestations(EAST, 5, BOB, 10) == 0 && t.attestations(3, 0, BOB, 0) == 0);
    t.attest(EAST, HERE, 5, BOB, 10, s.by(OWNER)); // fails: Unauthorized
    t.attest(EAST, HERE, 5, BOB, 10, s.by(BOB)); // fails: Unauthorized
    t.attest(EAST, WEST, 5, BOB, 10, s.by(ANN)); // fails: WrongDestination
    t.attest(3, HERE, 5, BOB, 10, s.by(ANN)); // fails: InvalidDomain
    t.attest(EAST, HERE, 5, BOB, 0, s.by(ANN)); // fails: ZeroAmount
    t.attest(EAST, HERE, 5, BOB, 10, s.by(ANN));
    emitted<it::Attested>(with(EAST).and(5u64).and(ANN));
    t.attest(EAST, HERE, 5, BOB, 10, s.by(ANN)); // fails: AlreadyAttested
    t.attest(WEST, HERE, 5, BOB, 10, s.by(ANN));
    t.attest(EAST, HERE, 6, BOB, 10, s.by(ANN));
    t.attest(EAST, HERE, 5, BOB, 10, s.by(BEN));
    assert!(t.attestations(EAST, 5, BOB, 10) == 2 && t.balance_of(BOB) == 0);
    t.attest(EAST, HERE, 5, BOB, MAX, s.by(ANN));
    t.attest(EAST, HERE, 5, EVE, 10, s.by(BEN));
    assert!(t.attestations(EAST, 5, BOB, 10) == 0 && t.attestations(EAST, 5, BOB, MAX) == 1);
    t.attest(EAST, HERE, 5, BOB, 10, s.by(ANN));
    assert!(t.attestations(EAST, 5, BOB, 10) == 1 && t.attestations(EAST, 5, BOB, MAX) == 0);
    finish(s, t)
}

#[test]
fun test_quorum__is_for_exactly_the_message() {
    let (mut s, mut t) = start();
    t.deliver(EAST, 5, BOB, 10, s.by(EVE)); // fails: BelowThreshold
    t.attest(EAST, HERE, 5, BOB, 10, s.by(ANN));
    t.attest(EAST, HERE, 5, BOB, 11, s.by(BEN));
    t.deliver(EAST, 5, BOB, 10, s.by(CAT)); // fails: BelowThreshold
    t.attest(EAST, HERE, 5, BOB, 10, s.by(CAT));
    t.deliver(EAST, 5, BOB, 11, s.by(EVE)); // fails: BelowThreshold
    t.deliver(EAST, 5, EVE, 10, s.by(EVE)); // fails: BelowThreshold
    t.deliver(EAST, 6, BOB, 10, s.by(EVE)); // fails: BelowThreshold
    t.deliver(WEST, 5, BOB, 10, s.by(EVE)); // fails: BelowThreshold
    t.deliver(EAST, 5, BOB, 10, s.by(EVE));
    emitted<it::Delivered>(with(EAST).and(5u64).and(BOB).and(10u64));
    assert!(t.balance_of(BOB) == 10 && t.balance_of(EVE) == 0 && t.total_supply() == 1010 && t.held(BOB) == 0);
    finish(s, t)
}

#[test]
fun test_rotation__decides_who_counts() {
    let (mut s, mut t) = start();
    vouch(&mut t, &mut s, EAST, 0, 10);
    vouch(&mut t, &mut s, EAST, 1, 10);
    t.remove_attester(ANN, s.by(OWNER));
    assert!(t.attestations(EAST, 0, BOB, 10) == 1);
    t.deliver(EAST, 0, BOB, 10, s.by(EVE)); // fails: BelowThreshold
    t.attest(EAST, HERE, 2, BOB, 10, s.by(ANN)); // fails: Unauthorized
    t.add_attester(EVE, s.by(OWNER));
    assert!(t.attestations(EAST, 0, BOB, 10) == 1);
    t.add_attester(ANN, s.by(OWNER));
    t.attest(EAST, HERE, 0, BOB, 10, s.by(ANN)); // fails: AlreadyAttested
    t.deliver(EAST, 0, BOB, 10, s.by(EVE));
    t.set_threshold(3, s.by(OWNER));
    t.deliver(EAST, 1, BOB, 10, s.by(EVE)); // fails: BelowThreshold
    t.attest(EAST, HERE, 2, BOB, 10, s.by(EVE));
    t.set_threshold(1, s.by(OWNER));
    t.deliver(EAST, 2, BOB, 10, s.by(EVE));
    finish(s, t)
}

#[test]
fun test_rotation__keeps_the_other_attesters() {
    let (mut s, mut t) = start();
    vouch(&mut t, &mut s, EAST, 0, 10);
    t.remove_attester(CAT, s.by(OWNER));
    t.deliver(EAST, 0, BOB, 10, s.by(EVE));
    finish(s, t)
}

#[test]
fun test_replay__each_nonce_is_delivered_once() {
    let (mut s, mut t) = start();
    vouch(&mut t, &mut s, EAST, MAX, 10);
    t.attest(EAST, HERE, MAX, BOB, 11, s.by(CAT));
    t.deliver(EAST, MAX, BOB, 10, s.by(EVE));
    assert!(t.is_delivered(EAST, MAX) && !t.is_delivered(EAST, 0) && !t.is_delivered(WEST, MAX));
    t.deliver(EAST, MAX, BOB, 10, s.by(EVE)); // fails: AlreadyDelivered
    t.attest(EAST, HERE, MAX, BOB, 11, s.by(ANN)); // fails: AlreadyDelivered
    arrive(&mut t, &mut s, EAST, 0, 10);
    arrive(&mut t, &mut s, WEST, MAX, 10);
    t.set_domain(EAST, 0, 0, s.by(OWNER));
    t.set_domain(EAST, 100, 500, s.by(OWNER));
    t.attest(EAST, HERE, 0, BOB, 10, s.by(CAT)); // fails: AlreadyDelivered
    assert!(t.balance_of(BOB) == 30 && t.next_nonce(EAST) == 0);
    finish(s, t)
}

#[test]
fun test_inbound_limits__are_the_present_ones() {
    let (mut s, mut t) = start();
    vouch(&mut t, &mut s, EAST, 0, 101);
    vouch(&mut t, &mut s, EAST, 1, 100);
    t.deliver(EAST, 0, BOB, 101, s.by(EVE)); // fails: LimitExceeded
    t.set_domain(EAST, 99, 500, s.by(OWNER));
    t.deliver(EAST, 1, BOB, 100, s.by(EVE)); // fails: LimitExceeded
    t.set_domain(EAST, 0, 500, s.by(OWNER));
    t.deliver(EAST, 1, BOB, 100, s.by(EVE)); // fails: InvalidDomain
    t.attest(EAST, HERE, 2, BOB, 1, s.by(ANN)); // fails: InvalidDomain
    t.set_domain(EAST, 101, 500, s.by(OWNER));
    t.deliver(EAST, 0, BOB, 101, s.by(EVE));
    t.deliver(EAST, 1, BOB, 100, s.by(EVE));
    finish(s, t)
}

#[test]
fun test_exposure__is_what_was_burned_plus_the_ceiling() {
    let (mut s, mut t) = start();
    t.dispatch(WEST, REMOTE, 300, s.by(ALICE));
    t.dispatch(EAST, REMOTE, 100, s.by(ALICE));
    vouch(&mut t, &mut s, WEST, 0, 801);
    t.deliver(WEST, 0, BOB, 801, s.by(EVE)); // fails: CeilingExceeded
    arrive(&mut t, &mut s, WEST, 1, 700);
    arrive(&mut t, &mut s, WEST, 2, 100);
    arrive(&mut t, &mut s, EAST, 0, 100);
    vouch(&mut t, &mut s, WEST, 3, 1);
    t.deliver(WEST, 3, BOB, 1, s.by(EVE)); // fails: CeilingExceeded
    t.set_domain(WEST, 0, 0, s.by(OWNER));
    t.set_domain(WEST, 2000, 400, s.by(OWNER));
    t.dispatch(WEST, REMOTE, 100, s.by(BOB));
    t.deliver(WEST, 3, BOB, 1, s.by(EVE)); // fails: CeilingExceeded
    t.dispatch(WEST, REMOTE, 1, s.by(BOB));
    t.deliver(WEST, 3, BOB, 1, s.by(EVE));
    finish(s, t)
}

#[test]
fun test_exposure__takes_the_largest_ceiling() {
    let (mut s, mut t) = start();
    t.set_domain(WEST, MAX, MAX, s.by(OWNER));
    t.dispatch(WEST, REMOTE, 1000, s.by(ALICE));
    arrive(&mut t, &mut s, WEST, 0, MAX);
    assert!(t.total_supply() == MAX);
    finish(s, t)
}

#[test]
fun test_switches__are_the_owners() {
    let (mut s, mut t) = start();
    t.set_paused(true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_paused(true, s.by(ANN)); // fails: Unauthorized
    t.set_blocked(BOB, true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_blocked(BOB, true, s.by(ANN)); // fails: Unauthorized
    t.set_blocked(OWNER, true, s.by(OWNER));
    t.set_paused(true, s.by(OWNER));
    t.set_paused(true, s.by(OWNER));
    emitted<it::PauseSet>(with(true));
    t.set_blocked(BOB, true, s.by(OWNER));
    t.set_blocked(BOB, true, s.by(OWNER));
    emitted<it::BlockSet>(with(BOB).and(true));
    t.set_domain(3, 1, 1, s.by(OWNER));
    assert!(t.is_paused() && t.is_blocked(BOB) && !t.is_blocked(EVE));
    t.set_paused(false, s.by(ANN)); // fails: Unauthorized
    t.set_paused(false, s.by(OWNER));
    emitted<it::PauseSet>(with(false));
    t.set_blocked(BOB, false, s.by(OWNER));
    t.set_blocked(BOB, false, s.by(OWNER));
    emitted<it::BlockSet>(with(BOB).and(false));
    assert!(!t.is_paused() && !t.is_blocked(BOB));
    finish(s, t)
}

#[test]
fun test_outbound_controls__stop_a_dispatch() {
    let (mut s, mut t) = start();
    t.set_paused(true, s.by(OWNER));
    t.dispatch(EAST, REMOTE, 1, s.by(ALICE)); // fails: Paused
    t.set_paused(false, s.by(OWNER));
    t.set_blocked(ALICE, true, s.by(OWNER));
    t.dispatch(EAST, REMOTE, 1, s.by(ALICE)); // fails: Blocked
    t.set_blocked(ALICE, false, s.by(OWNER));
    t.set_blocked(REMOTE, true, s.by(OWNER));
    t.dispatch(EAST, REMOTE, 1, s.by(ALICE));
    finish(s, t)
}

#[test]
fun test_inbound_controls__stop_deliveries_only() {
    let (mut s, mut t) = start();
    t.set_paused(true, s.by(OWNER));
    t.set_blocked(ANN, true, s.by(OWNER));
    vouch(&mut t, &mut s, EAST, 0, 10);
    t.deliver(EAST, 0, BOB, 10, s.by(EVE)); // fails: Paused
    t.set_paused(false, s.by(OWNER));
    t.deliver(EAST, 0, BOB, 10, s.by(ANN)); // fails: Blocked
    t.deliver(EAST, 0, BOB, 10, s.by(EVE));
    finish(s, t)
}

#[test]
fun test_escrow__holds_until_released() {
    let (mut s, mut t) = start();
    t.release(s.by(BOB)); // fails: NothingHeld
    arrive(&mut t, &mut s, WEST, 0, 5);
    t.set_blocked(BOB, true, s.by(OWNER));
    arrive(&mut t, &mut s, WEST, 1, 400);
    emitted<it::Delivered>(with(WEST).and(1u64).and(BOB).and(400u64));
    arrive(&mut t, &mut s, WEST, 2, 95);
    assert!(t.held(BOB) == 495 && t.balance_of(BOB) == 5 && t.total_supply() == 1500 && t.is_delivered(WEST, 1));
    vouch(&mut t, &mut s, WEST, 3, 1);
    t.deliver(WEST, 3, BOB, 1, s.by(EVE)); // fails: CeilingExceeded
    t.release(s.by(BOB)); // fails: Blocked
    t.set_blocked(BOB, false, s.by(OWNER));
    assert!(t.held(BOB) == 495);
    t.set_paused(true, s.by(OWNER));
    t.release(s.by(BOB)); // fails: Paused
    t.set_paused(false, s.by(OWNER));
    t.release(s.by(BOB));
    emitted<it::Released>(with(BOB).and(495u64));
    assert!(t.held(BOB) == 0 && t.balance_of(BOB) == 500 && t.total_supply() == 1500);
    t.release(s.by(BOB)); // fails: NothingHeld
    finish(s, t)
}
