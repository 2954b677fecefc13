// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Scenario, TestToken} from "chaingym/Scenario.sol";
import {IExchange as I} from "src/IExchange.sol";

/// Each trade is played on the exchange and on a model of the specification. Dana and Eric sign, and Bob takes.
abstract contract Base is Scenario {
    uint256 constant PLENTY = 2 ** 199;

    address dana = vm.addr(1);
    address eric = vm.addr(2);
    address[5] parties = [dana, eric, BOB, carol, ADMIN];
    TestToken gold;
    TestToken usd;
    bool toCaller;
    uint256 bps;
    mapping(bytes32 => uint256) sold;
    mapping(address token => mapping(address => uint256)) wallet;

    function setUp() public {
        (toCaller, bps) = (paramIs("surplus_to", "caller"), paramUint("fee_bps"));
        vm.warp(1e9);
        (gold, usd) = (new TestToken(18), new TestToken(6));
        subject = deploy("Exchange", abi.encode(ADMIN));
        for (uint256 i; i < 4; i++) {
            endow(parties[i]);
        }
    }

    function endow(address who) internal {
        gold.give(who, wallet[address(gold)][who] = PLENTY, subject);
        usd.give(who, wallet[address(usd)][who] = PLENTY, subject);
    }

    /// Dana sells gold.
    function ask(uint256 sell, uint256 buy) internal view returns (I.Order memory) {
        return I.Order(dana, address(0), address(gold), address(usd), sell, buy, 2e9, 0, "ask");
    }

    /// Eric buys gold.
    function offer(uint256 sell, uint256 buy) internal view returns (I.Order memory) {
        return I.Order(eric, address(0), address(usd), address(gold), sell, buy, 2e9, 0, "");
    }

    function signed(I.Order memory order, uint256 amount) internal view returns (I.Trade memory) {
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(order.maker == eric ? 2 : 1, digest(order));
        return I.Trade(order, abi.encodePacked(r, s, v), amount);
    }

    /// `live` says whether the order and its signature are good. The amount is judged here.
    function fill(bool live, address who, I.Trade memory t) internal {
        if (!agree(live && fits(t), who, abi.encodeCall(I.fill, (t)))) return;
        require(result() == proceeds(t));
        uint256 fee = divUp(t.amount * bps, 1e4);
        move(t.order.buyToken, who, t.order.maker, result());
        move(t.order.sellToken, t.order.maker, who, t.amount - fee);
        move(t.order.sellToken, t.order.maker, ADMIN, fee);
        record(t);
    }

    function cross(bool live, address who, I.Trade memory a, I.Trade memory b) internal {
        live = live && fits(a) && fits(b) && proceeds(a) <= b.amount && proceeds(b) <= a.amount;
        if (!agree(live, who, abi.encodeCall(I.matchOrders, (a, b)))) return;
        deliver(a, b, who);
        deliver(b, a, who);
        record(a);
        record(b);
    }

    /// Dana's order can be neither filled nor matched, in either place, with one that is live.
    function dead(I.Order memory order) internal {
        I.Order memory other = offer(100, 100);
        other.expiry = 3e9;
        fill(false, BOB, signed(order, 1));
        cross(false, BOB, signed(order, 1), signed(other, 1));
        cross(false, BOB, signed(other, 1), signed(order, 1));
    }

    function compare() internal view {
        for (uint256 i; i < 5; i++) {
            address who = parties[i];
            require(gold.balanceOf(who) == wallet[address(gold)][who] && usd.balanceOf(who) == wallet[address(usd)][who]);
        }
    }

    function digest(I.Order memory o) internal view returns (bytes32) {
        bytes32 kind = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        bytes32 domain = keccak256(abi.encode(kind, keccak256("Exchange"), keccak256("1"), block.chainid, subject));
        kind = keccak256(
            "Order(address maker,address taker,address sellToken,address buyToken,uint256 sellAmount,uint256 buyAmount,"
            "uint64 expiry,uint64 epoch,string memo)"
        );
        bytes memory data = abi.encode(kind, o.maker, o.taker, o.sellToken, o.buyToken, o.sellAmount);
        data = bytes.concat(data, abi.encode(o.buyAmount, o.expiry, o.epoch, keccak256(bytes(o.memo))));
        return keccak256(abi.encodePacked(hex"1901", domain, keccak256(data)));
    }

    function fits(I.Trade memory t) private view returns (bool) {
        return t.amount > 0 && sold[digest(t.order)] + t.amount <= t.order.sellAmount;
    }

    function proceeds(I.Trade memory t) private view returns (uint256) {
        (uint256 before, uint256 buy, uint256 sell) = (sold[digest(t.order)], t.order.buyAmount, t.order.sellAmount);
        return Math.mulDiv(before + t.amount, buy, sell, Math.Rounding.Ceil) - Math.mulDiv(before, buy, sell, Math.Rounding.Ceil);
    }

    function deliver(I.Trade memory from, I.Trade memory to, address caller) private {
        move(from.order.sellToken, from.order.maker, to.order.maker, from.amount);
        if (toCaller) move(from.order.sellToken, to.order.maker, caller, from.amount - proceeds(to));
    }

    function record(I.Trade memory t) private {
        bytes32 id = digest(t.order);
        sold[id] += t.amount;
        require(I(subject).filled(id) == sold[id]);
    }

    function move(address token, address from, address to, uint256 amount) private {
        wallet[token][from] -= amount;
        wallet[token][to] += amount;
    }
}
