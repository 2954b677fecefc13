// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, I, TestToken} from "./Base.sol";

contract MarketTests is Base {
    function test_lending__shares_and_cash() public {
        open(6, 18);
        loan.give(subject, 5000e6, ALICE);
        borrow(BOB, 1000e6);
        pass(100 days);
        supply(carol, 333e6);
        redeem(carol, model[carol].shares + 1);
        redeem(ALICE, 10_000e6);
        repay(carol, BOB, type(uint256).max);
        redeem(ALICE, 10_000e6);
        compare();
    }

    function test_lending__the_largest_amounts() public {
        open(18, 18);
        supply(carol, 2 ** 99);
        add(carol, 2 ** 97);
        quote(2e8, 0);
        borrow(carol, 2 ** 97);
        pass(9 days);
        repay(carol, carol, 2 ** 96);
        redeem(carol, 2 ** 98);
        compare();
    }

    function test_borrowing__limit_and_price() public {
        open(18, 8);
        borrow(BOB, 1500e18 + 1);
        borrow(BOB, 1500e18);
        remove(BOB, 1);
        add(carol, 9e8);
        borrow(carol, cash + 1);
        repay(BOB, BOB, 100e18);
        for (uint256 i; i < 4; i++) {
            quote([int256(2000e8), 2000e8, 0, -1][i], i < 2 ? maxAge + i : 0);
            borrow(BOB, 1);
            borrow(carol, 0);
            remove(BOB, 1);
            remove(carol, 1);
            repay(BOB, BOB, 1);
            redeem(ALICE, 1);
            supply(ALICE, 1);
            add(BOB, 1);
            play(true, ALICE, abi.encodeCall(I.accrue, ()));
            liquidate(ALICE, BOB, 1e18);
        }
        compare();
    }

    function test_interest__fuzz_compounds_at_each_call() public fuzz(4) {
        open(6, 18);
        pass(draw(1, 200 days));
        borrow(BOB, pick(1e6, 1400e6));
        pass(pick(1, 200 days));
        play(true, carol, abi.encodeCall(I.accrue, ()));
        pass(pick(1, 200 days));
        add(carol, 1);
        pass(pick(1, 200 days));
        repay(BOB, BOB, pick(1, 1e6));
        pass(draw(1, 200 days));
        compare();
    }

    function test_interest__base_rate_without_assets() public {
        open(6, 18);
        redeem(ALICE, model[ALICE].shares);
        pass(100 days);
        compare();
    }

    function test_liquidation__threshold() public {
        open(6, 18);
        borrow(BOB, 1200e6);
        quote(1500e8, 0);
        liquidate(carol, BOB, 100e6);
        pass(1);
        quote(1500e8, maxAge + 1);
        liquidate(carol, BOB, 100e6);
        quote(1500e8, 0);
        liquidate(carol, BOB, type(uint256).max);
        compare();
    }

    function test_liquidation__fuzz_down_to_bad_debt() public fuzz(6) {
        open(uint8(pick(6, 18)), uint8(pick(6, 18)));
        borrow(BOB, 1500 * dollar);
        pass(pick(1, 90 days));
        quote(int256(pick(100e8, 1800e8)), 0);
        liquidate(carol, BOB, pick(1, 50 * dollar));
        for (uint256 i; i < 3; i++) {
            liquidate(carol, BOB, type(uint256).max);
        }
        redeem(ALICE, 1000 * dollar);
        compare();
    }

    function test_tokens__odd_answers() public {
        open(6, 18);
        loan.answerWith(TestToken.Answer.Nothing);
        gem.answerWith(TestToken.Answer.Nothing);
        supply(carol, 9);
        redeem(carol, 4);
        add(BOB, 9);
        remove(BOB, 4);
        borrow(BOB, 1000e6);
        repay(BOB, BOB, 5);
        loan.answerWith(TestToken.Answer.False);
        agree(false, BOB, abi.encodeCall(I.supply, (5)));
        agree(false, BOB, abi.encodeCall(I.borrow, (5)));
        agree(false, BOB, abi.encodeCall(I.repay, (BOB, 5)));
        agree(false, ALICE, abi.encodeCall(I.redeem, (5)));
        loan.answerWith(TestToken.Answer.Nothing);
        quote(1100e8, 0);
        liquidate(carol, BOB, 1e6);
        gem.answerWith(TestToken.Answer.False);
        agree(false, BOB, abi.encodeCall(I.addCollateral, (5)));
        agree(false, carol, abi.encodeCall(I.liquidate, (BOB, 1e6)));
        quote(3000e8, 0);
        agree(false, BOB, abi.encodeCall(I.removeCollateral, (5)));
        compare();
    }

    function test_tokens__callback_during_a_loan() public {
        open(6, 18);
        add(carol, 1e18);
        reenter(loan, abi.encodeCall(I.removeCollateral, (1e18)));
        borrow(carol, 1000e6);
        compare();
    }

    function test_tokens__callback_as_collateral_leaves() public {
        open(6, 18);
        add(carol, 1e18);
        reenter(gem, abi.encodeCall(I.borrow, (1000e6)));
        remove(carol, 1e18);
        compare();
    }

    /// No time passes, so a share is worth one token before and after every call.
    function test_tokens__callbacks_meet_the_true_price() public {
        open(6, 18);
        add(carol, 1e18);
        supply(carol, 4000e6);
        borrow(carol, 1000e6);
        bytes[4] memory calls = [
            abi.encodeCall(I.supply, (500e6)),
            abi.encodeCall(I.redeem, (500e6)),
            abi.encodeCall(I.borrow, (100e6)),
            abi.encodeCall(I.repay, (carol, 100e6))
        ];
        for (uint256 i; i < 8; i++) {
            reenter(loan, calls[i % 2]);
            agree(true, carol, calls[i / 2]);
            require(I(subject).sharesOf(carol) + loan.balanceOf(carol) == FUNDS + I(subject).debtOf(carol));
        }
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        open(uint8(pick(6, 18)), uint8(pick(6, 18)));
        for (uint256 i; i < 45; i++) {
            (uint256 action, address who) = (pick(0, 9), anyone());
            pass(draw(0, 20 days));
            if (action == 0) supply(who, draw(0, 1000 * dollar));
            else if (action == 1) redeem(who, draw(0, model[who].shares));
            else if (action == 2) add(who, draw(0, coin));
            else if (action == 3) remove(who, draw(0, model[who].collateral));
            else if (action < 6) borrow(who, value(model[who].collateral) * pick(20, 76) / 100);
            else if (action == 6) repay(who, anyone(), draw(0, 500 * dollar));
            else if (action == 7) quote(int256(pick(300e8, 2500e8)), 0);
            else liquidate(who, anyone(), draw(1, 3000 * dollar));
        }
        compare();
    }
}
