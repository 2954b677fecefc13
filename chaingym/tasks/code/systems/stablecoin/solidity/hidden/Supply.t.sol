// SPDX-License-Identifier: MIT
pragma solidity ^0.8.27;

import {Base, I} from "./Base.sol";

contract Supply is Base {
    function test_minters__are_configured_and_removed() public {
        onlyFor(ADMIN, abi.encodeCall(I.configureMinter, (BOB, 5)));
        fails(ADMIN, "NotMinter").removeMinter(BOB);
        by(ADMIN).configureMinter(BOB, 0);
        require(token.isMinter(BOB));
        by(ADMIN).configureMinter(BOB, 50);
        announces();
        emit I.MinterConfigured(BOB, 30);
        by(ADMIN).configureMinter(BOB, 30);
        require(token.minterAllowance(BOB) == 30);
        onlyFor(ADMIN, abi.encodeCall(I.removeMinter, (BOB)));
        announces();
        emit I.MinterRemoved(BOB);
        by(ADMIN).removeMinter(BOB);
        require(!token.isMinter(BOB) && token.minterAllowance(BOB) == 0);
        fails(ADMIN, "NotMinter").removeMinter(BOB);
    }

    function test_minting__uses_the_allowance() public {
        unlessCut(OWNER, abi.encodeCall(I.setFee, (500, MAX, CAROL)));
        by(ADMIN).configureMinter(BOB, 100);
        announces();
        emit I.Minted(BOB, ALICE, 60);
        by(BOB).mint(ALICE, 60);
        require(token.minterAllowance(BOB) == 40 && token.totalSupply() == 1060);
        holds(ALICE, 1060);
        fails(BOB, "ZeroAmount").mint(ALICE, 0);
        fails(BOB, "InsufficientAllowance").mint(ALICE, 41);
        by(BOB).mint(BOB, 40);
        require(token.isMinter(BOB));
        fails(BOB, "InsufficientAllowance").mint(ALICE, 1);
        fails(OWNER, "Unauthorized").mint(ALICE, 1);
        fails(ADMIN, "Unauthorized").mint(ALICE, 1);
    }

    function test_minting__stops_at_the_cap() public {
        by(ADMIN).configureMinter(ALICE, MAX);
        fails(ALICE, "CapExceeded").mint(BOB, MAX);
        fails(ALICE, "CapExceeded").mint(BOB, 2001);
        by(ALICE).mint(BOB, 2000);
        require(token.minterAllowance(ALICE) == MAX - 2000);
        fails(ALICE, "CapExceeded").mint(BOB, 1);
        by(ALICE).burn(5);
        by(ALICE).mint(BOB, 5);
    }

    function test_burning__destroys_the_minters_own() public {
        unlessCut(OWNER, abi.encodeCall(I.setFee, (500, MAX, CAROL)));
        fails(ALICE, "Unauthorized").burn(1);
        by(ADMIN).configureMinter(ALICE, 0);
        fails(ALICE, "ZeroAmount").burn(0);
        fails(ALICE, "InsufficientBalance").burn(1001);
        announces();
        emit I.Burned(ALICE, 400);
        by(ALICE).burn(400);
        holds(ALICE, 600);
        require(token.totalSupply() == 600 && token.minterAllowance(ALICE) == 0);
        by(ALICE).burn(600);
    }

    function test_pause_supply__stops_minting_and_burning() public {
        by(ADMIN).configureMinter(ALICE, 100);
        by(PAUSER).pause();
        fails(ALICE, "Paused").mint(BOB, 1);
        fails(ALICE, "Paused").burn(1);
        fails(BOB, "Unauthorized").mint(BOB, 0);
        fails(BOB, "Unauthorized").burn(0);
        by(OWNER).unpause();
        by(ALICE).mint(BOB, 1);
        by(ALICE).burn(1);
    }

    function test_pause_supply__lets_minters_be_curbed() public {
        by(ADMIN).configureMinter(ALICE, 100);
        by(PAUSER).pause();
        fails(ADMIN, "Paused").configureMinter(ALICE, 101);
        by(ADMIN).configureMinter(ALICE, 100);
        by(ADMIN).configureMinter(ALICE, 10);
        by(ADMIN).configureMinter(BOB, 0);
        by(ADMIN).removeMinter(ALICE);
        ban(ALICE, true);
        by(OWNER).seize(ALICE);
    }

    function test_blocklist_supply__stops_minting_and_burning() public {
        by(ADMIN).configureMinter(ALICE, 100);
        ban(BOB, true);
        fails(ALICE, "Blocked").mint(BOB, 1);
        ban(ALICE, true);
        fails(ALICE, "Blocked").mint(CAROL, 1);
        fails(ALICE, "Blocked").burn(1);
        ban(ALICE, false);
        by(ALICE).mint(CAROL, 100);
    }

    function test_blocklist_supply__lets_minters_be_curbed() public {
        ban(ADMIN, true);
        by(ADMIN).configureMinter(ALICE, 100);
        ban(ALICE, true);
        fails(ADMIN, "Blocked").configureMinter(ALICE, 101);
        by(ADMIN).configureMinter(ALICE, 100);
        by(ADMIN).configureMinter(ALICE, 10);
        by(ADMIN).removeMinter(ALICE);
    }
}
