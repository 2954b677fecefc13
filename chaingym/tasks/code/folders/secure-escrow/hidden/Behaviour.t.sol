// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, Token} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_deals__terms() public {
        refused(BUYER).open(token, BUYER, ARBITER, 1, DUE);
        refused(BUYER).open(token, address(0), ARBITER, 1, DUE);
        refused(BUYER).open(token, SELLER, address(0), 1, DUE);
        refused(BUYER).open(token, SELLER, BUYER, 1, DUE);
        refused(BUYER).open(token, SELLER, SELLER, 1, DUE);
        refused(BUYER).open(token, SELLER, ARBITER, 0, DUE);
        refused(BUYER).open(token, SELLER, ARBITER, 1, block.timestamp);
        require(by(BUYER).open(token, SELLER, ARBITER, 1, block.timestamp + 1) == 2 && escrow.count() == 3);
    }

    function test_deals__odd_tokens() public {
        token.set(Token.Quirk.ReturnsFalse);
        refused(BUYER).open(token, SELLER, ARBITER, 100, DUE);
        token.set(Token.Quirk.Taxed);
        by(BUYER).open(token, SELLER, ARBITER, 100, DUE);
        by(BUYER).release(2, 50);
        by(SELLER).withdraw(token, SELLER);
        token.set(Token.Quirk.Silent);
        by(BUYER).open(token, SELLER, ARBITER, 100, DUE);
        by(BUYER).release(3, 70);
        by(SELLER).withdraw(token, OTHER);
        require(escrow.held(2) == 40 && escrow.held(3) == 30 && escrow.credit(token, SELLER) == 0);
        require(token.balanceOf(SELLER) == 45 && token.balanceOf(OTHER) == 70);
    }

    function test_deals__never_delivered() public {
        vm.warp(DUE - 1);
        refused(SELLER).release(0, 1);
        refused(BUYER).deliver(0);
        by(BUYER).release(0, 7);
        refused(BUYER).release(0, SUM - 6);
        refused(BUYER).expire(0);
        vm.warp(DUE);
        refused(SELLER).deliver(0);
        refused(BUYER).release(0, 1);
        by(OTHER).expire(0);
        closed(7, 0);
    }

    function test_deals__delivered() public {
        vm.warp(DUE - 1);
        by(SELLER).deliver(0);
        uint256 end = DUE - 1 + paramUint("review_days") * 1 days;
        vm.warp(end - 1);
        by(BUYER).release(0, 7);
        refused(SELLER).expire(0);
        vm.warp(end);
        refused(BUYER).dispute(0);
        by(OTHER).expire(0);
        closed(SUM, 0);
    }

    function test_disputes__who_and_when() public {
        by(BUYER).release(0, SUM - 100); // So little is left that a share above the whole rounds down to it.
        refused(BUYER).dispute(0);
        by(SELLER).deliver(0);
        refused(ARBITER).rule(0, 0);
        refused(SELLER).dispute(0);
        by(BUYER).dispute(0);
        refused(BUYER).dispute(0);
        refused(BUYER).release(0, 1);
        refused(BUYER).rule(0, 0);
        refused(ARBITER).rule(0, 10_001);
    }

    function test_disputes__ruling() public fuzz(6) {
        ruled(0, draw(0, 10_000));
    }

    function test_disputes__silence() public {
        disputed();
        vm.warp(1000 + 30 days - 1);
        refused(BUYER).expire(0);
        vm.warp(1000 + 30 days);
        refused(ARBITER).rule(0, 0);
        by(OTHER).expire(0);
        closed(paramBool("split_on_silence") ? SUM / 2 : 0, 0);
    }

    function test_offers__revised_and_accepted() public {
        refused(SELLER).accept(0, 0);
        refused(ARBITER).offer(0, 1);
        refused(BUYER).offer(0, SUM + 1);
        by(BUYER).offer(0, 500);
        by(BUYER).offer(0, 0);
        refused(SELLER).accept(0, 500);
        refused(ARBITER).accept(0, 0);
        by(SELLER).accept(0, 0);
        closed(0, 0);
    }

    function test_offers__stand_into_a_dispute() public {
        by(BUYER).release(0, 3);
        by(SELLER).offer(0, 500);
        disputed();
        by(BUYER).accept(0, 500);
        closed(503, 0);
    }

    function test_offers__end_with_the_stage() public {
        disputed();
        by(BUYER).offer(0, 500);
        vm.warp(1000 + 30 days);
        refused(SELLER).accept(0, 500);
    }
}
