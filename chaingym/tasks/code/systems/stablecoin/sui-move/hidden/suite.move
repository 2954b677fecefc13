#[test_only]
module hidden::suite;

use stablecoin::stablecoin::{Self as it, Stablecoin};
use hidden::harness::{Self, emitted, finish, with};
use sui::test_scenario::{Self, Scenario};

use fun harness::by as Scenario.by;

const DEPLOYER: address = @0xa1;
const OWNER: address = @0xa2;
const PAUSER: address = @0xa3;
const LISTER: address = @0xa4;
const ADMIN: address = @0xa5;
const ALICE: address = @0xa6;
const BOB: address = @0xa7;
const CAROL: address = @0xa8;
const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;

fun fresh(): (Scenario, Stablecoin) {
    let mut s = test_scenario::begin(DEPLOYER);
    it::create(s.ctx());
    let t = harness::shared(&mut s);
    (s, t)
}

/// One holder of each role. The whole supply is Alice's.
fun start_with(supply: u64, cap: u64): (Scenario, Stablecoin) {
    let (mut s, mut t) = fresh();
    t.initialize(OWNER, ALICE, supply, cap, s.by(DEPLOYER));
    t.set_role(0, PAUSER, true, s.by(OWNER));
    t.set_role(1, LISTER, true, s.by(OWNER));
    t.set_role(2, ADMIN, true, s.by(OWNER));
    (s, t)
}

fun start(): (Scenario, Stablecoin) { start_with(1000, 3000) }

#[test]
fun test_initialization__sets_the_state() {
    let (mut s, mut t) = fresh();
    t.initialize(OWNER, BOB, 1, 1, s.by(OWNER)); // fails: Unauthorized
    t.initialize(OWNER, BOB, 0, 0, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, BOB, 8, 7, s.by(DEPLOYER)); // fails: InvalidConfig
    t.initialize(OWNER, BOB, 7, 7, s.by(DEPLOYER));
    emitted<it::Initialized>(with(OWNER));
    assert!(t.owner() == OWNER && t.pending_owner().is_none() && !t.is_paused() && !t.is_minter(OWNER));
    assert!(t.total_supply() == 7 && t.balance_of(BOB) == 7 && t.balance_of(OWNER) == 0);
    assert!(t.allowance(BOB, OWNER) == 0 && t.minter_allowance(OWNER) == 0 && !t.is_blocked(BOB));
    vector[0u8, 1, 2, 3].do!(|role| assert!(!t.has_role(role, OWNER) && !t.has_role(role, DEPLOYER)));
    t.initialize(OWNER, BOB, 7, 7, s.by(DEPLOYER)); // fails: AlreadyInitialized
    finish(s, t)
}

#[test]
fun test_initialization__happens_once_without_a_supply() {
    let (mut s, mut t) = fresh();
    t.initialize(OWNER, BOB, 0, 1, s.by(DEPLOYER));
    t.initialize(BOB, BOB, 0, 1, s.by(DEPLOYER)); // fails: AlreadyInitialized
    finish(s, t)
}

#[test]
fun test_ownership__takes_two_steps() {
    let (mut s, mut t) = start();
    t.transfer_ownership(BOB, s.by(DEPLOYER)); // fails: Unauthorized
    t.transfer_ownership(BOB, s.by(ADMIN)); // fails: Unauthorized
    t.accept_ownership(s.by(BOB)); // fails: Unauthorized
    t.accept_ownership(s.by(OWNER)); // fails: Unauthorized
    t.transfer_ownership(BOB, s.by(OWNER));
    emitted<it::OwnershipOffered>(with(BOB));
    assert!(t.owner() == OWNER && t.pending_owner() == option::some(BOB));
    t.set_role(0, CAROL, true, s.by(BOB)); // fails: Unauthorized
    t.transfer_ownership(CAROL, s.by(BOB)); // fails: Unauthorized
    t.accept_ownership(s.by(OWNER)); // fails: Unauthorized
    t.accept_ownership(s.by(CAROL)); // fails: Unauthorized
    t.accept_ownership(s.by(BOB));
    emitted<it::OwnershipTransferred>(with(OWNER).and(BOB));
    assert!(t.owner() == BOB && t.pending_owner().is_none());
    t.accept_ownership(s.by(BOB)); // fails: Unauthorized
    t.set_role(0, CAROL, true, s.by(OWNER)); // fails: Unauthorized
    t.set_role(0, CAROL, true, s.by(BOB));
    finish(s, t)
}

