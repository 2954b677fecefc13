// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";
import {Actor} from "chaingym/Scenario.sol";

interface Market {
    function list(Art nft, uint256 tokenId, uint256 price, uint256 expiry) external returns (uint256);
    function cancel(uint256 id) external;
    function buy(uint256[] memory ids) external payable;
    function bid(Art nft, uint256 price, uint256 quantity) external payable returns (uint256);
    function retract(uint256 id) external;
    function fill(uint256 id, uint256 tokenId, uint256 minProceeds) external returns (uint256);
    function withdraw() external;
    function credit(address account) external view returns (uint256);
}

/// A collection in which every owner has approved the market. It answers a royalty query with the bytes that it was given.
contract Art {
    enum Manner {
        Returns,
        Reverts,
        BurnsGas
    }

    mapping(uint256 => address) public ownerOf;
    bytes private answer;
    Manner private manner;
    bytes private later;
    uint256 private probe;

    function give(uint256 tokenId, address to) external {
        ownerOf[tokenId] = to;
    }

    function answers(bytes memory answer_, Manner manner_) external {
        (answer, manner) = (answer_, manner_);
    }

    /// For every query of a transaction but the first.
    function thenAnswers(bytes memory later_) external {
        later = later_;
    }

    function supportsInterface(bytes4 id) external pure returns (bool) {
        return id == 0x01ffc9a7 || id == 0x80ac58cd || id == 0x2a55205a;
    }

    function isApprovedForAll(address, address) external pure returns (bool) {
        return true;
    }

    function getApproved(uint256) external pure returns (address) {}

    function royaltyInfo(uint256, uint256) external view {
        uint256 gas = gasleft();
        bool askedBefore = probe == 0 && gas - gasleft() < 1000; // A view cannot count, but a warm slot is cheap.
        (bytes memory data, Manner how) = (askedBefore && later.length > 0 ? later : answer, manner);
        assembly {
            switch how
            case 0 { return(add(data, 32), mload(data)) }
            case 1 { revert(add(data, 32), mload(data)) }
            default { invalid() }
        }
    }

    function transferFrom(address from, address to, uint256 tokenId) public {
        require(ownerOf[tokenId] == from);
        ownerOf[tokenId] = to;
    }

    function safeTransferFrom(address from, address to, uint256 tokenId) external {
        safeTransferFrom(from, to, tokenId, "");
    }

    function safeTransferFrom(address from, address to, uint256 tokenId, bytes memory data) public {
        transferFrom(from, to, tokenId);
        if (to.code.length > 0) require(Collector(payable(to)).onERC721Received(msg.sender, from, tokenId, data) == 0x150b7a02);
    }
}

/// It makes its planned call on getting a token, too.
contract Collector is Actor {
    function onERC721Received(address, address, uint256, bytes memory) external returns (bytes4) {
        act();
        return msg.sig;
    }
}

/// The seller owns tokens 1 to 3, and listing 1 offers token 1. Bid 1 wants two tokens. A sale owes the artist `ROYALTY`.
abstract contract Base is Hidden {
    address constant TREASURY = address(0x7ea5);
    address constant SELLER = address(0x5e11);
    address constant BUYER = address(0xb111);
    address constant BIDDER = address(0xb1dd);
    address constant ARTIST = address(0xa471);
    uint256 constant EXPIRY = 1_000_000;
    uint256 constant PRICE = 1 ether + 7;
    uint256 constant ROYALTY = 0.03 ether;

    Market market;
    Art art;
    uint256 fee;

    function setUp() public {
        market = Market(deploy("Marketplace", abi.encode(TREASURY)));
        fee = PRICE * paramUint("fee_bps") / 10_000;
        art = new Art();
        art.answers(abi.encode(ARTIST, ROYALTY), Art.Manner.Returns);
        for (uint256 id = 1; id <= 3; id++) {
            art.give(id, SELLER);
        }
        vm.deal(BUYER, 100 ether);
        vm.deal(BIDDER, 100 ether);
        by(SELLER).list(art, 1, PRICE, EXPIRY);
        by(BIDDER).bid{value: 2 * PRICE}(art, PRICE, 2);
    }

    function by(address caller) internal returns (Market) {
        vm.prank(caller);
        return market;
    }

    function refused(address caller) internal returns (Market) {
        vm.expectRevert();
        return by(caller);
    }

    function one(uint256 id) internal pure returns (uint256[] memory ids) {
        ids = new uint256[](1);
        ids[0] = id;
    }

    function two(uint256 first, uint256 second) internal pure returns (uint256[] memory ids) {
        ids = new uint256[](2);
        (ids[0], ids[1]) = (first, second);
    }

    /// One sale by listing and one by bid each pay the artist this much.
    function sellsWith(uint256 royalty) internal {
        by(BUYER).buy{value: PRICE, gas: 1_000_000}(one(1));
        by(SELLER).fill{gas: 1_000_000}(1, 2, 0);
        require(art.ownerOf(1) == BUYER && art.ownerOf(2) == BIDDER && market.credit(TREASURY) == 2 * fee);
        require(market.credit(ARTIST) == 2 * royalty && market.credit(SELLER) == 2 * (PRICE - fee - royalty));
    }
}
