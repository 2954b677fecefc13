// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {IERC20, SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";

interface IPair {
    function swap(uint256 amount0Out, uint256 amount1Out, address to, bytes calldata data) external;
}

/// A Uniswap V2 pair as the book has it. The desk asks the pair for just what these reserves give.
struct Pool {
    IPair pair;
    IERC20 base;
    IERC20 quote;
    uint256 baseReserve;
    uint256 quoteReserve;
}

/// A stand-in for a settlement contract. It carries out one plan of its solver's, and records the score.
/// It counts only what the book and the plan give it, so no gift and no other trade can raise the score.
abstract contract Desk {
    using SafeERC20 for IERC20;

    IERC20 internal constant USDC = IERC20(0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48);

    address public immutable solver;
    /// The account whose code is the problem's data, ABI-encoded.
    address public immutable book;

    /// In millionths of a dollar.
    uint256 public score;
    bool public settled;

    constructor(address solver_, address book_) {
        solver = solver_;
        book = book_;
    }

    function settle(uint256[] calldata plan) external returns (uint256) {
        require(msg.sender == solver, "only the solver may settle");
        require(!settled, "a plan has already been settled");
        settled = true;
        score = carryOut(plan);
        return score;
    }

    function carryOut(uint256[] calldata plan) internal virtual returns (uint256);

    /// Sell an amount of the pool's base token, and return what that brings.
    function sell(Pool memory pool, uint256 amount) internal returns (uint256 proceeds) {
        proceeds = amount * 997 * pool.quoteReserve / (pool.baseReserve * 1000 + amount * 997);
        if (proceeds > 0) swap(pool.pair, pool.base, amount, pool.quote, proceeds);
    }

    /// Return what it costs to buy an amount of the pool's base token.
    function costOf(Pool memory pool, uint256 amount) internal pure returns (uint256) {
        require(amount < pool.baseReserve, "a pool has too little of a token");
        return pool.quoteReserve * amount * 1000 / ((pool.baseReserve - amount) * 997) + 1;
    }

    function swap(IPair pair, IERC20 tokenIn, uint256 amountIn, IERC20 tokenOut, uint256 amountOut) internal {
        tokenIn.safeTransfer(address(pair), amountIn);
        if (address(tokenOut) < address(tokenIn)) pair.swap(amountOut, 0, address(this), "");
        else pair.swap(0, amountOut, address(this), "");
    }
}
