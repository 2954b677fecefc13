// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {Desk, IERC20, Pool, SafeERC20} from "../Desk.sol";

/// A stand-in for a batch auction with one clearing price for each token. It holds what each order sells, and the
/// solver's USDC. A plan has each token's price, and then how much each order sells.
contract BatchAuction is Desk {
    using SafeERC20 for IERC20;

    /// A token is named by the index of its pool.
    struct Order {
        address owner;
        uint256 sell;
        uint256 sellAmount;
        uint256 buy;
        uint256 buyAmount;
        bool partiallyFillable;
    }

    /// A price is in billionths of a dollar.
    uint256 private constant UNIT = 1e9;

    bytes32 public planHash;
    mapping(uint256 order => bool) public claimed;

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    /// Pay an order's owner what it bought, what it did not sell, and its compensation.
    function claim(uint256 id, uint256[] calldata plan) external {
        require(keccak256(abi.encodePacked(plan)) == planHash && !claimed[id], "there is nothing to claim");
        claimed[id] = true;
        (Pool[] memory pools, Order[] memory orders) = abi.decode(book.code, (Pool[], Order[]));
        Order memory order = orders[id];
        uint256 sold = plan[pools.length + id];
        (uint256 bought,, uint256 compensation) = terms(order, sold, plan[order.sell], plan[order.buy]);
        pools[order.buy].base.safeTransfer(order.owner, bought);
        pools[order.sell].base.safeTransfer(order.owner, order.sellAmount - sold);
        USDC.safeTransfer(order.owner, compensation);
    }

    function carryOut(uint256[] calldata plan) internal override returns (uint256 cost) {
        planHash = keccak256(abi.encodePacked(plan));
        (Pool[] memory pools, Order[] memory orders) = abi.decode(book.code, (Pool[], Order[]));
        require(plan.length == pools.length + orders.length, "give a price for each token and a fill for each order");
        for (uint256 token; token < pools.length; token++) {
            uint256 mid = pools[token].quoteReserve * UNIT / pools[token].baseReserve;
            if (plan[token] < mid - mid / 50 || plan[token] > mid + mid / 50) {
                refuse("the price is more than 2% from the pool's for token ", token);
            }
        }
        int256[] memory excess = new int256[](pools.length);
        for (uint256 id; id < orders.length; id++) {
            Order memory order = orders[id];
            uint256 sold = plan[pools.length + id];
            if (sold > order.sellAmount) refuse("the fill is more than the amount of order ", id);
            if (sold != 0 && sold != order.sellAmount && !order.partiallyFillable) {
                refuse("only all or nothing may be filled of order ", id);
            }
            (uint256 bought, uint256 topUp, uint256 compensation) = terms(order, sold, plan[order.sell], plan[order.buy]);
            excess[order.sell] += int256(sold);
            excess[order.buy] -= int256(bought);
            cost += topUp + compensation;
        }
        for (uint256 token; token < pools.length; token++) {
            cost += rebalance(pools[token], token, excess[token], plan[token]);
        }
    }

    /// Return what an order gets for what it sold, and what its top-up and its compensation are worth in USDC.
    function terms(Order memory order, uint256 sold, uint256 sellPrice, uint256 buyPrice)
        private
        pure
        returns (uint256 bought, uint256 topUp, uint256 compensation)
    {
        // The prices and the fill have been checked, so nothing overflows.
        unchecked {
            uint256 gives = order.sellAmount * sellPrice;
            uint256 asks = order.buyAmount * buyPrice;
            if (gives >= asks) {
                bought = sold * sellPrice / buyPrice;
                compensation = (gives - asks) * (order.sellAmount - sold) / order.sellAmount / UNIT;
            } else {
                bought = (sold * order.buyAmount + order.sellAmount - 1) / order.sellAmount;
                topUp = (asks - gives) * sold / order.sellAmount / UNIT;
            }
        }
    }

    /// Sell a token's excess or buy its lack, and return what that loses against the clearing price.
    function rebalance(Pool memory pool, uint256 token, int256 excess, uint256 price) private returns (uint256) {
        if (excess >= 0) return Math.saturatingSub(uint256(excess) * price / UNIT, sell(pool, uint256(excess)));
        uint256 lack = uint256(-excess);
        if (2 * lack > pool.baseReserve) refuse("the fills lack more than half of the pool's reserve of token ", token);
        uint256 paid = costOf(pool, lack);
        swap(pool.pair, USDC, paid, pool.base, lack);
        return Math.saturatingSub(paid, lack * price / UNIT);
    }

    function refuse(string memory reason, uint256 index) private pure {
        revert(string.concat(reason, Strings.toString(index)));
    }
}
