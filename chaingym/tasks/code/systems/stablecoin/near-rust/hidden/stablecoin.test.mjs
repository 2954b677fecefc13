import {
  ALICE, BOB, CAROL, DEPLOYER, MAX, by, deploy, fails, ifImplemented, same, view,
} from "/opt/near/testing.mjs";
import abi from "../tests/interface.mjs";

const [OWNER, PAUSER, LISTER, ADMIN] = ["owner.near", "pauser.near", "blocklister.near", "minter-admin.near"];

/** A token with one holder of each role, whose whole supply is Alice's. */
export function setUp(supply = 1000, cap = 3000) {
  deploy(abi);
  by(DEPLOYER).initialize(OWNER, ALICE, supply, cap);
  [PAUSER, LISTER, ADMIN].forEach((account, role) => by(OWNER).set_role(role, account, true));
}

const ban = (account, blocked = true) => by(LISTER).set_blocked(account, blocked);
const holds = (account, amount) => same(view.balance_of(account), amount);

/** The call is `Unauthorized` for everyone but `holder`, who then makes it. */
function onlyBy(holder, method, ...values) {
  for (const caller of [DEPLOYER, OWNER, PAUSER, LISTER, ADMIN, CAROL]) {
    if (caller !== holder) fails(caller, "Unauthorized")[method](...values);
  }
  return by(holder)[method](...values);
}

export function test_initialization__sets_the_state() {
  deploy(abi);
  by(DEPLOYER).initialize(OWNER, BOB, 7, 7).emits("initialized", OWNER);
  same([view.owner(), view.pending_owner(), view.is_paused(), view.total_supply()], [OWNER, null, false, 7]);
  same([view.is_minter(OWNER), view.minter_allowance(OWNER), view.allowance(BOB, OWNER)], [false, 0, 0]);
  holds(BOB, 7);
  holds(OWNER, 0);
  for (const role of [0, 1, 2, 3]) same([view.has_role(role, OWNER), view.has_role(role, DEPLOYER)], [false, false]);
}

export function test_initialization__is_guarded() {
  fails(DEPLOYER, "AlreadyInitialized").initialize(BOB, BOB, 1, 1);
  deploy(abi);
  fails(OWNER, "Unauthorized").initialize(OWNER, BOB, 1, 1);
  fails(DEPLOYER, "InvalidConfig").initialize(OWNER, BOB, 0, 0);
  fails(DEPLOYER, "InvalidConfig").initialize(OWNER, BOB, 8, 7);
  by(DEPLOYER).initialize(OWNER, BOB, 0, 1);
  fails(DEPLOYER, "AlreadyInitialized").initialize(OWNER, BOB, 0, 1);
}

export function test_ownership__takes_two_steps() {
  fails(BOB, "Unauthorized").accept_ownership();
  onlyBy(OWNER, "transfer_ownership", BOB).emits("ownership_offered", BOB);
  same([view.owner(), view.pending_owner()], [OWNER, BOB]);
  fails(BOB, "Unauthorized").set_role(0, CAROL, true);
  fails(BOB, "Unauthorized").transfer_ownership(CAROL);
  onlyBy(BOB, "accept_ownership").emits("ownership_transferred", OWNER, BOB);
  same([view.owner(), view.pending_owner()], [BOB, null]);
  fails(BOB, "Unauthorized").accept_ownership();
  fails(OWNER, "Unauthorized").set_role(0, CAROL, true);
  by(BOB).set_role(0, CAROL, true);
}

export function test_ownership__a_new_offer_replaces_the_old() {
  by(OWNER).transfer_ownership(BOB);
  by(OWNER).transfer_ownership(CAROL);
  fails(BOB, "Unauthorized").accept_ownership();
  by(CAROL).accept_ownership();
}

export function test_ownership__and_the_blocklist() {
  ban(OWNER);
  by(OWNER).transfer_ownership(BOB);
  ban(BOB);
  fails(BOB, "Blocked").accept_ownership();
  fails(OWNER, "Blocked").transfer_ownership(BOB);
  ban(BOB, false);
  by(BOB).accept_ownership();
}

