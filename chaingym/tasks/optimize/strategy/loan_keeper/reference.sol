// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

struct Day { int256 round; int256 need; int256 gas; int256 implied; int256[3] moves; }
struct Pool {
    int256 debt; int256 seasoned; int256 cushion; int256 lag; int256 others; int256 away; int256 level; int256 reward;
    int256 rewardDays;
}

$helpers

$whales

// The memo has a word for each pool and one for the market, which are the loans', two for the signals, and then the
// whales' words. The new memo and the forecasts are at fixed places in memory, where the loans' code finds them.
contract Strategy {
    function act(Day calldata day, Pool[$pools] calldata pools, uint256[$memo_words] calldata last) external view {
        uint256[$memo_words] memory memo;
        assembly ("memory-safe") {
            mstore(64, $heap) // Solidity's own objects go above all the fixed places.
            memo := $new_memo
            calldatacopy(memo, last, mul(32, $memo_words))
        }
        _forecast(day, pools, memo);
        assembly ("memory-safe") {
            // These have 16 binary places, and `pool` is 32 times the pool's index. Each offer takes eight words.
            function keep(pool, debt, above, below, give, room, givenUp) -> zero {
                let offer := add($offers, shl(3, pool))
                mstore(offer, debt)
                mstore(add(offer, 32), above)
                mstore(add(offer, 64), below)
                mstore(add(offer, 96), give)
                mstore(add(offer, 128), room)
                mstore(add(offer, 160), givenUp)
            }
            // A debt is taken to be linear between whole percents, as `clear` takes their sum, so the need is met exactly.
            function debt_at(pool, between) -> blend {
                let offer := add($offers, shl(3, pool))
                let price := and(between, not(0xffff))
                { let debt $debt_at blend := debt }
                price := add(price, 0x10000)
                { let debt $debt_at blend := add(blend, sar(16, mul(sub(debt, blend), and(between, 0xffff)))) }
            }
            function excess_at(price, need) -> excess {
                let credit := sub(price, $credit_price)
                mstore(0, sar(16, mul(mul(credit, sgt(credit, 0)), $credit_give)))
                $add_debts
                excess := sub(mload(0), need)
            }
            // Halves the range from -3% to 29% five times, and then interpolates. It must wait for each `keep`.
            function clear(need, allKept) -> low {
                low := sub(allKept, 0x30000)
                let under := sub(0, 0x3e80000)
                let over := 0x3e80000
                for { let width := 0x100000 } gt(width, 0xffff) { width := shr(1, width) } {
                    let excess := excess_at(add(low, width), need)
                    switch sgt(excess, 0)
                    case 1 { over := excess }
                    default { low := add(low, width) under := excess }
                }
                low := sub(low, sdiv(shl(16, under), sub(over, under)))
            }
            $loans
        }
    }

    function _forecast(Day calldata day, Pool[$pools] calldata pools, uint256[$memo_words] memory memo) private view { unchecked {
        Signals memory s;
        (s.round, s.moves, s.gas) = (day.round, day.moves, uint256((20_000 * day.gas / $gas + 1) / 2));
        s.facts = (10 * day.gas > $gas ? 8 : 0) | (day.implied > 0 ? 16 : 0) | (day.need > $need ? 32 : 0);
        (s.allCents, s.left) = (memo[$pools + 1] + uint256(day.gas), memo[$pools + 2] << 1 & ~Whales.SHORTS);
        s.facts |= uint256(day.moves[0] >> 255 & 1 | day.moves[1] >> 255 & 2 | day.moves[2] >> 255 & 4);
        s.left |= $absences;
        (memo[$pools + 1], memo[$pools + 2]) = (s.allCents, s.left);
        $forecasts
    }}

    function _place(uint256 pool) private pure returns (Forecast memory forecast) {
        assembly ("memory-safe") { forecast := add($forecast_start, shl(6, pool)) }
        forecast.tomorrow = 140;
    }
}
