#[test_only]
module hidden::suite;

use treasury::treasury::{Self as it, Treasury};
use hidden::harness::{Self, emitted, finish, with};
use sui::clock::{Self, Clock};
use sui::test_scenario::{Self, Scenario};

use fun harness::by as Scenario.by;

const DEPLOYER: address = @0xa1;
const GUARDIAN: address = @0xa2;
const ANN: address = @0xa3;
const BEN: address = @0xa4;
const CAT: address = @0xa5;
const DAN: address = @0xa6;
const EVE: address = @0xa7;
const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;
const PAY: u8 = 0;
const GRANT: u8 = 1;
const ADD: u8 = 2;
const REMOVE: u8 = 3;
const THRESHOLD: u8 = 4;
const DELAY: u64 = 100;
const DAY: u64 = 86_400;
const WEEK: u64 = 604_800;

/// The clock is a thousand seconds into a day, and late in that second.
fun fresh(): (Scenario, Treasury, Clock) {
    let mut s = test_scenario::begin(DEPLOYER);
    it::create(s.ctx());
    let t = harness::shared(&mut s);
    let mut c = clock::create_for_testing(s.ctx());
    c.set_for_testing((20_000 * DAY + 1000) * 1000 + 900);
    (s, t, c)
}

/// Two of Ann, Ben and Cat.
fun start_with(daily_limit: u64, funds: u64): (Scenario, Treasury, Clock) {
    let (mut s, mut t, c) = fresh();
    t.initialize(vector[ANN, BEN, CAT], 2, GUARDIAN, DELAY, daily_limit, funds, s.by(DEPLOYER));
    (s, t, c)
}

fun start(): (Scenario, Treasury, Clock) { start_with(50, 1000) }

fun done(s: Scenario, t: Treasury, c: Clock) {
    c.destroy_for_testing();
    finish(s, t)
}

fun wait(c: &mut Clock, seconds: u64) { c.increment_for_testing(seconds * 1000) }

/// A proposal that Ann and Ben have approved, and whose delay has passed.
fun ready(t: &mut Treasury, s: &mut Scenario, c: &mut Clock, kind: u8, account: address, amount: u64, duration: u64): u64 {
    let id = t.propose(kind, account, amount, duration, c, s.by(ANN));
    t.approve(id, c, s.by(ANN));
    t.approve(id, c, s.by(BEN));
    wait(c, DELAY);
    id
}

fun enact(t: &mut Treasury, s: &mut Scenario, c: &mut Clock, kind: u8, account: address, amount: u64, duration: u64): u64 {
    let id = ready(t, s, c, kind, account, amount, duration);
    t.execute(id, c, s.by(EVE));
    id
}

fun crowd(size: u64): vector<address> {
    let mut accounts = vector[ANN, BEN];
    (size - 2).do!(|i| accounts.push_back(sui::address::from_u256(0x100 + (i as u256))));
    accounts
}

