// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Desk, IERC20, Pool, SafeERC20} from "../Desk.sol";

/// A stand-in for a batch auction. It holds what each order sells, and the plan lists the orders to fill.
contract BatchAuction is Desk {
    using SafeERC20 for IERC20;

    /// A token is named by the index of its pool.
    struct Order {
        address owner;
        uint256 sell;
        uint256 sellAmount;
        uint256 buy;
        uint256 buyAmount;
    }

    mapping(uint256 word => uint256 bits) private filled;
    mapping(uint256 order => bool) public claimed;

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function isFilled(uint256 id) public view returns (bool) {
        return filled[id / 256] >> (id % 256) & 1 == 1;
    }

    /// Pay an order's owner what it bought, or return what it did not sell.
    function claim(uint256 id) external {
        require(settled && !claimed[id], "there is nothing to claim");
        claimed[id] = true;
        (Pool[] memory pools, Order[] memory orders) = abi.decode(book.code, (Pool[], Order[]));
        Order memory order = orders[id];
        if (isFilled(id)) pools[order.buy].base.safeTransfer(order.owner, order.buyAmount);
        else pools[order.sell].base.safeTransfer(order.owner, order.sellAmount);
    }

    function carryOut(uint256[] calldata plan) internal override returns (uint256 surplus) {
        (Pool[] memory pools, Order[] memory orders) = abi.decode(book.code, (Pool[], Order[]));
        int256[] memory excess = new int256[](pools.length);
        for (uint256 i; i < plan.length; i++) {
            uint256 id = plan[i];
            require(id < orders.length, "there is no such order");
            require(!isFilled(id), "an order is listed twice");
            filled[id / 256] |= 1 << (id % 256);
            excess[orders[id].sell] += int256(orders[id].sellAmount);
            excess[orders[id].buy] -= int256(orders[id].buyAmount);
        }
        for (uint256 token; token < pools.length; token++) {
            if (excess[token] > 0) surplus += sell(pools[token], uint256(excess[token]));
        }
        for (uint256 token; token < pools.length; token++) {
            if (excess[token] >= 0) continue;
            uint256 lacking = uint256(-excess[token]);
            uint256 cost = costOf(pools[token], lacking);
            require(cost < surplus, "the batch does not pay for itself");
            surplus -= cost;
            swap(pools[token].pair, USDC, cost, pools[token].base, lacking);
        }
        require(surplus > 0, "the batch has no surplus");
    }
}
