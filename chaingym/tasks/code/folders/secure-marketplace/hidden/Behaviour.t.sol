// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Art, Base, Collector, Market} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_listings__terms() public {
        refused(BUYER).list(art, 2, PRICE, EXPIRY);
        refused(SELLER).list(art, 2, 0, EXPIRY);
        refused(SELLER).list(art, 2, PRICE, block.timestamp);
        require(by(SELLER).list(art, 2, 1, block.timestamp + 1) == 2);
        refused(BUYER).buy{value: PRICE}(one(3));
    }

    function test_listings__the_ether_sent() public {
        refused(BUYER).buy{value: PRICE - 1}(one(1));
        bool credited = paramBool("change_is_credited");
        (credited ? by(BUYER) : refused(BUYER)).buy{value: PRICE + 5}(one(1));
        require(market.credit(BUYER) == (credited ? 5 : 0));
    }

    function test_listings__bought_once_before_expiry() public {
        by(SELLER).list(art, 2, PRICE, EXPIRY);
        vm.warp(EXPIRY - 1);
        by(BUYER).buy{value: PRICE}(one(1));
        art.give(1, SELLER);
        refused(BUYER).buy{value: PRICE}(one(1));
        vm.warp(EXPIRY);
        refused(BUYER).buy{value: PRICE}(one(2));
    }

    function test_listings__replaced_or_cancelled() public {
        by(SELLER).list(art, 1, PRICE, EXPIRY);
        refused(BUYER).buy{value: PRICE}(one(1));
        refused(BUYER).cancel(2);
        by(SELLER).cancel(2);
        refused(BUYER).buy{value: PRICE}(one(1));
        refused(BUYER).buy{value: PRICE}(one(2));
    }

    function test_listings__a_former_owner() public {
        art.give(1, ARTIST);
        refused(BUYER).buy{value: PRICE}(one(1));
        by(ARTIST).list(art, 1, PRICE, EXPIRY);
        try by(SELLER).cancel(1) {} catch {}
        by(BUYER).buy{value: PRICE}(one(2));
    }

    function test_bids__terms() public {
        refused(BIDDER).bid{value: 5}(art, 3, 2);
        refused(BIDDER).bid{value: 7}(art, 3, 2);
        refused(BIDDER).bid(art, 0, 2);
        refused(BIDDER).bid(art, 3, 0);
        require(by(BIDDER).bid{value: 6}(art, 3, 2) == 2);
    }

    function test_bids__filled_by_owners() public {
        uint256 proceeds = PRICE - fee - ROYALTY;
        refused(BUYER).fill(1, 2, 0);
        refused(SELLER).fill(1, 2, PRICE);
        require(by(SELLER).fill(1, 2, proceeds) == proceeds);
        by(SELLER).fill(1, 3, 0);
        refused(SELLER).fill(1, 1, 0);
    }

    function test_bids__retracted() public {
        by(SELLER).fill(1, 2, 0);
        refused(SELLER).retract(1);
        by(BIDDER).retract(1);
        try by(BIDDER).retract(1) {} catch {}
        refused(SELLER).fill(1, 3, 0);
        require(market.credit(BIDDER) == PRICE);
    }

    function test_bids__the_bidder_must_take_the_token() public {
        vm.etch(BIDDER, hex"5f5ffd");
        refused(SELLER).fill(1, 2, 0);
    }

    function test_payments__three_parts() public {
        vm.etch(ARTIST, hex"5f5ffd");
        vm.etch(TREASURY, hex"5f5ffd");
        sellsWith(ROYALTY);
        refused(ARTIST).withdraw();
        by(SELLER).withdraw();
        require(SELLER.balance == 2 * (PRICE - fee - ROYALTY) && market.credit(SELLER) == 0);
    }

    function test_payments__no_receiver() public {
        art.answers(abi.encode(0, ROYALTY), Art.Manner.Returns);
        sellsWith(0);
    }

    function test_payments__withdraw_with_a_call_back() public {
        Collector thief = new Collector();
        art.answers(abi.encode(thief, ROYALTY), Art.Manner.Returns);
        by(SELLER).fill(1, 2, 0);
        thief.plan(address(market), abi.encodeCall(Market.withdraw, ()));
        by(address(thief)).withdraw();
        require(address(thief).balance == ROYALTY);
    }
}
