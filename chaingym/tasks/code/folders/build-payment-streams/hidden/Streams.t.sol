// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, I, TestToken} from "./Base.sol";

contract StreamsTests is Base {
    function test_streams__bad_calls() public {
        open(ALICE, address(0), 1, 0, 5);
        open(ALICE, BOB, 0, 0, 5);
        open(ALICE, BOB, 1, 3, 0);
        agree(false, ALICE, abi.encodeCall(I.open, (BOB, 1, block.timestamp - 1, block.timestamp + 5)));
        agree(false, ALICE, abi.encodeCall(I.earned, (0)));
        agree(false, ALICE, abi.encodeCall(I.recipientOf, (0)));
        stop(ALICE, 0);
        open(ALICE, BOB, 1, 0, 5);
        stop(carol, 0);
        assign(ALICE, 0, carol);
        assign(BOB, 0, address(0));
    }

    function test_streams__start_end_and_stop() public {
        deposit(BOB, ALICE, 10_000);
        open(ALICE, BOB, 7, 2, 3);
        open(ALICE, carol, 11, 0, 50);
        open(ALICE, carol, 13, 9, 50);
        wait(7);
        stop(ALICE, 0);
        stop(carol, 1);
        stop(ALICE, 2);
        wait(6);
        stop(ALICE, 1);
        reclaim(ALICE, balance[ALICE] + 1);
        reclaim(ALICE, balance[ALICE]);
        compare();
    }

    function test_streams__decades_apart() public {
        deposit(ALICE, ALICE, 1e35);
        for (uint256 i; i < 16; i++) {
            open(ALICE, BOB, 1e24, i * 1e7, 1e9);
        }
        pass(2e9);
        require(I(subject).balanceOf{gas: 5e6}(ALICE) == 84e33 && I(subject).earned{gas: 5e6}(15) == 1e33);
    }

    function test_streams__dry_for_decades() public {
        I streams = I(subject);
        deposit(ALICE, ALICE, 68e32 + 5); // for the first 5e8 seconds
        for (uint256 i; i < 16; i++) {
            open(ALICE, BOB, 1e24, i * 1e7, 1e9);
        }
        pass(2e9);
        require(streams.balanceOf{gas: 5e6}(ALICE) == 5 && streams.earned{gas: 5e6}(15) == 35e31);
        require(streams.arrearsOf{gas: 5e6}(ALICE) == (forgiven ? 0 : 92e32));
        vm.prank(BOB);
        streams.collect{gas: 5e6}(15, 35e31);
        vm.startPrank(ALICE);
        streams.deposit{gas: 5e6}(ALICE, 92e32);
        streams.stop{gas: 5e6}(0);
        streams.reclaim{gas: 5e6}(5);
        vm.stopPrank();
        require(streams.earned{gas: 5e6}(15) == (forgiven ? 0 : 65e31));
    }

    function test_streams__the_largest_rates_and_times() public {
        deposit(ALICE, ALICE, 2 ** 119);
        open(ALICE, BOB, 2 ** 117, 2 ** 39, 5);
        pass(2 ** 39 + 3);
        require(I(subject).balanceOf(ALICE) == 2 ** 117 && I(subject).earned(0) == 3 * 2 ** 117);
    }

    function test_shortfall__dry_then_cheaper_then_topped_up() public {
        deposit(ALICE, ALICE, 350);
        open(ALICE, BOB, 90, 0, 6);
        open(ALICE, carol, 10, 0, 30);
        wait(8);
        stop(BOB, 0); // It has ended, and its last seconds are unpaid.
        compare();
        reclaim(ALICE, 1);
        wait(6);
        stop(ALICE, 1);
        open(ALICE, carol, 1, 0, 30);
        wait(3);
        deposit(BOB, ALICE, 120);
        compare();
        deposit(BOB, ALICE, 1000);
        reclaim(ALICE, 1);
        wait(2);
        compare();
    }

    function test_collecting__fuzz_in_parts() public fuzz(4) {
        deposit(ALICE, ALICE, 1e12);
        open(ALICE, BOB, pick(1e3, 1e9), 0, 20);
        wait(4);
        collect(BOB, 0, all[0].earned + 1);
        collect(ALICE, 0, 1);
        for (uint256 i; i < 4; i++) {
            collect(BOB, 0, draw(0, 900));
        }
        assign(BOB, 0, carol);
        collect(BOB, 0, 1);
        stop(BOB, 0);
        collect(carol, 0, all[0].earned);
        compare();
    }

    function test_tokens__odd_answers_and_callbacks() public {
        token.answerWith(TestToken.Answer.Nothing);
        deposit(carol, carol, 5000);
        deposit(ALICE, ALICE, 90_000);
        open(ALICE, carol, 1000, 0, 20);
        wait(5);
        token.answerWith(TestToken.Answer.False);
        agree(false, carol, abi.encodeCall(I.deposit, (carol, 1)));
        agree(false, carol, abi.encodeCall(I.reclaim, (1)));
        agree(false, carol, abi.encodeCall(I.collect, (0, 500)));
        token.answerWith(TestToken.Answer.Nothing);
        reenter(token, abi.encodeCall(I.collect, (0, 5000)));
        collect(carol, 0, 5000);
        reenter(token, abi.encodeCall(I.reclaim, (5000)));
        reclaim(carol, 5000);
        compare();
    }

    function test_tokens__one_transfer_of_two_fails() public {
        deposit(ALICE, ALICE, 90_000);
        open(ALICE, BOB, 1000, 0, 20);
        wait(5);
        for (uint256 i; i < 2; i++) {
            token.bar([BOB, ADMIN][i], true);
            agree(false, BOB, abi.encodeCall(I.collect, (0, 500)));
            token.bar([BOB, ADMIN][i], false);
        }
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        open(ALICE, BOB, 40, 0, 60);
        for (uint256 i = 1; i <= 36; i++) {
            (uint256 action, address payer, uint256 id) = (pick(0, 9), users[pick(0, 3) / 3], pick(0, all.length - 1));
            wait(pick(0, 3));
            if (action < 3) deposit(anyone(), payer, draw(0, 900));
            else if (action < 5 && all.length < 6) open(payer, anyone(), pick(1, 90), draw(0, 6), pick(1, 25));
            else if (action == 5) stop(anyone(), id);
            else if (action == 6) reclaim(payer, draw(0, balance[payer]));
            else if (action == 7) assign(anyone(), id, anyone());
            else collect(all[id].recipient, id, draw(0, all[id].earned));
            if (i % 12 == 0) compare();
        }
    }
}
