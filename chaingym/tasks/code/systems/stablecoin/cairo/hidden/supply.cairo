use super::base::{ADMIN, OWNER, PAUSER, ban, holds, only_for, start};
use super::harness::{ALICE, BOB, CAROL, MAX, emitted, fails, ok, shows, unless_cut};

#[test]
fn test_minters__are_configured_and_removed() {
    let c = start();
    only_for(c, ADMIN, selector!("configure_minter"), [BOB, 5].span());
    fails(c, ADMIN, 'NotMinter', selector!("remove_minter"), [BOB].span());
    ok(c, ADMIN, selector!("configure_minter"), [BOB, 0].span());
    shows(c, selector!("is_minter"), [BOB].span(), 1);
    ok(c, ADMIN, selector!("configure_minter"), [BOB, 50].span());
    ok(c, ADMIN, selector!("configure_minter"), [BOB, 30].span());
    emitted(c, selector!("MinterConfigured"), [BOB, 30].span());
    shows(c, selector!("minter_allowance"), [BOB].span(), 30);
    only_for(c, ADMIN, selector!("remove_minter"), [BOB].span());
    ok(c, ADMIN, selector!("remove_minter"), [BOB].span());
    emitted(c, selector!("MinterRemoved"), [BOB].span());
    shows(c, selector!("is_minter"), [BOB].span(), 0);
    shows(c, selector!("minter_allowance"), [BOB].span(), 0);
    fails(c, ADMIN, 'NotMinter', selector!("remove_minter"), [BOB].span());
}

#[test]
fn test_minting__uses_the_allowance() {
    let c = start();
    unless_cut(c, OWNER, selector!("set_fee"), [500, MAX, CAROL].span());
    ok(c, ADMIN, selector!("configure_minter"), [BOB, 100].span());
    ok(c, BOB, selector!("mint"), [ALICE, 60].span());
    emitted(c, selector!("Minted"), [BOB, ALICE, 60].span());
    shows(c, selector!("minter_allowance"), [BOB].span(), 40);
    shows(c, selector!("total_supply"), [].span(), 1060);
    holds(c, ALICE, 1060);
    fails(c, BOB, 'ZeroAmount', selector!("mint"), [ALICE, 0].span());
    fails(c, BOB, 'InsufficientAllowance', selector!("mint"), [ALICE, 41].span());
    ok(c, BOB, selector!("mint"), [BOB, 40].span());
    shows(c, selector!("is_minter"), [BOB].span(), 1);
    fails(c, BOB, 'InsufficientAllowance', selector!("mint"), [ALICE, 1].span());
    fails(c, OWNER, 'Unauthorized', selector!("mint"), [ALICE, 1].span());
    fails(c, ADMIN, 'Unauthorized', selector!("mint"), [ALICE, 1].span());
}

#[test]
fn test_minting__stops_at_the_cap() {
    let c = start();
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, MAX].span());
    fails(c, ALICE, 'CapExceeded', selector!("mint"), [BOB, MAX].span());
    fails(c, ALICE, 'CapExceeded', selector!("mint"), [BOB, 2001].span());
    ok(c, ALICE, selector!("mint"), [BOB, 2000].span());
    shows(c, selector!("minter_allowance"), [ALICE].span(), MAX - 2000);
    fails(c, ALICE, 'CapExceeded', selector!("mint"), [BOB, 1].span());
    ok(c, ALICE, selector!("burn"), [5].span());
    ok(c, ALICE, selector!("mint"), [BOB, 5].span());
}

#[test]
fn test_burning__destroys_the_minters_own() {
    let c = start();
    unless_cut(c, OWNER, selector!("set_fee"), [500, MAX, CAROL].span());
    fails(c, ALICE, 'Unauthorized', selector!("burn"), [1].span());
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 0].span());
    fails(c, ALICE, 'ZeroAmount', selector!("burn"), [0].span());
    fails(c, ALICE, 'InsufficientBalance', selector!("burn"), [1001].span());
    ok(c, ALICE, selector!("burn"), [400].span());
    emitted(c, selector!("Burned"), [ALICE, 400].span());
    holds(c, ALICE, 600);
    shows(c, selector!("total_supply"), [].span(), 600);
    shows(c, selector!("minter_allowance"), [ALICE].span(), 0);
    ok(c, ALICE, selector!("burn"), [600].span());
}

#[test]
fn test_pause_supply__stops_minting_and_burning() {
    let c = start();
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ok(c, PAUSER, selector!("pause"), [].span());
    fails(c, ALICE, 'Paused', selector!("mint"), [BOB, 1].span());
    fails(c, ALICE, 'Paused', selector!("burn"), [1].span());
    fails(c, BOB, 'Unauthorized', selector!("mint"), [BOB, 0].span());
    fails(c, BOB, 'Unauthorized', selector!("burn"), [0].span());
    ok(c, OWNER, selector!("unpause"), [].span());
    ok(c, ALICE, selector!("mint"), [BOB, 1].span());
    ok(c, ALICE, selector!("burn"), [1].span());
}

#[test]
fn test_pause_supply__lets_minters_be_curbed() {
    let c = start();
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ok(c, PAUSER, selector!("pause"), [].span());
    fails(c, ADMIN, 'Paused', selector!("configure_minter"), [ALICE, 101].span());
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 10].span());
    ok(c, ADMIN, selector!("configure_minter"), [BOB, 0].span());
    ok(c, ADMIN, selector!("remove_minter"), [ALICE].span());
    ban(c, ALICE, 1);
    ok(c, OWNER, selector!("seize"), [ALICE].span());
}

#[test]
fn test_blocklist_supply__stops_minting_and_burning() {
    let c = start();
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ban(c, BOB, 1);
    fails(c, ALICE, 'Blocked', selector!("mint"), [BOB, 1].span());
    ban(c, ALICE, 1);
    fails(c, ALICE, 'Blocked', selector!("mint"), [CAROL, 1].span());
    fails(c, ALICE, 'Blocked', selector!("burn"), [1].span());
    ban(c, ALICE, 0);
    ok(c, ALICE, selector!("mint"), [CAROL, 100].span());
}

#[test]
fn test_blocklist_supply__lets_minters_be_curbed() {
    let c = start();
    ban(c, ADMIN, 1);
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ban(c, ALICE, 1);
    fails(c, ADMIN, 'Blocked', selector!("configure_minter"), [ALICE, 101].span());
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 100].span());
    ok(c, ADMIN, selector!("configure_minter"), [ALICE, 10].span());
    ok(c, ADMIN, selector!("remove_minter"), [ALICE].span());
}
