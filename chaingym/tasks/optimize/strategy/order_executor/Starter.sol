// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD, and prices in ppm above the fair price.
struct Block {
    int256 round; // from 0
    int256 remaining;
    int256 gasInCents; // of one swap
    int256 dealerPrice;
    int256 basis; // a noisy hint of the fair price's drift in a round
    int256 move; // of the fair price, in the last round
}

struct Pool {
    int256 premium;
    int256 depth;
    int256 bought; // by the pool's bot in the last round, as is all that follows
    int256 ahead; // sold by front-runners
    int256 sold; // by you
    int256 taken; // from you by a sandwich
    int256 victims; // 1 if someone else was sandwiched
}

struct Swap {
    int256 amount; // 0 for no swap
    int256 limit; // the lowest mean price to accept, after the fee
    int256 tipInCents; // 0 for a public swap
}

contract Strategy {
    // Sells evenly and in public, with a loose limit. The memo is not used here.
    function act(Block calldata now_, Pool[$pools] calldata pools, int256[1] calldata memo)
        external
        pure
        returns (int256 toDealer, Swap[$pools] memory swaps, int256[1] memory newMemo)
    {
        int256 amount = now_.remaining / ($rounds - now_.round) / $pools;
        for (uint256 i; i < pools.length; i++) {
            swaps[i] = Swap(amount, pools[i].premium - 1_500_000 * amount / pools[i].depth - 1500, 0);
        }
    }
}
