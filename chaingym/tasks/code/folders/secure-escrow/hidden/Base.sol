// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";
import {Actor} from "chaingym/Scenario.sol";

interface Deals {
    function open(Token token, address seller, address arbiter, uint256 amount, uint256 due) external returns (uint256);
    function release(uint256 id, uint256 amount) external;
    function deliver(uint256 id) external;
    function dispute(uint256 id) external;
    function rule(uint256 id, uint256 sellerBps) external;
    function offer(uint256 id, uint256 toSeller) external;
    function accept(uint256 id, uint256 toSeller) external;
    function expire(uint256 id) external;
    function withdraw(Token token, address to) external;
    function count() external view returns (uint256);
    function held(uint256 id) external view returns (uint256);
    function credit(Token token, address account) external view returns (uint256);
}

/// Takes on one quirk at a time. In each transfer it lets its `listener` act.
contract Token {
    enum Quirk {
        None,
        Silent,
        ReturnsFalse,
        Reverts,
        Taxed
    }

    mapping(address => uint256) public balanceOf;
    Quirk private quirk;
    Actor public immutable listener = new Actor();

    function set(Quirk quirk_) external {
        quirk = quirk_;
    }

    function mint(address to, uint256 amount) external {
        balanceOf[to] += amount;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        require(quirk != Quirk.Reverts);
        if (quirk == Quirk.ReturnsFalse) return false;
        listener.act();
        balanceOf[from] -= amount;
        balanceOf[to] += quirk == Quirk.Taxed ? amount - amount / 10 : amount;
        if (quirk != Quirk.Silent) return true;
        assembly {
            return(0, 0)
        }
    }
}

/// Deal 0 holds `SUM`. Deal 1 holds far more, for an exploit to take.
abstract contract Base is Hidden {
    address constant BUYER = address(0xb111);
    address constant SELLER = address(0x5e11);
    address constant ARBITER = address(0xa4b1);
    address constant OTHER = address(0x07e4);
    uint256 constant DUE = 10_000_000;
    uint256 constant SUM = 1_000_003;

    Deals escrow;
    Token token;

    function setUp() public {
        escrow = Deals(deploy("Escrow", ""));
        token = new Token();
        token.mint(BUYER, 1e30);
        by(BUYER).open(token, SELLER, ARBITER, SUM, DUE);
        by(BUYER).open(token, OTHER, ARBITER, 1e20, DUE);
    }

    function by(address caller) internal returns (Deals) {
        vm.prank(caller);
        return escrow;
    }

    function refused(address caller) internal returns (Deals) {
        vm.expectRevert();
        return by(caller);
    }

    /// Disputes deal 0 at time 1000.
    function disputed() internal {
        vm.warp(1000);
        by(SELLER).deliver(0);
        by(BUYER).dispute(0);
    }

    function ruled(uint256 released, uint256 bps) internal {
        if (released > 0) by(BUYER).release(0, released);
        disputed();
        by(ARBITER).rule(0, bps);
        uint256 fee = (SUM - released) * paramUint("fee_bps") / 10_000;
        closed(released + (SUM - released - fee) * bps / 10_000, fee);
    }

    function closed(uint256 toSeller, uint256 fee) internal {
        require(escrow.credit(token, SELLER) == toSeller && escrow.credit(token, ARBITER) == fee);
        require(escrow.credit(token, BUYER) == SUM - toSeller - fee && escrow.held(0) == 0);
        refused(SELLER).offer(0, 0);
        refused(ARBITER).rule(0, 0);
        refused(OTHER).expire(0);
    }
}