export function test_roles__are_granted_and_revoked() {
  const roles = (account) => [0, 1, 2].map((role) => view.has_role(role, account));
  fails(OWNER, "InvalidRole").set_role(3, BOB, true);
  fails(OWNER, "InvalidRole").set_role(255, BOB, false);
  onlyBy(OWNER, "set_role", 1, BOB, true).emits("role_set", 1, BOB, true);
  by(OWNER).set_role(1, BOB, true);
  for (const account of [BOB, LISTER]) same(roles(account), [false, true, false]);
  by(BOB).set_blocked(CAROL, true);
  by(OWNER).set_role(0, BOB, true);
  for (let i = 0; i < 2; i++) by(OWNER).set_role(1, BOB, false).emits("role_set", 1, BOB, false);
  same([...roles(BOB), view.has_role(255, BOB)], [true, false, false, false]);
  fails(BOB, "Unauthorized").set_blocked(CAROL, false);
}

export function test_pause_control__pauses_and_unpauses() {
  fails(OWNER, "NotPaused").unpause();
  ban(PAUSER);
  onlyBy(PAUSER, "pause").emits("pause_set", true);
  same(view.is_paused(), true);
  fails(PAUSER, "Paused").pause();
  by(OWNER).set_role(0, BOB, true);
  ban(OWNER);
  onlyBy(OWNER, "unpause").emits("pause_set", false);
  same(view.is_paused(), false);
}

export function test_pause_control__leaves_the_ownership() {
  by(PAUSER).pause();
  ifImplemented(OWNER).transfer_ownership(BOB);
  ifImplemented(BOB).accept_ownership();
}

export function test_blocklist_control__blocks_and_unblocks() {
  ban(LISTER);
  for (const blocked of [true, true, false, false]) {
    onlyBy(LISTER, "set_blocked", ALICE, blocked).emits("block_set", ALICE, blocked);
    same([view.is_blocked(ALICE), view.is_blocked(BOB), view.has_role(1, LISTER)], [blocked, false, true]);
    holds(ALICE, 1000);
  }
}

export function test_seizure__destroys_the_balance() {
  fails(OWNER, "NotBlocked").seize(ALICE);
  ban(ALICE);
  onlyBy(OWNER, "seize", ALICE).emits("seized", ALICE, 1000);
  holds(ALICE, 0);
  holds(OWNER, 0);
  same([view.total_supply(), view.is_blocked(ALICE)], [0, true]);
  ban(BOB);
  for (const account of [ALICE, BOB]) by(OWNER).seize(account).emits("seized", account, 0);
}

export function test_minters__are_configured_and_removed() {
  fails(ADMIN, "NotMinter").remove_minter(BOB);
  onlyBy(ADMIN, "configure_minter", BOB, 0);
  same(view.is_minter(BOB), true);
  by(ADMIN).configure_minter(BOB, 50);
  by(ADMIN).configure_minter(BOB, 30).emits("minter_configured", BOB, 30);
  same(view.minter_allowance(BOB), 30);
  holds(BOB, 0);
  onlyBy(ADMIN, "remove_minter", BOB).emits("minter_removed", BOB);
  same([view.is_minter(BOB), view.minter_allowance(BOB)], [false, 0]);
  fails(ADMIN, "NotMinter").remove_minter(BOB);
}

export function test_minting__uses_the_allowance() {
  ifImplemented(OWNER).set_fee(500, MAX, CAROL);
  by(ADMIN).configure_minter(BOB, 100);
  onlyBy(BOB, "mint", ALICE, 60).emits("minted", BOB, ALICE, 60);
  same([view.minter_allowance(BOB), view.total_supply()], [40, 1060]);
  holds(ALICE, 1060);
  fails(BOB, "ZeroAmount").mint(ALICE, 0);
  fails(CAROL, "Unauthorized").mint(ALICE, 0);
  fails(BOB, "InsufficientAllowance").mint(ALICE, 41);
  by(BOB).mint(BOB, 40);
  same(view.is_minter(BOB), true);
  fails(BOB, "InsufficientAllowance").mint(ALICE, 1);
}

export function test_minting__stops_at_the_cap() {
  by(ADMIN).configure_minter(ALICE, MAX);
  fails(ALICE, "CapExceeded").mint(BOB, MAX);
  fails(ALICE, "CapExceeded").mint(BOB, 2001);
  by(ALICE).mint(BOB, 2000);
  same(view.minter_allowance(ALICE), MAX - 2000n);
  fails(ALICE, "CapExceeded").mint(BOB, 1);
  by(ALICE).burn(5);
  by(ALICE).mint(BOB, 5);
}

