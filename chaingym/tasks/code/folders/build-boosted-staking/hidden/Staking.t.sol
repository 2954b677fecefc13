// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, I, TestToken} from "./Base.sol";

contract StakingTests is Base {
    function test_rewards__periods_and_the_reserve() public {
        agree(false, ALICE, abi.encodeCall(I.fund, (1, 1)));
        agree(false, address(this), abi.encodeCall(I.fund, (0, 1)));
        reward(1e20, 0);
        reward(1e20, 365 days + 1);
        token.give(subject, 5e20, ALICE);
        reward(1e20, 10 days);
        wait(1 days);
        stake(ALICE, 3e18);
        wait(2 days);
        compare();
        reward(7e19, 5 days);
        stake(BOB, 1e18);
        wait(9 days);
        unstake(ALICE, 3e18 + 1);
        unstake(ALICE, 3e18);
        reward(1e20, 365 days);
        wait(1 days);
        claim(ALICE);
        compare();
    }

    function test_rewards__fuzz_every_magnitude() public fuzz(6) {
        stake(ALICE, draw(1, 4e29));
        stake(BOB, draw(1, 4e29));
        reward(draw(1e12, 9e29), pick(1, 30 days));
        wait(pick(1, 40 days));
        compare();
    }

    function test_locks__bounds_and_expiry() public {
        lock(ALICE, 0);
        lock(ALICE, 53);
        lock(ALICE, 2);
        lock(ALICE, 1);
        lock(ALICE, 2);
        stake(ALICE, 5e18);
        stake(BOB, 2e18);
        reward(1e22, 60 days);
        wait(11 days - 1);
        compare();
        wait(1);
        compare();
        unstake(ALICE, 1e18);
        lock(BOB, 1);
        lock(BOB, 3);
        wait(30 days);
        compare();
        stake(carol, 1e18);
        wait(1 days);
        compare();
    }

    function test_locks__years_without_a_call() public {
        stake(ALICE, 5e18);
        stake(BOB, 2e18);
        lock(ALICE, 52);
        lock(BOB, 9);
        reward(1e22, 365 days);
        wait(5 * 365 days);
        reward(1e22, 9 days);
        wait(1 days);
        claim(BOB);
        compare();
    }

    function test_penalties__alone_and_in_company() public {
        stake(ALICE, 9e18);
        lock(ALICE, 4);
        unstake(ALICE, 1e18 + 1);
        compare();
        stake(BOB, 1e18);
        stake(carol, 1e18);
        lock(carol, 1);
        unstake(ALICE, 2e18 + 9);
        reward(0, 1 days);
        wait(8 days);
        compare();
    }

    function test_penalties__at_the_instant_another_lock_ends() public {
        stake(ALICE, 9e18);
        stake(BOB, 1e18);
        stake(carol, 1e18);
        lock(ALICE, 4);
        lock(BOB, 1);
        wait(4 days);
        unstake(ALICE, 5e18);
        compare();
    }

    function test_rewards__a_crowd_costs_no_more_gas() public {
        join(0, 1);
        stake(ALICE, 1e18);
        gasOfAWeek(1); // The first calls also pay for fresh storage.
        uint256[8] memory alone = gasOfAWeek(1);
        join(1, 120);
        (uint256[8] memory first, uint256[8] memory second) = (gasOfAWeek(120), gasOfAWeek(120));
        for (uint256 i; i < 8; i++) {
            require(min(first[i], second[i]) < alone[i] + 30_000);
        }
    }

    function join(uint160 from, uint160 to) private {
        for (; from < to; from++) {
            token.give(address(1000 + from), 1e18, subject);
            agree(true, address(1000 + from), abi.encodeCall(I.stake, (1e18)));
        }
    }

    /// What each call costs while `others` are locked too. The last is the first call after their locks end.
    function gasOfAWeek(uint160 others) private returns (uint256[8] memory used) {
        for (uint160 i; i < others; i++) {
            agree(true, address(1000 + i), abi.encodeCall(I.lock, (1)));
        }
        bytes[8] memory calls = [
            abi.encodeCall(I.fund, (1e20, 30 days)),
            abi.encodeCall(I.lock, (1)),
            abi.encodeCall(I.stake, (1e18)),
            abi.encodeCall(I.unstake, (1e18)),
            abi.encodeCall(I.earned, (ALICE)),
            abi.encodeCall(I.totalWeight, ()),
            abi.encodeCall(I.reserve, ()),
            abi.encodeCall(I.claim, ())
        ];
        for (uint256 i; i < 8; i++) {
            pass(i < 7 ? 1 hours : 1 weeks - 7 hours);
            used[i] = gasleft();
            agree(true, i == 0 ? ADMIN : ALICE, calls[i]);
            used[i] -= gasleft();
        }
    }

    function test_tokens__odd_answers_and_callbacks() public {
        token.answerWith(TestToken.Answer.Nothing);
        stake(carol, 1e18);
        stake(ALICE, 9e18);
        reward(1e18, 1 days);
        wait(1 days);
        token.answerWith(TestToken.Answer.False);
        agree(false, carol, abi.encodeCall(I.stake, (1)));
        agree(false, carol, abi.encodeCall(I.unstake, (1)));
        agree(false, carol, abi.encodeCall(I.claim, ()));
        agree(false, ADMIN, abi.encodeCall(I.fund, (1, 1)));
        token.answerWith(TestToken.Answer.Nothing);
        reenter(token, abi.encodeCall(I.claim, ()));
        claim(carol);
        reenter(token, abi.encodeCall(I.unstake, (1e18)));
        unstake(carol, 1e18);
        compare();
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        reward(1e24, 90 days);
        for (uint256 i = 1; i <= 36; i++) {
            (uint256 action, address who) = (pick(0, 8), anyone());
            wait(draw(0, 6 days));
            if (action < 3) stake(who, draw(0, 1e24));
            else if (action < 5) unstake(who, draw(0, model[who].stake));
            else if (action < 7) lock(who, pick(1, 4));
            else if (action == 7) claim(who);
            else reward(draw(0, 1e24), pick(1, 40 days));
            if (i % 18 == 0) compare();
        }
    }
}
