import {
  ALICE, BOB, CAROL, DEPLOYER, MAX, accounts, by, deploy, fails, ifImplemented, same, view,
} from "/opt/near/testing.mjs";
import abi from "../tests/interface.mjs";

const [OWNER, USER, PAYEE] = ["owner.near", "user.near", "payee.near"];
const HERE = 7;
const remote = (place) => Array.from({ length: 32 }, (_, i) => (i === place ? 128 : 0));
const FAR = remote(0);

/** The user holds all 1000, and two of Alice, Bob and Carol attest. Domains 0 and 9 are open. */
export function setUp() {
  deploy(abi);
  by(DEPLOYER).initialize(OWNER, HERE, accounts(3), 2, USER, 1000);
  for (const domain of [0, 9]) by(OWNER).set_domain(domain, 400, 500);
}

function vouch(source, nonce, amount) {
  for (const attester of [ALICE, BOB]) by(attester).attest(source, HERE, nonce, PAYEE, amount);
}

function arrive(source, nonce, amount) {
  vouch(source, nonce, amount);
  return by(USER).deliver(source, nonce, PAYEE, amount);
}

const books = (...wanted) => same([view.total_supply(), view.balance_of(PAYEE), view.held(PAYEE)], wanted);

function byOwnerOnly(method, ...values) {
  for (const caller of [DEPLOYER, ALICE, USER]) fails(caller, "Unauthorized")[method](...values);
  return by(OWNER)[method](...values);
}

export function test_initialization__sets_the_state() {
  deploy(abi);
  by(DEPLOYER).initialize(OWNER, 0, accounts(10), 10, PAYEE, 7).emits("initialized", OWNER);
  same([view.threshold(), view.is_paused(), view.limit(0), view.ceiling(1)], [10, false, 0, 0]);
  same([CAROL, DEPLOYER, OWNER].map((account) => view.is_attester(account)), [true, false, false]);
  books(7, 7, 0);
}

export function test_initialization__is_guarded() {
  deploy(abi);
  fails(OWNER, "Unauthorized").initialize(OWNER, 0, accounts(3), 1, USER, 0);
  const invalid = [[accounts(3), 0], [accounts(3), 4], [[], 0], [accounts(11), 1], [[ALICE, BOB, ALICE], 1]];
  for (const [list, threshold] of invalid) fails(DEPLOYER, "InvalidConfig").initialize(OWNER, 0, list, threshold, USER, 0);
  by(DEPLOYER).initialize(OWNER, 0, [ALICE], 1, USER, 0);
  fails(DEPLOYER, "AlreadyInitialized").initialize(OWNER, 0, [PAYEE, USER], 1, USER, 0);
}

export function test_attester_set__is_the_owners() {
  byOwnerOnly("add_attester", USER).emits("attester_set", USER, true);
  byOwnerOnly("remove_attester", ALICE).emits("attester_set", ALICE, false);
  byOwnerOnly("set_threshold", 3).emits("threshold_set", 3);
  same([USER, BOB, CAROL, ALICE].map((account) => view.is_attester(account)), [true, true, true, false]);
  same(view.threshold(), 3);
}

export function test_attester_set__keeps_the_rules() {
  const refused = fails(OWNER, "InvalidConfig");
  refused.add_attester(CAROL);
  refused.remove_attester(USER);
  by(OWNER).remove_attester(CAROL);
  for (const threshold of [0, 3, 257]) refused.set_threshold(threshold);
  refused.remove_attester(BOB);
  for (const account of accounts(10).slice(2)) by(OWNER).add_attester(account);
  refused.add_attester(USER);
}

export function test_domains__are_the_owners() {
  fails(OWNER, "InvalidDomain").set_domain(HERE, 1, 1);
  byOwnerOnly("set_domain", 9, 0, 5).emits("domain_set", 9, 0, 5);
  same([view.limit(9), view.ceiling(9), view.limit(0), view.ceiling(0)], [0, 5, 400, 500]);
}

export function test_switches__are_the_owners() {
  for (const on of [true, true, false, false]) {
    byOwnerOnly("set_paused", on).emits("pause_set", on);
    byOwnerOnly("set_blocked", OWNER, on).emits("block_set", OWNER, on);
    same([view.is_paused(), view.is_blocked(OWNER), view.is_blocked(BOB)], [on, on, false]);
    by(OWNER).set_domain(3, 1, 1);
    ifImplemented(OWNER).add_attester(OWNER);
    ifImplemented(OWNER).set_threshold(1);
    ifImplemented(OWNER).remove_attester(OWNER);
  }
}

