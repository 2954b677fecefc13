// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Prices are logarithms, in pips (0.01 bp), and 0 at first.
struct Position {
    int256 lower;
    int256 upper;
    int256 liquidity; // USD for each bp of the range
    int256 short; // USD, on a perpetual
}

struct World {
    int256 indexMove; // pips, in the last round
    int256 baseFee; // Mwei, for this round's changes
    int256 newsIn; // rounds, and 0 if the news comes in this one
}

struct Pool {
    int256 price;
    Position position;
    int256 fees; // USD paid to all providers in the last round, without rewards (noisy)
    int256 variance; // square bp, within the last round (noisy)
    int256 rivals; // their liquidity in the last round
    int256 funding; // pips a round
    int256 rewardIn; // rounds, and 0 if a reward is paid in this one
}

contract Strategy {
    // Centres each range on the price, and hedges it. The memo is not used here, and may have 3 words a pool.
    function act(World calldata world, Pool[$pools] calldata pools, int256[$pools] calldata memo)
        external
        pure
        returns (Position[$pools] memory positions, int256[$pools] memory newMemo)
    {
        for (uint256 i; i < pools.length; i++) {
            int256 liquidity = pools[i].rivals / 2;
            positions[i] = Position(pools[i].price - 2000, pools[i].price + 2000, liquidity, 20 * liquidity);
        }
    }
}
