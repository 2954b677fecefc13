// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Prices are logarithms, in pips (0.01 bp), and 0 at first. Fees are in pips, and volumes in USD.
struct Pool {
    int256 price; // after the last block
    int256 oracle;
    int256 oracleAge; // 0 if it was published in the last block
    int256 buyFee; // in the last block, as is all that follows
    int256 sellFee;
    int256 arbitrage; // positive if arbitrageurs bought
    int256 bought; // by everyone else
    int256 sold;
    int256 elsewhere; // a noisy count of the retail orders, of both sides, that the pool lost
    int256 order; // the client's, for the coming block
    int256 clientTraded; // 1 if it took its fee in the last block, or else 0
}

struct Fees {
    int256 buy; // from 0 to 30,000
    int256 sell;
    int256 client;
}

contract Strategy {
    // Charges 15 bp, and shifts that towards the oracle. The memo is not used here, and may be longer.
    function act(int256 baseFeeInMwei, Pool[$pools] calldata pools, int256[$pools] calldata memo)
        external
        pure
        returns (Fees[$pools] memory fees, int256[$pools] memory newMemo)
    {
        for (uint256 i; i < pools.length; i++) {
            int256 gap = pools[i].oracle - pools[i].price;
            fees[i] = Fees(1500 + gap / 2, 1500 - gap / 2, 2000);
        }
    }
}
