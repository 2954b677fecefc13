// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, I, TestToken} from "./Base.sol";

contract VaultTests is Base {
    function test_deposits__fuzz_at_any_price() public fuzz(6) {
        asset.give(subject, 77e18, ALICE);
        report(draw(0, 1e28));
        pass(draw(0, 400 days));
        deposit(BOB, 0, BOB);
        deposit(BOB, 1, BOB);
        deposit(BOB, draw(1, 1e27), ALICE);
        compare();
    }

    function test_management__rights_and_limits() public {
        invest(idle + 1);
        invest(100e18);
        divest(100e18 + 1);
        agree(false, ALICE, abi.encodeCall(I.invest, (1)));
        agree(false, ALICE, abi.encodeCall(I.divest, (1)));
        asset.give(address(this), 1, subject);
        agree(false, address(this), abi.encodeCall(I.invest, (1)));
        agree(false, address(this), abi.encodeCall(I.divest, (1)));
        agree(false, address(this), abi.encodeCall(I.report, (1)));
        pass(9 days);
        divest(40e18);
        compare();
    }

    function test_fees__losses_are_made_up_first() public {
        invest(1000e18);
        uint80[6] memory values = [uint80(900e18), 800e18, 950e18, 1100e18 + 9, 1050e18, 1300e18];
        for (uint256 i; i < 6; i++) {
            pass(30 days);
            report(values[i]);
        }
        pass(30 days);
        request(ADMIN, held[ADMIN] + 1);
        compare();
    }

    function test_queue__order_delay_and_cancelling() public {
        request(ALICE, 0);
        request(ALICE, held[ALICE] + 1);
        for (uint256 i; i < 4; i++) {
            request(i == 2 ? carol : ALICE, 1e22 + i);
        }
        cancel(BOB, 0);
        cancel(ALICE, 0);
        cancel(ALICE, 0);
        pass(1 days - 1);
        process(9);
        pass(1);
        process(0);
        process(2);
        cancel(ALICE, 1);
        invest(idle + 1);
        claim(ALICE);
        claim(ALICE);
        process(type(uint256).max);
    }

    function test_queue__fuzz_short_of_cash() public fuzz(6) {
        invest(idle - draw(0, 300e18));
        request(ALICE, held[ALICE]);
        request(carol, 1e9);
        report(pick(1000e18, 2000e18));
        pass(2 days);
        process(5);
        process(5);
        if (pick(0, 2) == 0) cancel(ALICE, 0);
        divest(invested);
        process(5);
    }

    function test_queue__just_enough_cash() public {
        request(ALICE, 1e22);
        pass(1 days);
        process(0);
        invest(idle - 1e22 * (idle + 1) / (supply + 1000) * 199 / 200);
        process(1);
        require(idle == 0 && I(subject).queued(0) == 0);
    }

    function test_tokens__odd_answers_and_callbacks() public {
        asset.answerWith(TestToken.Answer.Nothing);
        deposit(BOB, 1e18, BOB);
        invest(9);
        divest(4);
        request(carol, 1e22);
        pass(1 days);
        process(1);
        asset.answerWith(TestToken.Answer.False);
        agree(false, BOB, abi.encodeCall(I.deposit, (1e18, BOB)));
        agree(false, carol, abi.encodeCall(I.claim, ()));
        agree(false, ADMIN, abi.encodeCall(I.invest, (1)));
        agree(false, ADMIN, abi.encodeCall(I.divest, (1)));
        asset.answerWith(TestToken.Answer.Nothing);
        reenter(asset, abi.encodeCall(I.claim, ()));
        claim(carol);
        compare();
    }

    /// Carol deposits, or has a request settled, in the middle of a deposit, an investment or a divestment.
    function test_tokens__callbacks_meet_the_true_price() public {
        I vault = I(subject);
        invest(600e18);
        for (uint256 i; i < 3; i++) {
            request(carol, 1e21);
        }
        pass(1 days);
        report(300e18);
        bytes[3] memory calls =
            [abi.encodeCall(I.deposit, (100e18, ADMIN)), abi.encodeCall(I.invest, (100e18)), abi.encodeCall(I.divest, (100e18))];
        for (uint256 i; i < 6; i++) {
            (uint256 a, uint256 s) = (vault.totalAssets() + 1, vault.totalShares() + 1000);
            (uint256 shares, uint256 assets) = (vault.sharesOf(carol), vault.claimable(carol));
            reenter(asset, i < 3 ? abi.encodeCall(I.deposit, (1e18, carol)) : abi.encodeCall(I.process, (1)));
            agree(true, ADMIN, calls[i % 3]);
            require(vault.sharesOf(carol) <= shares + 1e18 * s / a && vault.claimable(carol) <= assets + 1e21 * a / s);
        }
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        for (uint256 i; i < 45; i++) {
            (uint256 action, address who) = (pick(0, 9), anyone());
            pass(draw(0, 2 days));
            if (action == 0) deposit(who, draw(0, 1e21), anyone());
            else if (action == 1) invest(draw(0, idle));
            else if (action == 2) divest(draw(0, invested));
            else if (action == 3) report(invested * pick(70, 140) / 100);
            else if (action < 7) request(who, draw(0, held[who]));
            else if (action == 7) cancel(who, pick(0, queue.length));
            else if (action == 8) process(pick(1, 3));
            else claim(who);
        }
        compare();
    }
}
