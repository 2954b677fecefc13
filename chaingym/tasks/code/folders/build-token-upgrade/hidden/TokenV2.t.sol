// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC1967Utils} from "@openzeppelin/contracts/proxy/ERC1967/ERC1967Utils.sol";
import {Base, I, TokenV1} from "./Base.sol";

contract TokenV2Tests is Base {
    function test_migration__state_and_rules() public {
        require(keccak256(bytes(token.name())) == keccak256(bytes(NAME)) && token.owner() == ADMIN && token.decimals() == 18);
        compare();
        transfer(2, 0, 1);
        transfer(1, 1, 700);
        spend(1, 0, 2, 51);
        agree(false, ALICE, abi.encodeCall(I.transfer, (address(0), 1)));
        agree(false, BOB, abi.encodeCall(I.transferFrom, (ALICE, address(0), 1)));
        agree(true, ALICE, abi.encodeCall(I.approve, (address(0), 1)));
        agree(false, ADMIN, abi.encodeCall(I.mint, (address(0), 1)));
        agree(false, ALICE, abi.encodeCall(I.mint, (ALICE, 1)));
        agree(false, carol, abi.encodeCall(I.setFrozen, (carol, false)));
        vm.expectEmit(subject);
        emit I.Transfer(BOB, carol, 701);
        spend(0, 1, 2, 701);
        vm.expectEmit(subject);
        emit I.Transfer(address(0), carol, 2 ** 200);
        mint(2, 2 ** 200);
        vm.expectEmit(subject);
        emit I.Approval(ALICE, BOB, 0);
        approve(0, 1, 0);
        compare();
    }

    function test_migration__initialised_once() public {
        split(3);
        snapshot();
        agree(false, ALICE, abi.encodeCall(TokenV1.initialize, ("Mine", ALICE)));
        agree(false, ADMIN, abi.encodeCall(TokenV1.initialize, ("Mine", ALICE)));
        upgrade(false, ADMIN, implementation);
        agree(false, ALICE, abi.encodeCall(I.initializeV2, (ALICE)));
        agree(false, ADMIN, abi.encodeCall(I.initializeV2, (address(0))));
        agree(false, ADMIN, abi.encodeCall(I.scheduleUpgrade, (implementation)));
        require(token.guardian() == address(0));
        agree(true, ADMIN, abi.encodeCall(I.initializeV2, (BOB)));
        agree(false, ADMIN, abi.encodeCall(I.initializeV2, (ALICE)));
        require(token.guardian() == BOB);
        compare();
        subject = implementation;
        agree(false, address(this), abi.encodeCall(I.initializeV2, (ALICE)));
        agree(false, address(this), abi.encodeCall(TokenV1.initialize, ("Mine", ALICE)));
        agree(false, address(this), abi.encodeCall(I.upgradeToAndCall, (implementation, "")));
    }

    function test_splits__odd_amounts_and_large_balances() public {
        agree(false, ALICE, abi.encodeCall(I.split, (2)));
        split(1);
        split(1001);
        split(1000);
        spend(1, 0, 1, 7);
        transfer(0, 1, 1);
        mint(2, 1);
        for (uint256 i; i < 9; i++) {
            split(997);
        }
        transfer(0, 1, 2 ** 200 + 1);
        split(2);
        compare();
    }

    function test_snapshots__around_splits_and_transfers() public {
        agree(false, ALICE, abi.encodeCall(I.snapshot, ()));
        snapshot();
        split(3);
        snapshot();
        transfer(1, 0, 2103);
        snapshot();
        snapshot();
        mint(1, 5);
        split(7);
        transfer(0, 1, 1);
        compare();
        for (uint256 id; id <= 5; id += 5) {
            agree(false, ALICE, abi.encodeCall(I.totalSupplyAt, (id)));
            agree(false, ALICE, abi.encodeCall(I.balanceOfAt, (ALICE, id)));
        }
    }

    function test_upgrades__window() public {
        address next = prepare();
        split(5);
        snapshot();
        pass(delay - 1);
        upgrade(false, ADMIN, next);
        schedule(next);
        pass(delay - 1);
        upgrade(false, ADMIN, next);
        pass(1);
        upgrade(false, BOB, next);
        upgrade(false, ADMIN, implementation);
        upgrade(true, ADMIN, next);
        upgrade(false, ADMIN, next);
        agree(false, ADMIN, abi.encodeCall(I.initializeV2, (ALICE)));
        compare();
        schedule(implementation);
        pass(delay + 3 days);
        upgrade(false, ADMIN, implementation);
        schedule(implementation);
        pass(delay + 3 days - 1);
        upgrade(true, ADMIN, implementation);
    }

    function test_upgrades__veto_and_bad_targets() public {
        address next = prepare();
        agree(false, BOB, abi.encodeCall(I.scheduleUpgrade, (next)));
        agree(false, ADMIN, abi.encodeCall(I.scheduleUpgrade, (ALICE)));
        agree(false, ALICE, abi.encodeCall(I.cancelUpgrade, ()));
        pass(delay);
        agree(true, BOB, abi.encodeCall(I.cancelUpgrade, ()));
        expectPending(address(0), 0);
        upgrade(false, ADMIN, next);
        agree(true, ADMIN, abi.encodeCall(I.cancelUpgrade, ()));
        schedule(carol);
        pass(delay);
        upgrade(false, ADMIN, carol);
        schedule(next);
        pass(delay);
        agree(true, ADMIN, abi.encodeCall(I.upgradeToAndCall, (next, abi.encodeCall(I.mint, (BOB, 9)))));
        require(token.balanceOf(BOB) == 710);
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        for (uint256 i; i < 40; i++) {
            (uint256 action, uint256 a, uint256 b) = (pick(0, 9), pick(0, 2), pick(0, 2));
            if (action < 3) transfer(a, b, draw(0, held[a]));
            else if (action == 3) approve(a, b, draw(0, 1e9));
            else if (action < 6) spend(b, a, pick(0, 2), draw(0, min(held[a], allows[a][b])));
            else if (action == 6) split(pick(2, 9));
            else if (action == 7) snapshot();
            else if (action == 8) mint(a, draw(0, 1e30));
            else freeze(a, b == 0);
        }
        compare();
    }

    /// Makes Bob the guardian, and schedules an upgrade to a second deployment.
    function prepare() private returns (address next) {
        agree(true, ADMIN, abi.encodeCall(I.initializeV2, (BOB)));
        schedule(next = deploy("TokenV2", ""));
    }

    function schedule(address next) private {
        agree(true, ADMIN, abi.encodeCall(I.scheduleUpgrade, (next)));
        expectPending(next, block.timestamp + delay);
    }

    function upgrade(bool allowed, address caller, address next) private {
        if (!agree(allowed, caller, abi.encodeCall(I.upgradeToAndCall, (next, "")))) return;
        require(uint256(vm.load(subject, ERC1967Utils.IMPLEMENTATION_SLOT)) == uint160(next));
        expectPending(address(0), 0);
    }

    function expectPending(address next, uint256 time) private view {
        (address pending, uint256 readyAt) = token.pendingUpgrade();
        require(pending == next && readyAt == time);
    }
}