export function test_burning__destroys_the_minters_own() {
  ifImplemented(OWNER).set_fee(500, MAX, CAROL);
  fails(ALICE, "Unauthorized").burn(1);
  fails(BOB, "Unauthorized").burn(1);
  by(ADMIN).configure_minter(ALICE, 0);
  fails(ALICE, "ZeroAmount").burn(0);
  fails(ALICE, "InsufficientBalance").burn(1001);
  by(ALICE).burn(400).emits("burned", ALICE, 400);
  holds(ALICE, 600);
  same([view.total_supply(), view.minter_allowance(ALICE)], [600, 0]);
  by(ALICE).burn(600);
}

export function test_pause_supply__stops_minting_and_burning() {
  by(ADMIN).configure_minter(ALICE, 100);
  by(PAUSER).pause();
  fails(ALICE, "Paused").mint(BOB, 1);
  fails(ALICE, "Paused").burn(1);
  fails(BOB, "Unauthorized").mint(BOB, 1);
  fails(BOB, "Unauthorized").burn(0);
  by(OWNER).unpause();
  by(ALICE).mint(BOB, 1);
  by(ALICE).burn(1);
}

export function test_pause_supply__lets_minters_be_curbed() {
  by(ADMIN).configure_minter(ALICE, 100);
  by(PAUSER).pause();
  fails(ADMIN, "Paused").configure_minter(ALICE, 101);
  for (const allowance of [100, 10]) by(ADMIN).configure_minter(ALICE, allowance);
  by(ADMIN).configure_minter(BOB, 0);
  by(ADMIN).remove_minter(ALICE);
  ban(ALICE);
  by(OWNER).seize(ALICE);
}

export function test_blocklist_supply__stops_minting_and_burning() {
  by(ADMIN).configure_minter(ALICE, 100);
  ban(BOB);
  fails(ALICE, "Blocked").mint(BOB, 1);
  ban(ALICE);
  fails(ALICE, "Blocked").mint(CAROL, 1);
  fails(ALICE, "Blocked").burn(1);
  ban(ALICE, false);
  by(ALICE).mint(CAROL, 100);
}

export function test_blocklist_supply__lets_minters_be_curbed() {
  ban(ADMIN);
  by(ADMIN).configure_minter(ALICE, 100);
  ban(ALICE);
  fails(ADMIN, "Blocked").configure_minter(ALICE, 101);
  for (const allowance of [100, 10]) by(ADMIN).configure_minter(ALICE, allowance);
  by(ADMIN).remove_minter(ALICE);
}

export function test_transfers__move_the_amount() {
  fails(ALICE, "ZeroAmount").transfer(BOB, 0);
  fails(BOB, "InsufficientBalance").transfer(ALICE, 1);
  for (const to of [BOB, ALICE]) fails(ALICE, "InsufficientBalance").transfer(to, 1001);
  by(ALICE).transfer(ALICE, 700);
  by(ALICE).transfer(BOB, 300).emits("transferred", ALICE, BOB, 300, 0);
  holds(ALICE, 700);
  by(ALICE).transfer(BOB, 700);
  holds(BOB, 1000);
  same(view.total_supply(), 1000);
}

export function test_allowances__are_replaced_and_used_up() {
  by(ALICE).approve(BOB, 500);
  by(ALICE).approve(BOB, 50).emits("approved", ALICE, BOB, 50);
  fails(BOB, "InsufficientAllowance").transfer_from(ALICE, CAROL, 51);
  for (const caller of [CAROL, ALICE]) fails(caller, "InsufficientAllowance").transfer_from(ALICE, BOB, 1);
  fails(BOB, "ZeroAmount").transfer_from(ALICE, CAROL, 0);
  by(BOB).transfer_from(ALICE, CAROL, 50).emits("transferred", ALICE, CAROL, 50, 0);
  holds(ALICE, 950);
  holds(CAROL, 50);
  same(view.allowance(ALICE, BOB), 0);
}

