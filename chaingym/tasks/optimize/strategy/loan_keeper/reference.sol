// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

// Amounts are in USD, rates and cushions in ppm, and gains in cents. Other ratios and features are in thousandths.
struct Day { int256 round; int256 need; int256 gas; int256 implied; int256[3] moves; }
struct Pool {
    int256 debt; int256 seasoned; int256 cushion; int256 lag; int256 others; int256 away; int256 level; int256 reward;
    int256 rewardDays;
}
struct Figures {
    int256 supply; int256 usualRate; int256 adaptation; int256 flight; int256 origination; int256 whale;
    int256 bonus; int256 speed; int256 live; int256 volatility; int256 huntingDepth;
}

// What is known of the whole market. `price` is the recent shadow price of a dollar of debt.
struct Outlook {
    int256 left; int256 gas; int256 volatility; int256 price; int256 surprise; int256 need; int256 shortfall; int256 leaving;
    bytes offering; bytes weighing;
    int256 today; int256 urge; int256 unmade; // the first price, all loans' urges, and the changes unlikely to be made
}

// A loan's debt as a function of the shadow price, and what sets its risk. Assembly relies on the first seven fields.
struct Offer {
    int256 debt;
    int256 borrowAbove; int256 repayBelow; int256 give; // the debt moves by `give` thousandths of a USD for each ppm
    int256 room; int256 overKink; // only this share of any debt beyond the room is taken
    bool isFixed;
    int256 push; int256 fall; int256 scale; int256 bonus; int256 margin;
    int256 gain; int256 stake; int256 attention; int256 chance; int256 volatility; int256 reward;
    int256 wanted; int256 slack; int256 urge; // the debt at the first price, the cushion to spare, and how likely a change is
}

$helpers

// These cost less gas and code than `clip`.
function upTo(int256 x, int256 high) pure returns (int256 y) {
    assembly { y := mul(x, sgt(x, 0)) if gt(y, high) { y := high } }
}
function within(int256 x, int256 high) pure returns (int256 y) {
    assembly { y := x if gt(add(x, high), add(high, high)) { y := mul(high, or(sar(255, x), 1)) } }
}

$whales