#[test]
fun test_initialization__sets_the_state() {
    let (mut s, mut t, c) = fresh();
    t.initialize(vector[ANN], 1, GUARDIAN, 1, 1, 1, s.by(ANN)); // fails: Unauthorized
    t.initialize(vector[], 0, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(vector[ANN], 0, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(vector[ANN], 2, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(vector[ANN, BEN, ANN], 1, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(crowd(11), 1, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(crowd(10), 10, GUARDIAN, 0, 0, 7, s.by(DEPLOYER));
    emitted<it::Initialized>(with(GUARDIAN));
    assert!(t.is_signer(ANN) && t.is_signer(@0x107) && !t.is_signer(DEPLOYER) && !t.is_signer(GUARDIAN));
    assert!(t.threshold() == 10 && t.funds() == 7 && t.reserved() == 0 && t.balance_of(ANN) == 0);
    assert!(!t.is_paused() && !t.is_blocked(ANN));
    t.initialize(vector[DAN], 1, GUARDIAN, 1, 1, 1, s.by(DEPLOYER)); // fails: AlreadyInitialized
    done(s, t, c)
}

#[test]
fun test_proposals__are_valid_and_numbered() {
    let (mut s, mut t, mut c) = start();
    t.propose(PAY, DAN, 1, 0, &c, s.by(DEPLOYER)); // fails: Unauthorized
    t.propose(PAY, DAN, 1, 0, &c, s.by(GUARDIAN)); // fails: Unauthorized
    t.propose(5, DAN, 1, 1, &c, s.by(ANN)); // fails: InvalidProposal
    t.propose(PAY, DAN, 0, 1, &c, s.by(ANN)); // fails: InvalidProposal
    t.propose(GRANT, DAN, 0, 1, &c, s.by(ANN)); // fails: InvalidProposal
    t.propose(GRANT, DAN, 1, 0, &c, s.by(ANN)); // fails: InvalidProposal
    assert!(t.propose(PAY, DAN, MAX, 0, &c, s.by(ANN)) == 0);
    assert!(t.propose(ADD, ANN, 0, 0, &c, s.by(BEN)) == 1);
    emitted<it::Proposed>(with(1u64).and(BEN));
    assert!(t.propose(REMOVE, DAN, 0, 0, &c, s.by(ANN)) == 2);
    assert!(t.propose(THRESHOLD, DAN, 0, 0, &c, s.by(ANN)) == 3);
    assert!(t.propose(GRANT, DAN, MAX, MAX, &c, s.by(CAT)) == 4 && t.funds() == 1000 && t.reserved() == 0);
    done(s, t, c)
}

#[test]
fun test_approvals__are_given_once_and_revoked() {
    let (mut s, mut t, mut c) = start();
    assert!(t.approvals(0) == 0);
    t.approve(0, &c, s.by(ANN)); // fails: UnknownProposal
    t.revoke(0, &c, s.by(ANN)); // fails: UnknownProposal
    t.execute(0, &c, s.by(ANN)); // fails: UnknownProposal
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    assert!(t.approvals(0) == 0);
    t.approve(1, &c, s.by(GUARDIAN)); // fails: Unauthorized
    t.approve(1, &c, s.by(ANN));
    emitted<it::Approved>(with(1u64).and(ANN));
    t.approve(1, &c, s.by(ANN)); // fails: AlreadyApproved
    t.revoke(1, &c, s.by(BEN)); // fails: NotApproved
    t.execute(1, &c, s.by(ANN)); // fails: BelowThreshold
    t.approve(1, &c, s.by(BEN));
    assert!(t.approvals(1) == 2 && t.approvals(0) == 0);
    wait(&mut c, DELAY);
    t.revoke(1, &c, s.by(BEN));
    emitted<it::Revoked>(with(1u64).and(BEN));
    assert!(t.approvals(1) == 1);
    t.revoke(1, &c, s.by(BEN)); // fails: NotApproved
    t.execute(1, &c, s.by(ANN)); // fails: BelowThreshold
    t.approve(1, &c, s.by(BEN));
    assert!(t.approvals(1) == 2);
    done(s, t, c)
}

#[test]
fun test_cancellation__closes_for_good() {
    let (mut s, mut t, mut c) = start();
    t.cancel(0, &c, s.by(GUARDIAN)); // fails: UnknownProposal
    ready(&mut t, &mut s, &mut c, PAY, DAN, 1, 0);
    t.cancel(0, &c, s.by(BEN)); // fails: Unauthorized
    t.cancel(0, &c, s.by(DEPLOYER)); // fails: Unauthorized
    t.cancel(0, &c, s.by(DAN)); // fails: Unauthorized
    t.cancel(0, &c, s.by(ANN));
    emitted<it::Cancelled>(with(0u64));
    t.execute(0, &c, s.by(ANN)); // fails: ProposalClosed
    t.approve(0, &c, s.by(CAT)); // fails: ProposalClosed
    t.revoke(0, &c, s.by(ANN)); // fails: ProposalClosed
    t.cancel(0, &c, s.by(GUARDIAN)); // fails: ProposalClosed
    assert!(t.propose(PAY, DAN, 1, 0, &c, s.by(CAT)) == 1);
    t.cancel(1, &c, s.by(GUARDIAN));
    t.propose(PAY, DAN, 1, 0, &c, s.by(CAT));
    enact(&mut t, &mut s, &mut c, REMOVE, CAT, 0, 0);
    t.cancel(2, &c, s.by(CAT)); // fails: Unauthorized
    t.cancel(3, &c, s.by(GUARDIAN)); // fails: ProposalClosed
    done(s, t, c)
}

#[test]
fun test_timelock__runs_from_each_approval() {
    let (mut s, mut t, mut c) = start();
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    t.approve(0, &c, s.by(ANN));
    wait(&mut c, 5 * DELAY);
    t.approve(0, &c, s.by(BEN));
    wait(&mut c, DELAY - 1);
    t.approve(0, &c, s.by(CAT));
    t.execute(0, &c, s.by(EVE)); // fails: Timelocked
    c.increment_for_testing(100);
    t.execute(0, &c, s.by(EVE));
    done(s, t, c)
}

#[test]
fun test_timelock__starts_again_after_a_revocation() {
    let (mut s, mut t, mut c) = start();
    ready(&mut t, &mut s, &mut c, PAY, DAN, 1, 0);
    t.revoke(0, &c, s.by(BEN));
    t.approve(0, &c, s.by(BEN));
    t.execute(0, &c, s.by(EVE)); // fails: Timelocked
    wait(&mut c, DELAY);
    t.execute(0, &c, s.by(EVE));
    done(s, t, c)
}

#[test]
fun test_timelock__may_be_zero() {
    let (mut s, mut t, c) = fresh();
    t.initialize(vector[ANN], 1, GUARDIAN, 0, 0, 1, s.by(DEPLOYER));
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    t.approve(0, &c, s.by(ANN));
    t.execute(0, &c, s.by(ANN));
    done(s, t, c)
}

#[test]
fun test_expiry__comes_a_week_after_the_delay() {
    let (mut s, mut t, mut c) = start();
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    ready(&mut t, &mut s, &mut c, PAY, DAN, 1, 0);
    t.approve(0, &c, s.by(ANN));
    t.approve(0, &c, s.by(BEN));
    wait(&mut c, WEEK - 1);
    t.execute(1, &c, s.by(EVE));
    c.increment_for_testing(100);
    t.execute(0, &c, s.by(EVE)); // fails: Expired
    t.approve(0, &c, s.by(ANN)); // fails: Expired
    t.revoke(0, &c, s.by(ANN)); // fails: Expired
    t.cancel(0, &c, s.by(GUARDIAN)); // fails: Expired
    done(s, t, c)
}

#[test]
fun test_payments__pay_once_from_the_funds() {
    let (mut s, mut t, mut c) = start();
    enact(&mut t, &mut s, &mut c, PAY, DAN, 400, 9);
    emitted<it::Executed>(with(0u64));
    assert!(t.balance_of(DAN) == 400 && t.funds() == 600 && t.reserved() == 0);
    t.execute(0, &c, s.by(ANN)); // fails: ProposalClosed
    ready(&mut t, &mut s, &mut c, PAY, DAN, 601, 0);
    t.execute(1, &c, s.by(ANN)); // fails: InsufficientFunds
    enact(&mut t, &mut s, &mut c, PAY, DAN, 600, 0);
    assert!(t.balance_of(DAN) == 1000 && t.funds() == 0);
    done(s, t, c)
}

#[test]
fun test_signer_changes__keep_the_configuration_valid() {
    let (mut s, mut t, mut c) = start();
    ready(&mut t, &mut s, &mut c, ADD, CAT, 0, 0);
    t.execute(0, &c, s.by(EVE)); // fails: InvalidConfig
    ready(&mut t, &mut s, &mut c, REMOVE, DAN, 0, 0);
    t.execute(1, &c, s.by(EVE)); // fails: InvalidConfig
    ready(&mut t, &mut s, &mut c, THRESHOLD, DAN, 0, 0);
    t.execute(2, &c, s.by(EVE)); // fails: InvalidConfig
    ready(&mut t, &mut s, &mut c, THRESHOLD, DAN, 4, 0);
    t.execute(3, &c, s.by(EVE)); // fails: InvalidConfig
    enact(&mut t, &mut s, &mut c, REMOVE, CAT, 7, 7);
    assert!(!t.is_signer(CAT) && t.is_signer(ANN) && t.is_signer(BEN) && t.funds() == 1000);
    ready(&mut t, &mut s, &mut c, REMOVE, BEN, 0, 0);
    t.execute(5, &c, s.by(EVE)); // fails: InvalidConfig
    t.execute(0, &c, s.by(EVE));
    enact(&mut t, &mut s, &mut c, ADD, DAN, 0, 0);
    t.execute(3, &c, s.by(EVE));
    assert!(t.is_signer(DAN) && t.threshold() == 4);
    done(s, t, c)
}

#[test]
fun test_signer_changes__stop_at_ten() {
    let (mut s, mut t, mut c) = fresh();
    t.initialize(crowd(9), 2, GUARDIAN, DELAY, 0, 0, s.by(DEPLOYER));
    enact(&mut t, &mut s, &mut c, ADD, CAT, 0, 0);
    ready(&mut t, &mut s, &mut c, ADD, DAN, 0, 0);
    t.execute(1, &c, s.by(EVE)); // fails: InvalidConfig
    done(s, t, c)
}

#[test]
fun test_signer_changes__decide_whose_approvals_count() {
    let (mut s, mut t, mut c) = start();
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    t.approve(0, &c, s.by(ANN));
    t.approve(0, &c, s.by(CAT));
    enact(&mut t, &mut s, &mut c, REMOVE, CAT, 0, 0);
    assert!(t.approvals(0) == 1);
    t.execute(0, &c, s.by(EVE)); // fails: BelowThreshold
    t.revoke(0, &c, s.by(CAT)); // fails: Unauthorized
    t.approve(0, &c, s.by(BEN));
    t.execute(0, &c, s.by(EVE)); // fails: Timelocked
    t.revoke(0, &c, s.by(BEN));
    enact(&mut t, &mut s, &mut c, ADD, CAT, 0, 0);
    assert!(t.approvals(0) == 2);
    t.approve(0, &c, s.by(CAT)); // fails: AlreadyApproved
    ready(&mut t, &mut s, &mut c, PAY, DAN, 1, 0);
    t.execute(0, &c, s.by(EVE));
    enact(&mut t, &mut s, &mut c, THRESHOLD, DAN, 3, 0);
    t.execute(3, &c, s.by(EVE)); // fails: BelowThreshold
    done(s, t, c)
}

#[test]
fun test_spending__shares_one_limit_a_day() {
    let (mut s, mut t, mut c) = start();
    assert!(t.spent_today(&c) == 0);
    t.spend(DAN, 1, &c, s.by(DEPLOYER)); // fails: Unauthorized
    t.spend(DAN, 1, &c, s.by(GUARDIAN)); // fails: Unauthorized
    t.spend(DAN, 0, &c, s.by(ANN)); // fails: ZeroAmount
    t.spend(DAN, 30, &c, s.by(ANN));
    emitted<it::Spent>(with(ANN).and(DAN).and(30u64));
    t.spend(EVE, 21, &c, s.by(BEN)); // fails: LimitExceeded
    t.spend(DAN, 20, &c, s.by(BEN));
    assert!(t.spent_today(&c) == 50 && t.balance_of(DAN) == 50 && t.funds() == 950);
    wait(&mut c, DAY - 1001);
    t.spend(DAN, 1, &c, s.by(CAT)); // fails: LimitExceeded
    c.increment_for_testing(100);
    assert!(t.spent_today(&c) == 0);
    t.spend(DAN, 51, &c, s.by(CAT)); // fails: LimitExceeded
    t.spend(DAN, 49, &c, s.by(CAT));
    assert!(t.spent_today(&c) == 49);
    t.spend(DAN, 2, &c, s.by(CAT)); // fails: LimitExceeded
    done(s, t, c)
}

#[test]
fun test_spending__needs_the_funds() {
    let (mut s, mut t, c) = start_with(MAX, 10);
    t.spend(DAN, 11, &c, s.by(ANN)); // fails: InsufficientFunds
    t.spend(DAN, 10, &c, s.by(ANN));
    t.spend(DAN, MAX, &c, s.by(ANN)); // fails: LimitExceeded or InsufficientFunds
    done(s, t, c)
}

#[test]
fun test_vesting__is_linear_after_the_cliff() {
    let (mut s, mut t, mut c) = start();
    ready(&mut t, &mut s, &mut c, GRANT, DAN, 700, 403);
    wait(&mut c, 50);
    assert!(t.vested(0, &c) == 0 && t.vested(9, &c) == 0);
    t.claim(0, &c, s.by(DAN)); // fails: UnknownGrant
    t.execute(0, &c, s.by(EVE));
    assert!(t.funds() == 1000 && t.reserved() == 700 && t.balance_of(DAN) == 0);
    wait(&mut c, 99);
    assert!(t.vested(0, &c) == 0);
    t.claim(0, &c, s.by(DAN)); // fails: NothingToClaim
    c.increment_for_testing(100);
    assert!(t.vested(0, &c) == 173);
    t.claim(0, &c, s.by(ANN)); // fails: Unauthorized
    t.claim(0, &c, s.by(GUARDIAN)); // fails: Unauthorized
    t.claim(0, &c, s.by(DAN));
    t.claim(0, &c, s.by(DAN)); // fails: NothingToClaim
    wait(&mut c, 302);
    t.claim(0, &c, s.by(DAN));
    emitted<it::Claimed>(with(0u64).and(525u64));
    assert!(t.vested(0, &c) == 698 && t.balance_of(DAN) == 698 && t.funds() == 302 && t.reserved() == 2);
    wait(&mut c, 2 * WEEK);
    t.claim(0, &c, s.by(DAN));
    assert!(t.vested(0, &c) == 700 && t.balance_of(DAN) == 700 && t.reserved() == 0);
    done(s, t, c)
}

#[test]
fun test_vesting__takes_the_largest_numbers() {
    let (mut s, mut t, mut c) = start_with(0, MAX);
    t.propose(PAY, DAN, 1, 0, &c, s.by(ANN));
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 1, MAX);
    enact(&mut t, &mut s, &mut c, GRANT, DAN, MAX - 1, 1000);
    wait(&mut c, 500);
    assert!(t.vested(0, &c) == 0 && t.vested(1, &c) == 0 && t.vested(2, &c) == MAX / 2);
    wait(&mut c, 1 << 38);
    t.claim(2, &c, s.by(DAN));
    assert!(t.balance_of(DAN) == MAX - 1);
    done(s, t, c)
}

#[test]
fun test_termination__keeps_what_had_vested() {
    let (mut s, mut t, mut c) = start();
    t.terminate(0, &c, s.by(GUARDIAN)); // fails: UnknownGrant
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 800, 400);
    wait(&mut c, 100);
    t.claim(0, &c, s.by(DAN));
    wait(&mut c, 50);
    t.terminate(0, &c, s.by(ANN)); // fails: Unauthorized
    t.terminate(0, &c, s.by(DAN)); // fails: Unauthorized
    t.terminate(0, &c, s.by(GUARDIAN));
    emitted<it::Terminated>(with(0u64).and(500u64));
    t.terminate(0, &c, s.by(GUARDIAN)); // fails: AlreadyTerminated
    wait(&mut c, 1000);
    assert!(t.vested(0, &c) == 300 && t.reserved() == 100);
    t.claim(0, &c, s.by(DAN));
    assert!(t.balance_of(DAN) == 300 && t.reserved() == 0 && t.funds() == 700);
    t.claim(0, &c, s.by(DAN)); // fails: NothingToClaim
    done(s, t, c)
}

#[test]
fun test_termination__before_the_cliff_and_after_the_end() {
    let (mut s, mut t, mut c) = start();
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 100, 10);
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 800, 400);
    wait(&mut c, 99);
    t.terminate(1, &c, s.by(GUARDIAN));
    emitted<it::Terminated>(with(1u64).and(800u64));
    t.terminate(1, &c, s.by(GUARDIAN)); // fails: AlreadyTerminated
    t.terminate(0, &c, s.by(GUARDIAN));
    emitted<it::Terminated>(with(0u64).and(0u64));
    t.terminate(0, &c, s.by(GUARDIAN)); // fails: AlreadyTerminated
    wait(&mut c, 1000);
    assert!(t.vested(0, &c) == 100 && t.vested(1, &c) == 0 && t.reserved() == 100);
    done(s, t, c)
}

#[test]
fun test_reserves__are_not_free() {
    let (mut s, mut t, mut c) = start();
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 960, 40_000);
    ready(&mut t, &mut s, &mut c, PAY, EVE, 41, 0);
    ready(&mut t, &mut s, &mut c, GRANT, EVE, 41, 1);
    t.execute(1, &c, s.by(EVE)); // fails: InsufficientFunds
    t.execute(2, &c, s.by(EVE)); // fails: InsufficientFunds
    t.spend(EVE, 41, &c, s.by(ANN)); // fails: InsufficientFunds
    t.spend(EVE, 40, &c, s.by(ANN));
    wait(&mut c, 20_000);
    t.claim(0, &c, s.by(DAN));
    t.spend(EVE, 1, &c, s.by(ANN)); // fails: InsufficientFunds
    t.terminate(0, &c, s.by(GUARDIAN));
    t.execute(1, &c, s.by(EVE));
    t.execute(2, &c, s.by(EVE));
    assert!(t.reserved() == 41 && t.spent_today(&c) == 40);
    t.spend(EVE, 10, &c, s.by(ANN));
    ready(&mut t, &mut s, &mut c, GRANT, EVE, MAX, 1);
    t.execute(3, &c, s.by(EVE)); // fails: InsufficientFunds
    done(s, t, c)
}

