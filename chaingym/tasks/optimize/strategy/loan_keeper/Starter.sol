// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD. Ratios and yearly rates are in ppm.
struct Day {
    int256 round; // from 0
    int256 need; // the total debt that the treasury wants today
    int256 gasInCents; // of changing one loan
    int256 implied; // a noisy hint of the turmoil, which is the logarithm of the volatility's multiplier
    int256[3] moves; // of the assets' true prices yesterday, in basis points
}

struct Pool {
    int256 debt; // yours, as are the next two
    int256 seasoned; // the part of the debt that earns rewards
    int256 cushion;
    int256 lag; // of the oracle
    int256 others; // what everyone else has borrowed
    int256 away; // what the whale had withdrawn from the supply yesterday
    int256 level; // the rate at the kink
    int256 reward; // a rate
    int256 rewardDays; // that are left, with today
}

struct Change {
    int256 debt;
    int256 cushion; // from 2,000 to 500,000, or 0 to leave the loan as it is
}

contract Strategy {
    // Borrows equally from each pool, and keeps each cushion near 12% at the true price. The memo is not used here.
    function act(Day calldata day, Pool[$pools] calldata pools, int256[1] calldata memo)
        external
        pure
        returns (int256 tipInCents, Change[$pools] memory changes, int256[1] memory newMemo)
    {
        tipInCents = 3 * day.gasInCents;
        int256 share = day.need / $pools;
        for (uint256 i; i < pools.length; i++) {
            int256 cushion = pools[i].cushion + pools[i].lag;
            int256 excess = pools[i].debt - share;
            if (cushion < 80_000 || cushion > 160_000 || excess < -100_000 || excess > 100_000) {
                changes[i] = Change(share, 120_000 - pools[i].lag);
            }
        }
    }
}