export function test_burning__takes_the_callers_tokens() {
  fails(ALICE, "InsufficientBalance").dispatch(9, FAR, 1);
  by(USER).dispatch(9, FAR, 400);
  by(USER).dispatch(9, FAR, 300).emits("dispatched", 9, 1, USER, FAR, 300);
  same([view.balance_of(USER), view.total_supply()], [300, 300]);
  fails(USER, "InsufficientBalance").dispatch(9, FAR, 301);
  by(USER).dispatch(9, FAR, 300);
}

export function test_nonces__count_for_each_destination() {
  same([9, 9, 0].map((destination) => by(USER).dispatch(destination, FAR, 1).value), [0, 1, 0]);
  by(OWNER).set_domain(9, 0, 0);
  same(view.next_nonce(9), 2);
  by(OWNER).set_domain(9, 5, 0);
  same(by(USER).dispatch(9, FAR, 1).value, 2);
  same([view.next_nonce(9), view.next_nonce(0), view.next_nonce(3), view.is_delivered(9, 0)], [3, 1, 0, false]);
}

export function test_outbound_limits__are_kept() {
  fails(USER, "InvalidRecipient").dispatch(9, Array(32).fill(0), 1);
  fails(USER, "ZeroAmount").dispatch(9, FAR, 0);
  fails(USER, "LimitExceeded").dispatch(9, FAR, 401);
  by(USER).dispatch(9, remote(31), 400);
  by(OWNER).set_domain(9, 0, 500);
  for (const closed of [3, HERE, 9]) fails(USER, "InvalidDomain").dispatch(closed, FAR, 1);
}

export function test_outbound_controls__stop_a_dispatch() {
  by(OWNER).set_paused(true);
  fails(USER, "Paused").dispatch(9, FAR, 1);
  by(OWNER).set_paused(false);
  by(OWNER).set_blocked(USER, true);
  fails(USER, "Blocked").dispatch(9, FAR, 1);
  by(OWNER).set_blocked(USER, false);
  by(USER).dispatch(9, FAR, 1);
}

export function test_attestation__is_checked() {
  for (const caller of [OWNER, DEPLOYER]) fails(caller, "Unauthorized").attest(9, HERE, 0, PAYEE, 5);
  fails(ALICE, "WrongDestination").attest(9, 0, 0, PAYEE, 5);
  for (const source of [3, HERE]) fails(ALICE, "InvalidDomain").attest(source, HERE, 0, PAYEE, 5);
  fails(ALICE, "ZeroAmount").attest(9, HERE, 0, PAYEE, 0);
  by(ALICE).attest(9, HERE, 4, PAYEE, MAX).emits("attested", 9, 4, ALICE);
  fails(ALICE, "AlreadyAttested").attest(9, HERE, 4, PAYEE, MAX);
  same([view.attestations(9, 4, PAYEE, MAX), view.attestations(9, 5, PAYEE, 0)], [1, 0]);
}

export function test_attestation__another_withdraws_the_earlier() {
  vouch(9, 0, 5);
  by(BOB).attest(9, HERE, 0, PAYEE, 6);
  same([view.attestations(9, 0, PAYEE, 5), view.attestations(9, 0, PAYEE, 6)], [1, 1]);
  fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
  by(BOB).attest(9, HERE, 0, USER, 6);
  by(BOB).attest(9, HERE, 0, PAYEE, 5);
  by(USER).deliver(9, 0, PAYEE, 5);
}

export function test_quorum__is_for_exactly_the_message() {
  by(ALICE).attest(9, HERE, 1, PAYEE, 50);
  by(BOB).attest(9, HERE, 1, USER, 50);
  by(BOB).attest(0, HERE, 1, PAYEE, 50);
  by(BOB).attest(9, HERE, 2, PAYEE, 50);
  fails(BOB, "BelowThreshold").deliver(9, 1, PAYEE, 50);
  by(CAROL).attest(9, HERE, 1, PAYEE, 50);
  books(1000, 0, 0);
  fails(USER, "BelowThreshold").deliver(9, 1, PAYEE, 49);
  fails(USER, "BelowThreshold").deliver(9, 1, USER, 50);
  fails(USER, "BelowThreshold").deliver(9, 3, PAYEE, 50);
  by(DEPLOYER).deliver(9, 1, PAYEE, 50).emits("delivered", 9, 1, PAYEE, 50);
  books(1050, 50, 0);
}

