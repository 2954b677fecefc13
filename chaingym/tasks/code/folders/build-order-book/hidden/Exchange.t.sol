// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, I, TestToken} from "./Base.sol";

contract Wallet {
    bytes32 accepted;

    function accept(bytes32 digest) external {
        accepted = digest;
    }

    function isValidSignature(bytes32 digest, bytes calldata signature) external view returns (bytes4) {
        return digest == accepted && keccak256(signature) == keccak256("yes") ? msg.sig : bytes4(0xffffffff);
    }
}

contract ExchangeTests is Base {
    uint256 constant CURVE_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141;

    function test_signatures__forms() public {
        I.Order memory order = ask(1000, 3000);
        require(I(subject).hashOrder(order) == digest(order));
        fill(true, BOB, signed(order, 1));
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(1, digest(order));
        fill(false, BOB, I.Trade(order, abi.encodePacked(r, CURVE_ORDER - uint256(s), 55 - v), 1));
        fill(false, BOB, I.Trade(order, abi.encodePacked(r, uint256(s) | uint256(v - 27) << 255), 1));
        fill(false, BOB, I.Trade(order, abi.encodePacked(r, s, v, v), 1));
        fill(false, BOB, I.Trade(order, abi.encodePacked(r, s, v - 27), 1));
        fill(false, BOB, I.Trade(ask(1000, 2999), abi.encodePacked(r, s, v), 1));
        endow(order.maker = address(0));
        fill(false, BOB, I.Trade(order, new bytes(65), 1));
    }

    function test_signatures__after_a_fork() public {
        I.Trade memory old = signed(ask(1000, 3000), 5);
        vm.chainId(777);
        fill(false, BOB, old);
        fill(true, BOB, signed(old.order, 5));
    }

    function test_signatures__contract_makers() public {
        Wallet maker = new Wallet();
        I.Trade memory trade = I.Trade(ask(1000, 3000), "yes", 10);
        endow(trade.order.maker = address(maker));
        fill(false, BOB, trade);
        maker.accept(digest(trade.order));
        fill(true, BOB, trade);
        maker.accept(0);
        fill(false, BOB, trade);
    }

    function test_signatures__a_maker_with_code_has_no_key() public {
        // It answers nothing, answers zero, or reverts with the right answer.
        bytes[3] memory codes = [bytes(hex"00"), hex"60205ff3", hex"631626ba7e60e01b5f5260205ffd"];
        for (uint256 i; i < 3; i++) {
            vm.etch(dana, codes[i]);
            dead(ask(1000, 1000));
        }
    }

    function test_validity__terms() public {
        dead(ask(10, 0));
        fill(false, BOB, signed(ask(0, 10), 1));
        I.Order memory order = ask(100, 100);
        order.buyToken = order.sellToken;
        fill(false, BOB, signed(order, 1));
        order = ask(100, 100);
        order.taker = BOB;
        fill(false, carol, signed(order, 1));
        cross(false, carol, signed(offer(100, 100), 1), signed(order, 1));
        cross(true, BOB, signed(offer(100, 100), 1), signed(order, 1));
        vm.warp(2e9);
        fill(true, BOB, signed(order, 1));
        pass(1);
        dead(order);
    }

    function test_validity__cancelling() public {
        I.Order memory order = ask(100, 100);
        agree(false, BOB, abi.encodeCall(I.cancel, (order)));
        fill(true, BOB, signed(order, 7));
        agree(true, dana, abi.encodeCall(I.cancel, (order)));
        agree(true, dana, abi.encodeCall(I.cancel, (order)));
        require(I(subject).filled(digest(order)) == 7);
        dead(order);
        order.epoch = 1;
        dead(order);
        agree(true, dana, abi.encodeCall(I.advanceEpoch, ()));
        require(I(subject).epochOf(dana) == 1 && I(subject).epochOf(eric) == 0);
        fill(true, BOB, signed(order, 1));
        dead(ask(100, 99));
    }

    function test_fills__fuzz_in_parts() public fuzz(8) {
        I.Order memory order = ask(draw(3, 2 ** 198), draw(1, 2 ** 198));
        fill(true, BOB, signed(order, 0));
        fill(true, BOB, signed(order, draw(1, order.sellAmount / 3)));
        fill(true, carol, signed(order, draw(1, order.sellAmount / 3)));
        uint256 left = order.sellAmount - sold[digest(order)];
        fill(true, BOB, signed(order, left + 1));
        fill(true, BOB, signed(order, left));
        require(usd.balanceOf(dana) == PLENTY + order.buyAmount);
        compare();
    }

    function test_matching__pairs_prices_and_surplus() public {
        (I.Order memory a, I.Order memory b) = (ask(100, 250), offer(300, 100));
        cross(true, ADMIN, signed(a, 11), signed(b, 27));
        cross(true, ADMIN, signed(a, 11), signed(b, 34));
        cross(true, ADMIN, signed(a, 11), signed(b, 29));
        I.Trade memory forged = signed(b, 29);
        forged.signature = signed(a, 1).signature;
        cross(false, ADMIN, signed(a, 11), forged);
        TestToken junk = new TestToken(18);
        junk.give(eric, 1000, subject);
        b.sellToken = address(junk);
        cross(false, ADMIN, signed(a, 11), signed(b, 29));
        cross(false, ADMIN, signed(b, 29), signed(a, 11));
        compare();
    }

    function test_tokens__odd_answers_and_callbacks() public {
        for (uint256 i; i < 2; i++) {
            TestToken token = i == 0 ? gold : usd;
            token.answerWith(TestToken.Answer.False);
            fill(false, BOB, signed(ask(1000, 1000), 100));
            cross(false, BOB, signed(ask(1000, 1000), 100), signed(offer(1000, 1000), 100));
            token.answerWith(TestToken.Answer.Nothing);
            I.Trade memory whole = signed(ask(500 + i, 900), 500 + i);
            reenter(token, abi.encodeCall(I.fill, (whole)));
            fill(true, carol, whole);
        }
        cross(true, BOB, signed(ask(1000, 900), 100), signed(offer(1000, 900), 100));
        compare();
    }

    function test_tokens__callbacks_during_a_match() public {
        for (uint256 i; i < 4; i++) {
            uint256 size = 500 + i;
            (I.Trade memory a, I.Trade memory b) = (signed(ask(size, size), size), signed(offer(size, size), size));
            reenter(i < 2 ? gold : usd, abi.encodeCall(I.fill, (i % 2 == 0 ? a : b)));
            cross(true, BOB, a, b);
        }
        compare();
    }

    function test_tokens__one_transfer_of_several_fails() public {
        (I.Trade memory a, I.Trade memory b) = (signed(ask(1000, 900), 100), signed(offer(1000, 900), 100));
        gold.bar(ADMIN, true);
        fill(false, BOB, a);
        gold.bar(ADMIN, false);
        gold.bar(BOB, true);
        fill(false, BOB, a);
        cross(!toCaller, BOB, a, b);
        gold.bar(eric, true);
        cross(false, carol, a, b);
    }

    function test_invariants__agree_with_the_model() public fuzz(4) {
        (I.Order memory a, I.Order memory b) = (ask(997, pick(500, 999)), offer(991, pick(500, 999)));
        for (uint256 i; i < 16; i++) {
            (uint256 action, address who, uint256 amount) = (pick(0, 3), parties[pick(0, 3)], draw(0, 200));
            if (action < 2) fill(true, who, signed(action == 0 ? a : b, amount));
            else cross(true, who, signed(a, amount), signed(b, amount * pick(70, 130) / 100));
        }
        compare();
    }
}
