// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Base, Desk, Wallet} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_redeeming__once() public {
        bytes memory signed = signature();
        refused(PAYEE).redeem(v, signed, PAYEE);
        refused(holder).redeem(v, signed, address(0));
        vm.etch(RELAYER, hex"5f5ffd");
        refused(holder).redeem(v, signed, RELAYER);
        redeems();
        isVoid();
        require(desk.balanceOf(issuer) == 99 ether && desk.spent(issuer, 7) && !desk.spent(clerk, 7));
    }

    function test_redeeming__only_as_signed() public {
        bytes memory signed = signature();
        v.amount += 1;
        refused(holder).redeem(v, signed, PAYEE);
        signed = sign(clerk, voucherHash());
        refused(holder).redeem(v, signed, PAYEE);
        refused(holder).redeem(v, "", PAYEE);
        (v.amount, order.tip) = (0, 0);
        isVoid();
    }

    function test_redeeming__until_expiry() public {
        uint256 last = paramBool("valid_at_expiry") ? EXPIRY : EXPIRY - 1;
        vm.warp(last);
        redeems();
        v.nonce = 8;
        vm.warp(last + 1);
        isVoid();
    }

    function test_redeeming__within_the_balance() public {
        fund(clerk, 5 ether);
        by(issuer).withdraw(99 ether + 1);
        refused(issuer).withdraw(1 ether);
        isVoid();
        require(issuer.balance == 99 ether + 1);
    }

    function test_redeeming__cancelled() public {
        by(clerk).cancel(0, 1 << 7);
        by(issuer).cancel(3, 1 | 1 << 255);
        redeems();
        v.nonce = 1023;
        isVoid();
        require(desk.spent(issuer, 768) && !desk.spent(issuer, 769));
    }

    function test_redeeming__from_a_wallet() public {
        Wallet wallet = new Wallet();
        fund(address(wallet), 1 ether);
        v.issuer = v.signer = address(wallet);
        refused(holder).redeem(v, "ok", PAYEE);
        wallet.approve(digest(voucherHash()));
        by(holder).redeem(v, "ok", PAYEE);
        require(PAYEE.balance == 1 ether);
    }

    function test_redeeming__with_a_call_back() public {
        Wallet thief = new Wallet();
        v.holder = address(thief);
        bytes memory signed = signature();
        thief.plan(address(desk), abi.encodeCall(Desk.redeem, (v, signed, v.holder)));
        by(v.holder).redeem(v, signed, v.holder);
        require(v.holder.balance == 1 ether);
        fund(v.holder, 1 ether);
        thief.plan(address(desk), abi.encodeCall(Desk.withdraw, (1 ether)));
        by(v.holder).withdraw(1 ether);
        require(v.holder.balance == 1 ether);
    }

    function test_mandates__within_the_allowance() public {
        v.signer = clerk;
        by(clerk).appoint(clerk, 9 ether);
        isVoid();
        by(issuer).appoint(clerk, 9 ether);
        by(issuer).appoint(clerk, 2 ether - 1);
        redeems();
        v.nonce = 8;
        isVoid();
        (v.signer, v.nonce) = (issuer, 7);
        isVoid();
    }

    function test_mandates__dismissed() public {
        by(issuer).appoint(clerk, 9 ether);
        by(issuer).dismiss(clerk);
        (uint256 allowance, uint256 term) = desk.mandates(issuer, clerk);
        require(allowance == 0 && term == 1);
        v.term = 1;
        isVoid();
        by(issuer).dismiss(issuer);
        redeems();
        (v.term, v.nonce) = (0, 8);
        isVoid();
    }

    function test_relaying__tips() public {
        by(issuer).appoint(clerk, 1 ether);
        v.signer = clerk;
        order.tip = paramUint("tip_cap_bps") * 1e14 + 1;
        (bytes memory signed, bytes memory agreed) = (signature(), consent());
        refused(RELAYER).relay(v, signed, order, agreed);
        order.tip -= 1;
        refused(RELAYER).relay(v, signed, order, agreed);
        agreed = consent();
        by(RELAYER).relay(v, signed, order, agreed);
        isVoid();
        (uint256 allowance,) = desk.mandates(issuer, clerk);
        require(allowance == 0 && desk.balanceOf(issuer) == 99 ether);
        require(desk.balanceOf(RELAYER) == order.tip && PAYEE.balance == 1 ether - order.tip);
    }

    function test_relaying__between_contracts() public {
        Wallet wallet = new Wallet();
        (v.holder, order.relayer) = (address(wallet), address(new Wallet()));
        wallet.approve(digest(orderHash()));
        bytes memory signed = signature();
        refused(RELAYER).relay(v, signed, order, "ok");
        by(order.relayer).relay(v, signed, order, "ok");
        require(PAYEE.balance == 1 ether - order.tip);
    }

    function test_relaying__needs_consent() public {
        bytes memory agreed = consent();
        v.nonce = 8;
        bytes memory signed = signature();
        refused(RELAYER).relay(v, signed, order, agreed);
        v.holder = address(0);
        signed = signature();
        refused(RELAYER).relay(v, signed, order, new bytes(65));
    }
}