// The memo has a word for each pool, one for the outlook, two for the signals, and then the whales' words.
contract Strategy {
    function act(Day calldata day, Pool[$pools] calldata pools, uint256[$memo_words] calldata memo)
        external view returns (int256 tip, int256[2 * $pools] memory changes, uint256[$memo_words] memory next)
    { unchecked {
        assembly ("memory-safe") { calldatacopy(next, memo, mul(32, $memo_words)) }
        Forecast[$pools] memory whales = _forecast(day, pools, next);
        // A Kalman filter reads the turmoil from the options market and from the price of gas.
        int256 dearness = _log(80_000 * day.gas / $gas) - 2079;
        int256 turmoil = lane(memo[$pools], 0) + (295 * day.implied / 1000 + 208 * dearness) / 1000;
        Outlook memory all = Outlook(
            $rounds - day.round, day.gas, 1000 + turmoil + turmoil * turmoil / 2000, lane(memo[$pools], 1), 0,
            (day.need - $need) * 10_000 / $need, day.need, 0, OFFERING, WEIGHING, 0, 0, 0
        );
        if (day.round == 0) all.price = 40_000;
        for (uint256 i; i < $pools; i++) {
            all.shortfall -= pools[i].debt;
            all.leaving += whales[i].today;
        }
        all.shortfall = all.shortfall * 10_000 / $need;
        Offer[$pools] memory offers;
        uint256 scratch;
        assembly ("memory-safe") { scratch := mload(64) }
        for (uint256 i; i < $pools; i++) {
            next[i] = _offer(offers[i], pools[i], i, all, whales[i], next[i]);
            _freeFrom(scratch);
        }

        // First find the changes that are worth their gas, and then share the need among those loans alone.
        int256 price = _clear(offers, day.need);
        all.today = upTo(price / 50 + 1000, 5000);
        all.surprise = within((price - all.price) / 40, 3000);
        next[$pools] = pack((560 * turmoil - 125 * dearness) / 1000, all.price + (price - all.price) / 4, 0, 0);
        for (uint256 i; i < $pools; i++) _weigh(offers[i], all, price, pools[i].cushion);
        int256 stake = _chooseVisits(offers, all, scratch);
        price = _clear(offers, day.need);
        for (uint256 i; i < $pools; i++) {
            if (offers[i].isFixed) continue;
            int256 debt = _debtAt(offers[i], price);
            (changes[2 * i], changes[2 * i + 1]) = (debt, _cushionFor(offers[i], debt));
        }
        tip = day.gas * _log(stake * $caution / day.gas) / 1000;
        assembly ("memory-safe") {
            mstore(scratch, tip)
            mcopy(add(scratch, 32), changes, mul(64, $pools))
            mcopy(add(scratch, add(32, mul(64, $pools))), next, mul(32, $memo_words))
            return(scratch, mul(32, add(add(1, mul(2, $pools)), $memo_words)))
        }
    }}

    // Reusing memory saves the gas for growing it.
    function _freeFrom(uint256 scratch) private pure {
        assembly ("memory-safe") { mstore(64, scratch) }
    }

    function _forecast(Day calldata day, Pool[$pools] calldata pools, uint256[$memo_words] memory memo)
        private pure returns (Forecast[$pools] memory f)
    { unchecked {
        Signals memory s;
        (s.round, s.moves, s.gas) = (day.round, day.moves, uint256((20_000 * day.gas / $gas + 1) / 2));
        s.facts = (10 * day.gas > $gas ? 8 : 0) | (day.implied > 0 ? 16 : 0) | (day.need > $need ? 32 : 0);
        (s.allCents, s.left) = (memo[$pools + 1] + uint256(day.gas), memo[$pools + 2] << 1 & ~Whales.SHORTS);
        for (uint256 i; i < 3; i++) {
            if (s.moves[i] < 0) s.facts |= 1 << i;
        }
        for (uint256 i; i < $pools; i++) {
            if (pools[i].away > 0) s.left |= 1 << 16 * i;
            f[i].tomorrow = 140;
        }
        (memo[$pools + 1], memo[$pools + 2]) = (s.allCents, s.left);
        $forecasts
    }}

    // Returns the pool's memo: the hunters' attention, the days without rewards, and the others' debt and fashion.
    function _offer(Offer memory o, Pool calldata pool, uint256 index, Outlook memory all, Forecast memory whale, uint256 memo)
        private pure returns (uint256)
    { unchecked {
        Figures memory its = _figures(index);
        bool isFirst = all.left == $rounds;
        o.attention = lane(memo, 0) + ((pool.debt > 0 ? upTo(1000 - pool.cushion / 80, 1000) : int256(0)) - lane(memo, 0)) / 4;
        int256 since = pool.rewardDays > 0 ? int256(0) : isFirst ? int256(9) : lane(memo, 1) + 1;
        int256 fashion = isFirst ? int256(0) : _fashion(pool, its, lane(memo, 2), lane(memo, 3));
        (o.debt, o.room, o.chance) = (pool.debt, its.supply * 9 / 10 - pool.others, whale.today);
        (o.push, o.fall) = (o.attention * 1e9 / its.huntingDepth, -its.speed * pool.lag / 1000);
        (o.scale, o.bonus) = (its.speed * its.live * its.volatility * all.volatility / 1e6 + 1000, its.bonus);
        (o.volatility, o.reward) = (its.volatility * all.volatility / 10_000, pool.reward / 40);

        int256[32] memory f = [
            int256(1000), pool.level / 20, o.reward, pool.reward * min(pool.rewardDays, all.left) / 480,
            (pool.seasoned - pool.debt) / 500, pool.debt / 1000, (o.room - pool.debt) * 15_000 / its.supply,
            2 * whale.today, 2 * whale.tomorrow, pool.away > 0 ? int256(1000) : int256(0), 6 * all.leaving / $pools,
            30 * its.whale, 1000 / all.left, its.adaptation * 25, its.flight * 30,
            its.origination * 40, o.scale / 10, o.attention * 3, (its.usualRate - pool.level) / 20,
            all.price / 25, all.gas * 2 / 3, all.left * 125 / 4, upTo(200 * since - 1800, 1000), 12 * fashion,
            its.flight * (760 + fashion + 40 * pool.reward / its.usualRate - 1000 * pool.others / its.supply) / 10, all.need,
            pool.rewardDays > 0 ? 1000 / pool.rewardDays : int256(0), all.shortfall, o.volatility, within(pool.lag / 20, 3000),
            within((pool.cushion - o.fall - 7 * o.scale) / 40, 2000), pool.level * whale.today / 50_000
        ];
        _price(o, pool, its, _offering(all.offering, f, index));
        o.gain -= all.gas;
        return pack(o.attention, since, pool.others, fashion);
    }}

    // Filters the pool's hidden appeal from how the other borrowers have moved.
    function _fashion(Pool calldata pool, Figures memory its, int256 others, int256 fashion) private pure returns (int256) { unchecked {
        int256 over = min(1000 * (others + pool.debt) / (its.supply - pool.away), 1000) - 900;
        int256 rate = pool.level * (1000 + (over < 0 ? over * 5 / 6 : 120 * over)) / 1000;
        int256 wanted = max(840 - 80 * (rate - pool.reward / 2) / its.usualRate + fashion, 400);
        int256 miss = 1e6 * (pool.others - others) / its.supply - its.flight * (wanted - 1000 * others / its.supply);
        return (1000 * fashion + 4 * miss) * 9 / 10_000;
    }}

    // Sets the offer from the marginal cost of debt, and from a small network's corrections.
    function _price(Offer memory o, Pool calldata pool, Figures memory its, uint256 advice) private pure { unchecked {
        int256 cost = pool.level / 4 + pool.level * (pool.others + 2 * pool.debt) * 5 / 6 / its.supply;
        int256 squeeze = upTo(1e6 * (pool.others + pool.debt) / its.supply * 1000 / (1000 - its.whale) - 880_000, 100_000);
        cost += o.chance * pool.level * squeeze * 120 * $squeeze_cost / 1e12;
        cost += $hurdle_rate * (7 * o.scale * $cushion_cost + o.push * pool.debt * $hunter_cost / 1e6) / 1e6;
        cost += 10 * _output(advice, 7) - 40_000 - pool.reward * 6 / 10;
        o.borrowAbove = cost + max(10 * _output(advice, 0) + 30 * its.origination, 0);
        o.repayBelow = cost - max(10 * _output(advice, 1) + 5000, 0);
        o.room -= _output(advice, 2) * its.supply / 100_000;
        o.give = 30 * _exp2(-within(_output(advice, 3), 4000));
        o.margin = o.scale * _log(o.bonus * 182e9 / $hurdle_rate / o.scale) / 1000 + 10 * _output(advice, 4);
        o.gain = _output(advice, 5) / 10;
        o.overKink = min(_exp2(_output(advice, 6)) * 12 / 100, 1000);
    }}

    // Fixes the loans whose change is not worth its gas or the visit to their lender. Returns what the rest have at stake.
    function _chooseVisits(Offer[$pools] memory offers, Outlook memory all, uint256 scratch) private view returns (int256 stake) { unchecked {
        for (uint256 first; first < $pools; first += 3) {
            (int256 urge, int256 gain) = (offers[first].urge + offers[first + 1].urge + offers[first + 2].urge, 0);
            for (uint256 i = first; i < first + 3; i++) {
                Offer memory offer = offers[i];
                urge -= offer.urge;
                // On the busiest days, the last loans go without the second network.
                if (gasleft() > 12_000 + 2500 * $pools + 900 * ($pools - i)) _revise(offer, i, all, urge);
                _freeFrom(scratch);
                (urge, gain) = (urge + offer.urge, gain + max(offer.gain, 0));
            }
            for (uint256 i = first; i < first + 3; i++) {
                Offer memory offer = offers[i];
                offer.isFixed = offer.gain <= 0 || gain * 500 <= all.gas * $visit;
                if (!offer.isFixed) stake += offer.stake + offer.gain;
            }
        }
    }}

    $change_network

    $offer_network

    // Returns the shadow price at which the loans and the credit line meet the need.
    function _clear(Offer[$pools] memory offers, int256 need) private pure returns (int256) { unchecked {
        (int256 low, int256 high) = (-30_000, 290_000);
        (int256 under, int256 over) = (_total(offers, low) - need, 1e9);
        if (under > 0) return low;
        for (uint256 halving; halving < 5; halving++) {
            int256 middle = (low + high) / 2;
            int256 excess = _total(offers, middle) - need;
            if (excess > 0) (high, over) = (middle, excess);
            else (low, under) = (middle, excess);
        }
        return low - (high - low) * under / (over - under);
    }}

    function _total(Offer[$pools] memory offers, int256 price) private pure returns (int256 total) { unchecked {
        total = max(price - 100 * $credit_price, 0) * $need / 600_000;
        for (uint256 i; i < $pools; i++) {
            Offer memory offer = offers[i];
            total += offer.isFixed ? offer.debt : _debtAt(offer, price);
        }
    }}

    function _debtAt(Offer memory o, int256 price) private pure returns (int256 debt) { assembly ("memory-safe") {
        let above := sub(price, mload(add(o, 32)))
        let below := sub(price, mload(add(o, 64)))
        debt := add(mload(o), sdiv(mul(add(mul(above, sgt(above, 0)), mul(below, slt(below, 0))), mload(add(o, 96))), 1000))
        let room := mload(add(o, 128))
        if sgt(debt, room) { debt := add(room, div(mul(sub(debt, room), mload(add(o, 160))), 1000)) }
        debt := mul(debt, sgt(debt, 0))
    }}

    // Adds to an offer's gain what a change would save in interest, in risk and in spare collateral.
    function _weigh(Offer memory o, Outlook memory all, int256 price, int256 cushion) private pure { unchecked {
        int256 debt = _debtAt(o, price);
        int256 target = _cushionFor(o, debt);
        o.stake = _penalty(o, o.debt, cushion);
        int256 change = debt - o.debt;
        int256 slope = 1000 * change / o.give;
        o.gain += $debt_weight * change * (change > 0 ? slope : min(slope, 2 * (price - o.repayBelow) - slope)) / 3.65e9;
        o.gain += $risk_weight * (o.stake - _penalty(o, debt, target)) / 1000;
        o.gain += $collateral_weight * o.debt * (cushion - target) * $hurdle_rate / 365e10;
        (o.wanted, o.slack) = (debt, cushion - target);
        _count(o, all);
    }}

    // Sets a loan's urge from its gain, and adds it to the totals.
    function _count(Offer memory o, Outlook memory all) private pure { unchecked {
        int256 urge = o.urge = upTo(30 * o.gain / all.gas, 1000);
        all.urge += urge;
        all.unmade += (1000 - urge) * (o.wanted - o.debt);
    }}

    // Lets a second network correct an offer, given what the others are likely to do. `urge` is theirs at its lender.
    function _revise(Offer memory o, uint256 index, Outlook memory all, int256 urge) private pure { unchecked {
        all.urge -= o.urge;
        if (o.wanted == 0 && o.debt == 0) {
            (o.gain, o.urge) = (0, 0);
            return;
        }
        all.unmade -= (1000 - o.urge) * (o.wanted - o.debt);
        int256 unmade = within(all.unmade / 250_000, 3000);
        int256 change = within((o.wanted - o.debt) / 300, 3000);
        int256[20] memory f = [
            int256(1000), change, max(change, -change), within(o.slack / 20, 3000), min(250 * o.stake / all.gas, 3000),
            o.debt / 1000, all.surprise, 3 * o.attention, 2 * o.chance, all.gas * 2 / 3,
            within((o.room - o.wanted) / 500, 2000), within(250 * o.gain / all.gas, 2000), urge, all.shortfall,
            o.volatility, o.reward, unmade, unmade * within(change, 1000) / 1000, all.urge / 2, all.today
        ];
        uint256 advice = _weighing(all.weighing, f, index);
        o.margin += 10 * _output(advice, 1);
        o.borrowAbove += 10 * _output(advice, 2);
        o.repayBelow = min(o.repayBelow + 10 * (_output(advice, 2) + _output(advice, 3)), o.borrowAbove);
        o.stake += _output(advice, 4) * all.gas / 50;
        o.room -= 500 * _output(advice, 5);
        o.give = o.give * max(1000 + _output(advice, 6), 100) / 1000;
        o.gain += _output(advice, 0) * all.gas / 1000;
        _count(o, all);
    }}

    function _cushionFor(Offer memory o, int256 debt) private pure returns (int256) {
        unchecked { return max(o.push * debt / 1e6 + o.fall + o.margin, 2000); }
    }

    function _penalty(Offer memory o, int256 debt, int256 cushion) private pure returns (int256) {
        unchecked { return debt * o.bonus * 50 / (1000 + _exp2((cushion - o.push * debt / 1e6 - o.fall) * 1443 / o.scale)); }
    }

    function _figures(uint256 pool) private pure returns (Figures memory) {
        (uint256 a, uint256 b) = (_rateFigures(pool), _riskFigures(pool));
        return Figures(
            lane(a, 0), lane(a, 1), lane(a, 2), lane(a, 3), lane(a, 4), lane(a, 5),
            lane(b, 0), lane(b, 1), lane(b, 2), lane(b, 3), lane(b, 4)
        );
    }

    function _rateFigures(uint256 pool) private pure returns (uint256 word) {
        $rate_figures
    }

    function _riskFigures(uint256 pool) private pure returns (uint256 word) {
        $risk_figures
    }

    function _output(uint256 word, int256 index) private pure returns (int256 output) {
        assembly { output := sar(234, shl(sub(224, shl(5, index)), word)) }
    }

    // This and `_log` are linear between powers of 2.
    function _exp2(int256 x) private pure returns (int256) { unchecked {
        uint256 raised = uint256(upTo(x + 20_000, 40_000));
        return int256((1000 + raised % 1000) << raised / 1000 >> 20);
    }}

    // Returns the natural logarithm, or 0 if that is negative.
    function _log(int256 x) private pure returns (int256) { unchecked {
        int256 doublings;
        for (; x >= 16_000; x >>= 4) doublings += 4000;
        for (; x >= 2000; x >>= 1) doublings += 1000;
        return max(doublings + x - 1000, 0) * 693 / 1000;
    }}
}