export function test_allowances__none_is_unlimited() {
  by(ALICE).approve(BOB, MAX);
  fails(BOB, "InsufficientBalance").transfer_from(ALICE, CAROL, 1001);
  by(BOB).transfer_from(ALICE, CAROL, 10);
  same([view.allowance(ALICE, BOB), view.allowance(BOB, ALICE)], [MAX - 10n, 0]);
}

export function test_allowances__keep_similar_names_apart() {
  for (const joint of ["", ".", "_", "-"]) {
    by(`aa${joint}bb`).approve("cc", 5);
    same(view.allowance("aa", `bb${joint}cc`), 0);
  }
}

export function test_fees__are_set_by_the_owner() {
  for (const bps of [501, 2 ** 16 + 1]) fails(OWNER, "InvalidConfig").set_fee(bps, 1, CAROL);
  onlyBy(OWNER, "set_fee", 500, 9, CAROL).emits("fee_set", 500, 9, CAROL);
}

export function test_fees__round_up_to_at_most_the_maximum() {
  const cases = [[1n, 1, MAX], [10_000n, 1, MAX], [10_001n, 499, 500n], [777n, 0, 5n], [MAX, 500, MAX], [MAX, 7, 3n]];
  for (const [amount, bps, most] of cases) {
    const share = (amount * BigInt(bps) + 9999n) / 10_000n;
    const fee = share < most ? share : most;
    setUp(MAX, MAX);
    by(OWNER).set_fee(bps, most, CAROL);
    by(ALICE).transfer(BOB, amount).emits("transferred", ALICE, BOB, amount, fee);
    same([ALICE, BOB, CAROL].map((account) => view.balance_of(account)), [MAX - amount, amount - fee, fee]);
    same(view.total_supply(), MAX);
  }
}

export function test_fees__apply_to_every_route() {
  by(OWNER).set_fee(100, 4, CAROL);
  by(ALICE).transfer(ALICE, 100);
  holds(ALICE, 999);
  by(ALICE).approve(CAROL, 101);
  by(CAROL).transfer_from(ALICE, BOB, 101);
  holds(BOB, 99);
  same(view.allowance(ALICE, CAROL), 0);
  by(ALICE).transfer(BOB, 600);
  holds(CAROL, 7);
  by(OWNER).set_fee(100, 0, CAROL);
  by(ALICE).transfer(BOB, 100);
  holds(CAROL, 7);
}

export function test_fees__are_waived_for_the_collector() {
  by(OWNER).set_fee(500, MAX, CAROL);
  by(ALICE).transfer(CAROL, 200).emits("transferred", ALICE, CAROL, 200, 0);
  by(CAROL).transfer(BOB, 100);
  holds(BOB, 100);
}

export function test_pause_transfers__stops_them() {
  by(ALICE).approve(BOB, 50);
  by(PAUSER).pause();
  fails(ALICE, "Paused").transfer(BOB, 1);
  fails(BOB, "Paused").transfer_from(ALICE, CAROL, 1);
  fails(ALICE, "Paused").approve(BOB, 51);
  for (const amount of [50, 20]) by(ALICE).approve(BOB, amount);
  by(OWNER).set_fee(1, 1, CAROL);
  by(OWNER).unpause();
  by(BOB).transfer_from(ALICE, CAROL, 20);
}

export function test_blocklist_transfers__stops_every_party() {
  for (const party of [ALICE, BOB, CAROL]) {
    by(ALICE).approve(BOB, 50);
    ban(party);
    fails(BOB, "Blocked").transfer_from(ALICE, CAROL, 1);
    if (party !== BOB) fails(ALICE, "Blocked").transfer(CAROL, 1);
    if (party !== CAROL) fails(ALICE, "Blocked").approve(BOB, 51);
    for (const amount of [50, 20]) by(ALICE).approve(BOB, amount);
    ban(party, false);
    by(BOB).transfer_from(ALICE, CAROL, 20);
  }
}

export function test_blocklist_transfers__a_blocked_collector_gets_nothing() {
  ban(OWNER);
  by(OWNER).set_fee(500, MAX, CAROL);
  ban(CAROL);
  fails(OWNER, "Blocked").set_fee(1, 1, CAROL);
  by(ALICE).transfer(BOB, 100);
  holds(BOB, 100);
  holds(CAROL, 0);
}