export function test_rotation__decides_which_attestations_count() {
  vouch(9, 0, 5);
  by(OWNER).remove_attester(ALICE);
  same(view.attestations(9, 0, PAYEE, 5), 1);
  fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
  fails(ALICE, "Unauthorized").attest(9, HERE, 1, PAYEE, 5);
  by(OWNER).add_attester(ALICE);
  by(OWNER).set_threshold(3);
  same(view.attestations(9, 0, PAYEE, 5), 2);
  fails(USER, "BelowThreshold").deliver(9, 0, PAYEE, 5);
  by(CAROL).attest(9, HERE, 0, PAYEE, 5);
  by(USER).deliver(9, 0, PAYEE, 5);
}

export function test_rotation__keeps_the_other_attesters() {
  vouch(9, 0, 5);
  by(OWNER).remove_attester(CAROL);
  by(USER).deliver(9, 0, PAYEE, 5);
}

export function test_replay__is_refused() {
  arrive(9, 0, 5);
  same([view.is_delivered(9, 0), view.is_delivered(0, 0), view.is_delivered(9, 1)], [true, false, false]);
  fails(USER, "AlreadyDelivered").deliver(9, 0, PAYEE, 5);
  fails(ALICE, "AlreadyDelivered").attest(9, HERE, 0, PAYEE, 6);
  by(OWNER).set_domain(9, 0, 0);
  by(OWNER).set_domain(9, 400, 500);
  fails(USER, "AlreadyDelivered").deliver(9, 0, PAYEE, 5);
}

export function test_replay__leaves_other_nonces_in_any_order() {
  for (const [source, nonce] of [[9, MAX], [9, 2 ** 32], [9, 0], [0, 0], [0, 9]]) arrive(source, nonce, 5);
  books(1025, 25, 0);
  same(view.next_nonce(9), 0);
}

export function test_inbound_limits__are_those_at_delivery() {
  vouch(9, 0, 401);
  fails(USER, "LimitExceeded").deliver(9, 0, PAYEE, 401);
  by(OWNER).set_domain(9, 0, 500);
  fails(USER, "InvalidDomain").deliver(9, 0, PAYEE, 401);
  fails(USER, "ZeroAmount").deliver(0, 0, PAYEE, 0);
  fails(CAROL, "InvalidDomain").attest(9, HERE, 0, PAYEE, 401);
  by(OWNER).set_domain(9, 401, 500);
  by(USER).deliver(9, 0, PAYEE, 401);
}

export function test_exposure__is_bounded_for_each_domain() {
  arrive(9, 0, 400);
  vouch(9, 1, 101);
  by(USER).dispatch(0, FAR, 50);
  by(OWNER).set_domain(9, 0, 0);
  by(OWNER).set_domain(9, 400, 500);
  fails(USER, "CeilingExceeded").deliver(9, 1, PAYEE, 101);
  by(USER).dispatch(9, FAR, 1);
  by(USER).deliver(9, 1, PAYEE, 101);
  by(OWNER).set_domain(9, 400, 10);
  vouch(9, 2, 1);
  fails(USER, "CeilingExceeded").deliver(9, 2, PAYEE, 1);
}

export function test_exposure__lets_what_was_burned_come_back() {
  by(OWNER).set_domain(9, 400, 0);
  by(USER).dispatch(9, FAR, 300);
  arrive(9, 0, 100);
  arrive(9, 1, 200);
  by(OWNER).set_domain(9, MAX, MAX);
  arrive(9, 2, 2n ** 63n);
}

export function test_inbound_controls__stop_deliveries_only() {
  by(OWNER).set_paused(true);
  by(OWNER).set_blocked(ALICE, true);
  vouch(9, 0, 5);
  fails(USER, "Paused").deliver(9, 0, PAYEE, 5);
  by(OWNER).set_paused(false);
  fails(ALICE, "Blocked").deliver(9, 0, PAYEE, 5);
  by(USER).deliver(9, 0, PAYEE, 5);
}

export function test_escrow__holds_and_releases() {
  arrive(9, 0, 1);
  fails(PAYEE, "NothingHeld").release();
  by(OWNER).set_blocked(PAYEE, true);
  arrive(9, 1, 400).emits("delivered", 9, 1, PAYEE, 400);
  arrive(9, 2, 99);
  books(1500, 1, 499);
  fails(USER, "AlreadyDelivered").deliver(9, 2, PAYEE, 99);
  vouch(9, 3, 1);
  fails(USER, "CeilingExceeded").deliver(9, 3, PAYEE, 1);
  fails(PAYEE, "Blocked").release();
  by(OWNER).set_blocked(PAYEE, false);
  by(OWNER).set_paused(true);
  fails(PAYEE, "Paused").release();
  by(OWNER).set_paused(false);
  books(1500, 1, 499);
  by(PAYEE).release().emits("released", PAYEE, 499);
  books(1500, 500, 0);
  fails(PAYEE, "NothingHeld").release();
}
