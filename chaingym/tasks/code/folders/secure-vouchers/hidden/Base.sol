// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";
import {Actor} from "chaingym/Scenario.sol";

struct Voucher {
    address issuer;
    address signer;
    address holder;
    uint256 amount;
    uint256 term;
    uint256 nonce;
    uint256 expiry;
}

struct Order {
    address to;
    address relayer;
    uint256 tip;
}

interface Desk {
    function deposit() external payable;
    function withdraw(uint256 amount) external;
    function appoint(address signer, uint256 allowance) external;
    function dismiss(address signer) external;
    function cancel(uint256 word, uint256 mask) external;
    function redeem(Voucher memory v, bytes memory signature, address to) external;
    function relay(Voucher memory v, bytes memory signature, Order memory order, bytes memory consent) external;
    function spent(address issuer, uint256 nonce) external view returns (bool);
    function balanceOf(address account) external view returns (uint256);
    function mandates(address issuer, address signer) external view returns (uint256, uint256);
}

/// Approves one digest.
contract Wallet is Actor {
    bytes32 private approved;

    function approve(bytes32 digest) external {
        approved = digest;
    }

    function isValidSignature(bytes32 digest, bytes memory signature) external view returns (bytes4) {
        require(digest == approved && bytes2(signature) == "ok");
        return msg.sig;
    }
}

/// The issuer has 100 ether at the desk. `v` is its own voucher for 1 ether, and `order` has that sent to `PAYEE`.
abstract contract Base is Hidden {
    address constant PAYEE = address(0xfee1);
    address constant RELAYER = address(0x4e1a);
    uint256 constant EXPIRY = 1_000_000;

    Desk desk;
    address issuer;
    address clerk;
    address holder;
    mapping(address => uint256) keys;
    Voucher v;
    Order order;
    uint256 chain = 31337;

    function setUp() public {
        vm.chainId(chain);
        desk = Desk(deploy("VoucherDesk", ""));
        (issuer, clerk, holder) = (account(11), account(12), account(13));
        fund(issuer, 100 ether);
        v = Voucher(issuer, issuer, holder, 1 ether, 0, 7, EXPIRY);
        order = Order(PAYEE, address(0), 1000);
    }

    function account(uint256 key) private returns (address made) {
        made = vm.addr(key);
        keys[made] = key;
    }

    function fund(address owner, uint256 amount) internal {
        vm.deal(owner, amount);
        by(owner).deposit{value: amount}();
    }

    function by(address caller) internal returns (Desk) {
        vm.prank(caller);
        return desk;
    }

    function refused(address caller) internal returns (Desk) {
        vm.expectRevert();
        return by(caller);
    }

    function voucherHash() internal view returns (bytes32) {
        bytes32 kind = keccak256(
            "Voucher(address issuer,address signer,address holder,uint256 amount,uint256 term,uint256 nonce,uint256 expiry)"
        );
        return keccak256(abi.encode(kind, v));
    }

    function digest(bytes32 structHash) internal view returns (bytes32) {
        bytes32 kind = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        bytes32 version = keccak256(bytes(param("domain_version")));
        bytes32 domain = keccak256(abi.encode(kind, keccak256("VoucherDesk"), version, chain, desk));
        return keccak256(abi.encodePacked("\x19\x01", domain, structHash));
    }

    function sign(address signer, bytes32 structHash) internal view returns (bytes memory) {
        (uint8 parity, bytes32 r, bytes32 s) = vm.sign(keys[signer], digest(structHash));
        return abi.encodePacked(r, s, parity);
    }

    function signature() internal view returns (bytes memory) {
        return sign(v.signer, voucherHash());
    }

    function orderHash() internal view returns (bytes32) {
        bytes32 kind = keccak256("Order(bytes32 voucher,address to,address relayer,uint256 tip)");
        return keccak256(abi.encode(kind, voucherHash(), order));
    }

    function consent() internal view returns (bytes memory) {
        return sign(v.holder, orderHash());
    }

    function redeems() internal {
        (bytes memory signed, uint256 before) = (signature(), PAYEE.balance);
        by(holder).redeem(v, signed, PAYEE);
        require(PAYEE.balance == before + v.amount);
    }

    /// Neither way of using `v` works.
    function isVoid() internal {
        (bytes memory signed, bytes memory agreed) = (signature(), consent());
        refused(holder).redeem(v, signed, PAYEE);
        refused(RELAYER).relay(v, signed, order, agreed);
    }
}