#[test]
fun test_ownership__a_new_offer_replaces_the_old() {
    let (mut s, mut t) = start();
    t.transfer_ownership(BOB, s.by(OWNER));
    t.transfer_ownership(CAROL, s.by(OWNER));
    t.accept_ownership(s.by(BOB)); // fails: Unauthorized
    t.accept_ownership(s.by(CAROL));
    finish(s, t)
}

#[test]
fun test_ownership__changes_during_a_pause() {
    let (mut s, mut t) = start();
    t.pause(s.by(PAUSER));
    t.transfer_ownership(BOB, s.by(OWNER));
    t.accept_ownership(s.by(BOB));
    finish(s, t)
}

#[test]
fun test_ownership__and_the_blocklist() {
    let (mut s, mut t) = start();
    t.set_blocked(OWNER, true, s.by(LISTER));
    t.transfer_ownership(BOB, s.by(OWNER));
    t.set_blocked(BOB, true, s.by(LISTER));
    t.accept_ownership(s.by(BOB)); // fails: Blocked
    t.transfer_ownership(BOB, s.by(OWNER)); // fails: Blocked
    t.set_blocked(BOB, false, s.by(LISTER));
    t.accept_ownership(s.by(BOB));
    finish(s, t)
}

#[test]
fun test_roles__are_granted_and_revoked() {
    let (mut s, mut t) = start();
    t.set_role(1, BOB, true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_role(1, BOB, true, s.by(LISTER)); // fails: Unauthorized
    t.set_role(1, BOB, true, s.by(ADMIN)); // fails: Unauthorized
    t.set_role(3, BOB, true, s.by(OWNER)); // fails: InvalidRole
    t.set_role(255, BOB, false, s.by(OWNER)); // fails: InvalidRole
    t.set_role(1, BOB, true, s.by(OWNER));
    emitted<it::RoleSet>(with(1u8).and(BOB).and(true));
    t.set_role(1, BOB, true, s.by(OWNER));
    assert!(t.has_role(1, BOB) && t.has_role(1, LISTER) && !t.has_role(0, BOB) && !t.has_role(2, BOB));
    t.set_blocked(CAROL, true, s.by(BOB));
    t.set_role(0, BOB, true, s.by(OWNER));
    t.set_role(1, BOB, false, s.by(OWNER));
    t.set_role(1, BOB, false, s.by(OWNER));
    emitted<it::RoleSet>(with(1u8).and(BOB).and(false));
    t.set_role(2, CAROL, false, s.by(OWNER));
    assert!(!t.has_role(1, BOB) && t.has_role(0, BOB) && !t.has_role(2, CAROL));
    t.set_blocked(CAROL, false, s.by(BOB)); // fails: Unauthorized
    finish(s, t)
}

#[test]
fun test_pause_control__pauses_and_unpauses() {
    let (mut s, mut t) = start();
    t.pause(s.by(DEPLOYER)); // fails: Unauthorized
    t.pause(s.by(OWNER)); // fails: Unauthorized
    t.pause(s.by(LISTER)); // fails: Unauthorized
    t.unpause(s.by(OWNER)); // fails: NotPaused
    t.set_blocked(PAUSER, true, s.by(LISTER));
    t.pause(s.by(PAUSER));
    emitted<it::PauseSet>(with(true));
    assert!(t.is_paused());
    t.pause(s.by(PAUSER)); // fails: Paused
    t.unpause(s.by(DEPLOYER)); // fails: Unauthorized
    t.unpause(s.by(PAUSER)); // fails: Unauthorized
    t.set_role(0, BOB, true, s.by(OWNER));
    t.set_blocked(OWNER, true, s.by(LISTER));
    t.unpause(s.by(OWNER));
    emitted<it::PauseSet>(with(false));
    assert!(!t.is_paused());
    finish(s, t)
}

#[test]
fun test_blocklist_control__blocks_and_unblocks() {
    let (mut s, mut t) = start();
    t.set_blocked(ALICE, true, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_blocked(ALICE, true, s.by(OWNER)); // fails: Unauthorized
    t.set_blocked(ALICE, true, s.by(PAUSER)); // fails: Unauthorized
    t.set_blocked(LISTER, true, s.by(LISTER));
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.set_blocked(ALICE, true, s.by(LISTER));
    emitted<it::BlockSet>(with(ALICE).and(true));
    assert!(t.is_blocked(ALICE) && !t.is_blocked(BOB) && t.balance_of(ALICE) == 1000);
    t.set_blocked(ALICE, false, s.by(ALICE)); // fails: Unauthorized
    t.set_blocked(ALICE, false, s.by(LISTER));
    emitted<it::BlockSet>(with(ALICE).and(false));
    t.set_blocked(ALICE, false, s.by(LISTER));
    assert!(!t.is_blocked(ALICE));
    finish(s, t)
}

#[test]
fun test_seizure__destroys_the_balance() {
    let (mut s, mut t) = start();
    t.seize(ALICE, s.by(OWNER)); // fails: NotBlocked
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.seize(ALICE, s.by(DEPLOYER)); // fails: Unauthorized
    t.seize(ALICE, s.by(LISTER)); // fails: Unauthorized
    t.seize(ALICE, s.by(OWNER));
    emitted<it::Seized>(with(ALICE).and(1000u64));
    assert!(t.balance_of(ALICE) == 0 && t.balance_of(OWNER) == 0 && t.total_supply() == 0 && t.is_blocked(ALICE));
    t.set_blocked(BOB, true, s.by(LISTER));
    t.seize(BOB, s.by(OWNER));
    emitted<it::Seized>(with(BOB).and(0u64));
    finish(s, t)
}

#[test]
fun test_minters__are_configured_and_removed() {
    let (mut s, mut t) = start();
    t.configure_minter(BOB, 5, s.by(DEPLOYER)); // fails: Unauthorized
    t.configure_minter(BOB, 5, s.by(OWNER)); // fails: Unauthorized
    t.configure_minter(BOB, 5, s.by(LISTER)); // fails: Unauthorized
    t.remove_minter(BOB, s.by(ADMIN)); // fails: NotMinter
    t.configure_minter(BOB, 0, s.by(ADMIN));
    assert!(t.is_minter(BOB));
    t.configure_minter(BOB, 50, s.by(ADMIN));
    t.configure_minter(BOB, 30, s.by(ADMIN));
    emitted<it::MinterConfigured>(with(BOB).and(30u64));
    assert!(t.minter_allowance(BOB) == 30);
    t.remove_minter(BOB, s.by(OWNER)); // fails: Unauthorized
    t.remove_minter(BOB, s.by(BOB)); // fails: Unauthorized
    t.remove_minter(BOB, s.by(ADMIN));
    emitted<it::MinterRemoved>(with(BOB));
    assert!(!t.is_minter(BOB) && t.minter_allowance(BOB) == 0);
    t.remove_minter(BOB, s.by(ADMIN)); // fails: NotMinter
    finish(s, t)
}

#[test]
fun test_minting__uses_the_allowance() {
    let (mut s, mut t) = start();
    t.configure_minter(BOB, 100, s.by(ADMIN));
    t.mint(ALICE, 60, s.by(BOB));
    emitted<it::Minted>(with(BOB).and(ALICE).and(60u64));
    assert!(t.minter_allowance(BOB) == 40 && t.total_supply() == 1060 && t.balance_of(ALICE) == 1060);
    t.mint(ALICE, 0, s.by(BOB)); // fails: ZeroAmount
    t.mint(ALICE, 41, s.by(BOB)); // fails: InsufficientAllowance
    t.mint(BOB, 40, s.by(BOB));
    assert!(t.is_minter(BOB) && t.balance_of(BOB) == 40);
    t.mint(ALICE, 1, s.by(BOB)); // fails: InsufficientAllowance
    t.mint(ALICE, 1, s.by(OWNER)); // fails: Unauthorized
    t.mint(ALICE, 1, s.by(ADMIN)); // fails: Unauthorized
    finish(s, t)
}

#[test]
fun test_minting__stops_at_the_cap() {
    let (mut s, mut t) = start();
    t.configure_minter(ALICE, MAX, s.by(ADMIN));
    t.mint(BOB, MAX, s.by(ALICE)); // fails: CapExceeded
    t.mint(BOB, 2001, s.by(ALICE)); // fails: CapExceeded
    t.mint(BOB, 2000, s.by(ALICE));
    assert!(t.minter_allowance(ALICE) == MAX - 2000);
    t.mint(BOB, 1, s.by(ALICE)); // fails: CapExceeded
    t.burn(5, s.by(ALICE));
    t.mint(BOB, 5, s.by(ALICE));
    finish(s, t)
}

#[test]
fun test_burning__destroys_the_minters_own() {
    let (mut s, mut t) = start();
    t.burn(1, s.by(ALICE)); // fails: Unauthorized
    t.configure_minter(ALICE, 0, s.by(ADMIN));
    t.burn(0, s.by(ALICE)); // fails: ZeroAmount
    t.burn(1001, s.by(ALICE)); // fails: InsufficientBalance
    t.burn(400, s.by(ALICE));
    emitted<it::Burned>(with(ALICE).and(400u64));
    assert!(t.balance_of(ALICE) == 600 && t.total_supply() == 600 && t.minter_allowance(ALICE) == 0);
    t.burn(600, s.by(ALICE));
    t.configure_minter(BOB, 9, s.by(ADMIN));
    t.burn(1, s.by(BOB)); // fails: InsufficientBalance
    finish(s, t)
}

#[test]
fun test_pause_supply__stops_minting_and_burning() {
    let (mut s, mut t) = start();
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.pause(s.by(PAUSER));
    t.mint(BOB, 1, s.by(ALICE)); // fails: Paused
    t.burn(1, s.by(ALICE)); // fails: Paused
    t.mint(BOB, 0, s.by(BOB)); // fails: Unauthorized
    t.burn(0, s.by(BOB)); // fails: Unauthorized
    t.unpause(s.by(OWNER));
    t.mint(BOB, 1, s.by(ALICE));
    t.burn(1, s.by(ALICE));
    finish(s, t)
}

#[test]
fun test_pause_supply__lets_minters_be_curbed() {
    let (mut s, mut t) = start();
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.pause(s.by(PAUSER));
    t.configure_minter(ALICE, 101, s.by(ADMIN)); // fails: Paused
    t.configure_minter(BOB, 1, s.by(ADMIN)); // fails: Paused
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.configure_minter(ALICE, 10, s.by(ADMIN));
    t.configure_minter(BOB, 0, s.by(ADMIN));
    t.remove_minter(ALICE, s.by(ADMIN));
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.seize(ALICE, s.by(OWNER));
    finish(s, t)
}

#[test]
fun test_blocklist_supply__stops_minting_and_burning() {
    let (mut s, mut t) = start();
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.set_blocked(BOB, true, s.by(LISTER));
    t.mint(BOB, 1, s.by(ALICE)); // fails: Blocked
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.mint(CAROL, 1, s.by(ALICE)); // fails: Blocked
    t.burn(1, s.by(ALICE)); // fails: Blocked
    t.set_blocked(ALICE, false, s.by(LISTER));
    t.mint(CAROL, 100, s.by(ALICE));
    finish(s, t)
}

#[test]
fun test_blocklist_supply__lets_minters_be_curbed() {
    let (mut s, mut t) = start();
    t.set_blocked(ADMIN, true, s.by(LISTER));
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.configure_minter(ALICE, 101, s.by(ADMIN)); // fails: Blocked
    t.configure_minter(ALICE, 100, s.by(ADMIN));
    t.configure_minter(ALICE, 10, s.by(ADMIN));
    t.remove_minter(ALICE, s.by(ADMIN));
    finish(s, t)
}

#[test]
fun test_transfers__move_the_amount() {
    let (mut s, mut t) = start();
    t.transfer(BOB, 0, s.by(ALICE)); // fails: ZeroAmount
    t.transfer(BOB, 1001, s.by(ALICE)); // fails: InsufficientBalance
    t.transfer(ALICE, 1001, s.by(ALICE)); // fails: InsufficientBalance
    t.transfer(ALICE, 1, s.by(BOB)); // fails: InsufficientBalance
    t.transfer(ALICE, 700, s.by(ALICE));
    t.transfer(BOB, 300, s.by(ALICE));
    emitted<it::Transferred>(with(ALICE).and(BOB).and(300u64).and(0u64));
    assert!(t.balance_of(ALICE) == 700);
    t.transfer(BOB, 700, s.by(ALICE));
    assert!(t.balance_of(ALICE) == 0 && t.balance_of(BOB) == 1000 && t.total_supply() == 1000);
    finish(s, t)
}

#[test]
fun test_allowances__are_replaced_and_used_up() {
    let (mut s, mut t) = start();
    t.approve(BOB, 500, s.by(ALICE));
    t.approve(BOB, 50, s.by(ALICE));
    emitted<it::Approved>(with(ALICE).and(BOB).and(50u64));
    t.transfer_from(ALICE, CAROL, 51, s.by(BOB)); // fails: InsufficientAllowance
    t.transfer_from(ALICE, BOB, 1, s.by(CAROL)); // fails: InsufficientAllowance
    t.transfer_from(ALICE, BOB, 1, s.by(ALICE)); // fails: InsufficientAllowance
    t.transfer_from(ALICE, CAROL, 0, s.by(BOB)); // fails: ZeroAmount
    t.transfer_from(ALICE, CAROL, 50, s.by(BOB));
    emitted<it::Transferred>(with(ALICE).and(CAROL).and(50u64).and(0u64));
    assert!(t.balance_of(ALICE) == 950 && t.balance_of(CAROL) == 50 && t.allowance(ALICE, BOB) == 0);
    finish(s, t)
}

#[test]
fun test_allowances__none_is_unlimited() {
    let (mut s, mut t) = start();
    t.approve(BOB, MAX, s.by(ALICE));
    t.transfer_from(ALICE, CAROL, 1001, s.by(BOB)); // fails: InsufficientBalance
    t.transfer_from(ALICE, CAROL, 10, s.by(BOB));
    assert!(t.allowance(ALICE, BOB) == MAX - 10 && t.allowance(BOB, ALICE) == 0);
    finish(s, t)
}

#[test]
fun test_fees__are_set_by_the_owner() {
    let (mut s, mut t) = start();
    t.set_fee(1, 1, CAROL, s.by(DEPLOYER)); // fails: Unauthorized
    t.set_fee(1, 1, CAROL, s.by(ADMIN)); // fails: Unauthorized
    t.set_fee(1, 1, CAROL, s.by(CAROL)); // fails: Unauthorized
    t.set_fee(501, 1, CAROL, s.by(OWNER)); // fails: InvalidConfig
    t.set_fee(500, 9, CAROL, s.by(OWNER));
    emitted<it::FeeSet>(with(500u64).and(9u64).and(CAROL));
    finish(s, t)
}

#[test]
fun test_fees__round_up_at_every_size() {
    let (mut s, mut t) = start_with(MAX, MAX);
    let amounts = vector[1, 10_000, 10_001, 333_333, 1 << 56, MAX - (1 << 57)];
    let rates = vector[1u64, 37, 37, 3, 499, 500];
    amounts.length().do!(|i| {
        let (amount, got, collected) = (amounts[i], t.balance_of(BOB), t.balance_of(CAROL));
        let fee = (((amount as u128) * (rates[i] as u128) + 9999) / 10_000) as u64;
        t.set_fee(rates[i], MAX, CAROL, s.by(OWNER));
        t.transfer(BOB, amount, s.by(ALICE));
        emitted<it::Transferred>(with(ALICE).and(BOB).and(amount).and(fee));
        assert!(t.balance_of(BOB) == got + (amount - fee) && t.balance_of(CAROL) == collected + fee);
    });
    assert!(t.total_supply() == MAX && t.balance_of(ALICE) + t.balance_of(BOB) + t.balance_of(CAROL) == MAX);
    finish(s, t)
}

#[test]
fun test_fees__apply_to_every_route() {
    let (mut s, mut t) = start();
    t.set_fee(100, 4, CAROL, s.by(OWNER));
    t.transfer(ALICE, 100, s.by(ALICE));
    assert!(t.balance_of(ALICE) == 999);
    t.approve(CAROL, 101, s.by(ALICE));
    t.transfer_from(ALICE, BOB, 101, s.by(CAROL));
    assert!(t.balance_of(BOB) == 99 && t.allowance(ALICE, CAROL) == 0);
    t.transfer(BOB, 600, s.by(ALICE));
    assert!(t.balance_of(CAROL) == 7);
    t.set_fee(100, 0, CAROL, s.by(OWNER));
    t.transfer(BOB, 100, s.by(ALICE));
    assert!(t.balance_of(CAROL) == 7);
    finish(s, t)
}

#[test]
fun test_fees__are_waived_for_the_collector() {
    let (mut s, mut t) = start();
    t.set_fee(500, MAX, CAROL, s.by(OWNER));
    t.transfer(CAROL, 200, s.by(ALICE));
    emitted<it::Transferred>(with(ALICE).and(CAROL).and(200u64).and(0u64));
    t.transfer(BOB, 100, s.by(CAROL));
    assert!(t.balance_of(BOB) == 100);
    finish(s, t)
}

#[test]
fun test_pause_transfers__stops_them() {
    let (mut s, mut t) = start();
    t.approve(BOB, 50, s.by(ALICE));
    t.pause(s.by(PAUSER));
    t.transfer(BOB, 1, s.by(ALICE)); // fails: Paused
    t.transfer_from(ALICE, CAROL, 1, s.by(BOB)); // fails: Paused
    t.approve(BOB, 51, s.by(ALICE)); // fails: Paused
    t.approve(BOB, 50, s.by(ALICE));
    t.approve(BOB, 20, s.by(ALICE));
    t.set_fee(1, 1, CAROL, s.by(OWNER));
    t.unpause(s.by(OWNER));
    t.transfer_from(ALICE, CAROL, 20, s.by(BOB));
    finish(s, t)
}

#[test]
fun test_blocklist_transfers__stops_every_party() {
    let (mut s, mut t) = start();
    t.approve(BOB, 50, s.by(ALICE));
    t.set_blocked(ALICE, true, s.by(LISTER));
    t.transfer_from(ALICE, CAROL, 1, s.by(BOB)); // fails: Blocked
    t.transfer(CAROL, 1, s.by(ALICE)); // fails: Blocked
    t.approve(BOB, 51, s.by(ALICE)); // fails: Blocked
    t.approve(BOB, 50, s.by(ALICE));
    t.approve(BOB, 40, s.by(ALICE));
    t.set_blocked(ALICE, false, s.by(LISTER));
    t.set_blocked(BOB, true, s.by(LISTER));
    t.transfer_from(ALICE, CAROL, 1, s.by(BOB)); // fails: Blocked
    t.approve(BOB, 41, s.by(ALICE)); // fails: Blocked
    t.approve(BOB, 30, s.by(ALICE));
    t.set_blocked(BOB, false, s.by(LISTER));
    t.set_blocked(CAROL, true, s.by(LISTER));
    t.transfer_from(ALICE, CAROL, 1, s.by(BOB)); // fails: Blocked
    t.transfer(CAROL, 1, s.by(ALICE)); // fails: Blocked
    t.transfer_from(ALICE, BOB, 30, s.by(BOB));
    finish(s, t)
}

#[test]
fun test_blocklist_transfers__a_blocked_collector_gets_nothing() {
    let (mut s, mut t) = start();
    t.set_fee(500, MAX, CAROL, s.by(OWNER));
    t.set_blocked(CAROL, true, s.by(LISTER));
    t.set_fee(1, 1, CAROL, s.by(OWNER)); // fails: Blocked
    t.transfer(BOB, 100, s.by(ALICE));
    assert!(t.balance_of(BOB) == 100 && t.balance_of(CAROL) == 0);
    finish(s, t)
}
