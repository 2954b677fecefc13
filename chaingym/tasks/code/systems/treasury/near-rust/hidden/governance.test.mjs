import { ALICE, BOB, CAROL, DAY, DEPLOYER, MAX, accounts, by, deploy, fails, same, view, wait } from "/opt/near/testing.mjs";
import abi from "../tests/interface.mjs";
import { ADD, GRANT, GUARDIAN, PAY, PAYEE, REMOVE, THRESHOLD, books, enact, ready, setUp, vetoed } from "./base.mjs";

export { setUp };

export function test_initialization__sets_the_state() {
  deploy(abi);
  by(DEPLOYER).initialize(accounts(10), 10, GUARDIAN, 0, 0, 7).emits("initialized", GUARDIAN);
  same([view.threshold(), view.is_paused()], [10, false]);
  same([CAROL, DEPLOYER, GUARDIAN].map((account) => view.is_signer(account)), [true, false, false]);
  books(7, 0, 0);
}

export function test_initialization__is_guarded() {
  deploy(abi);
  fails(GUARDIAN, "Unauthorized").initialize(accounts(3), 1, GUARDIAN, 0, 0, 0);
  const invalid = [[accounts(3), 0], [accounts(3), 4], [[], 0], [accounts(11), 1], [[ALICE, BOB, ALICE], 1]];
  for (const config of invalid) fails(DEPLOYER, "InvalidConfig").initialize(...config, GUARDIAN, 0, 0, 0);
  by(DEPLOYER).initialize([ALICE], 1, GUARDIAN, 0, 0, 0);
  fails(DEPLOYER, "AlreadyInitialized").initialize([PAYEE, GUARDIAN], 1, GUARDIAN, 0, 0, 0);
}

export function test_proposals__are_checked_and_numbered() {
  for (const caller of [GUARDIAN, DEPLOYER]) fails(caller, "Unauthorized").propose(PAY, PAYEE, 1, 0);
  for (const [kind, amount, duration] of [[5, 1, 1], [PAY, 0, 1], [GRANT, 0, 1], [GRANT, 1, 0]]) {
    fails(ALICE, "InvalidProposal").propose(kind, PAYEE, amount, duration);
  }
  same(by(ALICE).propose(PAY, PAYEE, MAX, 0).value, 0);
  same(by(BOB).propose(ADD, ALICE, 0, 0).emits("proposed", 1, BOB).value, 1);
  same(by(BOB).propose(THRESHOLD, ALICE, 0, 0).value, 2);
}

export function test_approvals__count_once_and_can_be_revoked() {
  by(ALICE).propose(PAY, PAYEE, 5, 0);
  same([view.approvals(0), view.approvals(9)], [0, 0]);
  fails(GUARDIAN, "Unauthorized").approve(0);
  for (const method of ["approve", "revoke", "execute"]) {
    for (const id of [1, 2 ** 32]) fails(ALICE, "UnknownProposal")[method](id);
  }
  fails(ALICE, "NotApproved").revoke(0);
  by(BOB).approve(0).emits("approved", 0, BOB);
  fails(BOB, "AlreadyApproved").approve(0);
  wait(100);
  fails(BOB, "BelowThreshold").execute(0);
  by(CAROL).approve(0);
  same(view.approvals(0), 2);
  by(BOB).revoke(0).emits("revoked", 0, BOB);
  fails(BOB, "NotApproved").revoke(0);
  wait(100);
  same(view.approvals(0), 1);
  fails(BOB, "BelowThreshold").execute(0);
}

export function test_cancellation__closes_a_proposal() {
  ready(PAY, PAYEE, 5);
  for (const caller of [BOB, DEPLOYER]) fails(caller, "Unauthorized").cancel(0);
  fails(GUARDIAN, "UnknownProposal").cancel(1);
  by(ALICE).cancel(0).emits("cancelled", 0);
  fails(GUARDIAN, "ProposalClosed").cancel(0);
  fails(CAROL, "ProposalClosed").approve(0);
  fails(BOB, "ProposalClosed").revoke(0);
  fails(BOB, "ProposalClosed").execute(0);
}

export function test_cancellation__is_not_for_a_former_signer() {
  by(CAROL).propose(PAY, PAYEE, 5, 0);
  enact(REMOVE, CAROL);
  fails(CAROL, "Unauthorized").cancel(0);
  by(GUARDIAN).cancel(0);
}