#[test]
fun test_guardian__pauses_and_blocks() {
    let (mut s, mut t, mut c) = start();
    t.set_paused(true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_paused(true, s.by(ANN)); // fails: Unauthorized
    t.set_blocked(DAN, true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_blocked(DAN, true, s.by(ANN)); // fails: Unauthorized
    t.set_blocked(GUARDIAN, true, s.by(GUARDIAN));
    t.set_paused(true, s.by(GUARDIAN));
    t.set_paused(true, s.by(GUARDIAN));
    emitted<it::PauseSet>(with(true));
    t.set_blocked(DAN, true, s.by(GUARDIAN));
    t.set_blocked(DAN, true, s.by(GUARDIAN));
    emitted<it::BlockSet>(with(DAN).and(true));
    assert!(t.is_paused() && t.is_blocked(DAN) && !t.is_blocked(EVE));
    t.set_paused(false, s.by(ANN)); // fails: Unauthorized
    t.set_paused(false, s.by(GUARDIAN));
    emitted<it::PauseSet>(with(false));
    t.set_blocked(DAN, false, s.by(GUARDIAN));
    t.set_blocked(DAN, false, s.by(GUARDIAN));
    emitted<it::BlockSet>(with(DAN).and(false));
    assert!(!t.is_paused() && !t.is_blocked(DAN));
    done(s, t, c)
}

#[test]
fun test_spending_controls__stop_it() {
    let (mut s, mut t, mut c) = start();
    t.set_paused(true, s.by(GUARDIAN));
    t.spend(DAN, 1, &c, s.by(ANN)); // fails: Paused
    t.set_paused(false, s.by(GUARDIAN));
    t.set_blocked(ANN, true, s.by(GUARDIAN));
    t.spend(ANN, 1, &c, s.by(BEN)); // fails: Blocked
    t.spend(DAN, 1, &c, s.by(ANN));
    done(s, t, c)
}

#[test]
fun test_execution_controls__stop_payments_only() {
    let (mut s, mut t, mut c) = start();
    t.set_paused(true, s.by(GUARDIAN));
    t.set_blocked(ANN, true, s.by(GUARDIAN));
    t.set_blocked(DAN, true, s.by(GUARDIAN));
    ready(&mut t, &mut s, &mut c, PAY, EVE, 1, 0);
    t.execute(0, &c, s.by(EVE)); // fails: Paused
    enact(&mut t, &mut s, &mut c, ADD, DAN, 0, 0);
    enact(&mut t, &mut s, &mut c, REMOVE, DAN, 0, 0);
    enact(&mut t, &mut s, &mut c, THRESHOLD, DAN, 1, 0);
    t.revoke(0, &c, s.by(BEN));
    t.propose(PAY, EVE, 1, 0, &c, s.by(ANN));
    t.cancel(4, &c, s.by(ANN));
    t.set_paused(false, s.by(GUARDIAN));
    ready(&mut t, &mut s, &mut c, PAY, DAN, 1, 0);
    t.execute(5, &c, s.by(EVE)); // fails: Blocked
    t.execute(0, &c, s.by(DAN));
    done(s, t, c)
}

#[test]
fun test_vesting_controls__stop_grants_and_claims() {
    let (mut s, mut t, mut c) = start();
    enact(&mut t, &mut s, &mut c, GRANT, DAN, 400, 400);
    ready(&mut t, &mut s, &mut c, GRANT, DAN, 1, 1);
    t.set_paused(true, s.by(GUARDIAN));
    t.claim(0, &c, s.by(DAN)); // fails: Paused
    t.execute(1, &c, s.by(EVE)); // fails: Paused
    wait(&mut c, 50);
    t.set_paused(false, s.by(GUARDIAN));
    t.set_blocked(DAN, true, s.by(GUARDIAN));
    t.claim(0, &c, s.by(DAN)); // fails: Blocked
    t.execute(1, &c, s.by(EVE)); // fails: Blocked
    wait(&mut c, 50);
    t.set_paused(true, s.by(GUARDIAN));
    t.terminate(0, &c, s.by(GUARDIAN));
    t.set_paused(false, s.by(GUARDIAN));
    t.set_blocked(DAN, false, s.by(GUARDIAN));
    t.claim(0, &c, s.by(DAN));
    t.execute(1, &c, s.by(EVE));
    assert!(t.balance_of(DAN) == 200);
    done(s, t, c)
}