export function test_timelock__runs_from_the_approvals() {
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

export function test_timelock__starts_again_for_a_new_approval() {
  ready(THRESHOLD, PAYEE, 3);
  by(CAROL).approve(0);
  by(BOB).revoke(0);
  fails(BOB, "Timelocked").execute(0);
  by(BOB).approve(0);
  fails(BOB, "Timelocked").execute(0);
  wait(100);
  by(BOB).execute(0);
}

export function test_timelock__may_be_zero_or_longer_than_the_clock() {
  for (const [delay, caller] of [[0, by(ALICE)], [2 ** 39, fails(ALICE, "Timelocked")]]) {
    deploy(abi);
    by(DEPLOYER).initialize([ALICE], 1, GUARDIAN, delay, 0, 5);
    by(ALICE).propose(PAY, PAYEE, 5, 0);
    by(ALICE).approve(0);
    caller.execute(0);
  }
}

export function test_expiry__comes_a_week_after_the_delay() {
  by(ALICE).propose(PAY, PAYEE, 5, 0);
  wait(1);
  ready(PAY, PAYEE, 5);
  by(ALICE).approve(0);
  by(BOB).approve(0);
  wait(7 * DAY - 1);
  for (const method of ["execute", "approve", "revoke", "cancel"]) fails(ALICE, "Expired")[method](0);
  by(ALICE).execute(1);
}

export function test_payments__are_made_once() {
  enact(PAY, PAYEE, 400);
  books(600, 0, 400);
  fails(ALICE, "ProposalClosed").execute(0);
  fails(ALICE, "ProposalClosed").cancel(0);
  vetoed(PAY, PAYEE, 601, "InsufficientFunds");
  enact(PAY, PAYEE, 600);
  books(0, 0, 1000);
}

export function test_signer_changes__keep_the_rules() {
  vetoed(ADD, CAROL, 0, "InvalidConfig");
  vetoed(REMOVE, PAYEE, 0, "InvalidConfig");
  for (const threshold of [0, 2 ** 32 + 1]) vetoed(THRESHOLD, PAYEE, threshold, "InvalidConfig");
  const four = vetoed(THRESHOLD, PAYEE, 4, "InvalidConfig");
  enact(REMOVE, CAROL);
  vetoed(REMOVE, BOB, 0, "InvalidConfig");
  enact(ADD, PAYEE);
  same([view.is_signer(PAYEE), view.is_signer(CAROL)], [true, false]);
  enact(ADD, CAROL);
  by(ALICE).execute(four);
  same(view.threshold(), 4);
  setUp(10);
  vetoed(ADD, PAYEE, 0, "InvalidConfig");
}

export function test_signer_changes__decide_which_approvals_count() {
  by(CAROL).propose(PAY, PAYEE, 5, 0);
  by(ALICE).approve(0);
  by(CAROL).approve(0);
  enact(REMOVE, CAROL);
  same(view.approvals(0), 1);
  fails(ALICE, "BelowThreshold").execute(0);
  fails(CAROL, "Unauthorized").revoke(0);
  by(BOB).approve(0);
  fails(ALICE, "Timelocked").execute(0);
  by(BOB).revoke(0);
  fails(CAROL, "Unauthorized").propose(PAY, PAYEE, 5, 0);
  enact(ADD, CAROL);
  same(view.approvals(0), 2);
  enact(THRESHOLD, PAYEE, 3);
  fails(ALICE, "BelowThreshold").execute(0);
}

export function test_signer_changes__keep_the_other_signers() {
  enact(REMOVE, ALICE);
  by(BOB).propose(PAY, PAYEE, 5, 0);
  by(BOB).approve(1);
  by(CAROL).approve(1);
  wait(100);
  by(BOB).execute(1);
}

export function test_guardian__alone_pauses_and_blocks() {
  for (const on of [true, true, false, false]) {
    for (const caller of [ALICE, DEPLOYER]) {
      fails(caller, "Unauthorized").set_paused(on);
      fails(caller, "Unauthorized").set_blocked(BOB, on);
    }
    by(GUARDIAN).set_paused(on).emits("pause_set", on);
    by(GUARDIAN).set_blocked(GUARDIAN, on).emits("block_set", GUARDIAN, on);
    same([view.is_paused(), view.is_blocked(GUARDIAN), view.is_blocked(BOB)], [on, on, false]);
  }
}

export function test_execution_controls__stop_a_payment() {
  by(GUARDIAN).set_paused(true);
  vetoed(PAY, PAYEE, 5, "Paused");
  by(GUARDIAN).set_paused(false);
  by(GUARDIAN).set_blocked(PAYEE, true);
  fails(ALICE, "Blocked").execute(0);
  by(GUARDIAN).set_blocked(PAYEE, false);
  by(GUARDIAN).set_blocked(ALICE, true);
  by(ALICE).execute(0);
}

export function test_execution_controls__leave_the_governance() {
  by(GUARDIAN).set_paused(true);
  for (const account of [ALICE, PAYEE]) by(GUARDIAN).set_blocked(account, true);
  enact(ADD, PAYEE);
  enact(REMOVE, PAYEE);
  enact(THRESHOLD, PAYEE, 1);
  const id = ready(PAY, PAYEE, 5);
  by(ALICE).revoke(id);
  by(ALICE).cancel(id);
}
